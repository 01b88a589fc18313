package dev.hopbound.internal;

import java.util.LinkedHashMap;
import java.util.Map;

/** Alibaba's EagleEye and ARMS. */
final class EagleEyeDialect extends Dialect {
    EagleEyeDialect() {
        super("eagleeye", "0", "EagleEye-RpcID");
    }

    @Override
    Map<String, FieldKind> carriedKeys() {
        Map<String, FieldKind> keys = new LinkedHashMap<>();
        keys.put("EagleEye-TraceID", FieldKind.LEGACY_TRACE_ID);
        keys.put("EagleEye-Sampled", FieldKind.LEGACY_SAMPLED);
        keys.put("EagleEye-UserData", FieldKind.LEGACY_BAGGAGE);
        return keys;
    }
}
