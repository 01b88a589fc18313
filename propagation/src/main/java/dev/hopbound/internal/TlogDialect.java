package dev.hopbound.internal;

import java.util.Collections;
import java.util.Map;

/** TLog's headers. */
final class TlogDialect extends Dialect {
    TlogDialect() {
        super("tlog", "0", "tlogSpanId");
    }

    @Override
    Map<String, FieldKind> carriedKeys() {
        return Collections.singletonMap("tlogTraceId", FieldKind.LEGACY_TRACE_ID);
    }
}
