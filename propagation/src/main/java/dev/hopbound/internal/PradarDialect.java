package dev.hopbound.internal;

import java.util.LinkedHashMap;
import java.util.Map;

/** Pradar and Takin. Their load-test mark keeps test traffic out of real data, so it is never shed. */
final class PradarDialect extends Dialect {
    PradarDialect() {
        super("pradar", "0", "p-pradar-rpcid");
    }

    @Override
    Map<String, FieldKind> carriedKeys() {
        Map<String, FieldKind> keys = new LinkedHashMap<>();
        keys.put("p-pradar-traceid", FieldKind.LEGACY_TRACE_ID);
        keys.put("p-pradar-userdata", FieldKind.LEGACY_BAGGAGE);
        keys.put("p-pradar-cluster-test", FieldKind.LEGACY_MARK);
        return keys;
    }
}
