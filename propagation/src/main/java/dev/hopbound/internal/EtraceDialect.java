package dev.hopbound.internal;

import java.util.Collections;
import java.util.Map;

/** Plain {@code rpcId}, as ETrace and in-house tracers write it. */
final class EtraceDialect extends Dialect {
    EtraceDialect() {
        super("etrace", "1", "rpcId");
    }

    @Override
    Map<String, FieldKind> carriedKeys() {
        return Collections.singletonMap("reqId", FieldKind.LEGACY_TRACE_ID);
    }

    @Override
    boolean needsPath() {
        return true;
    }
}
