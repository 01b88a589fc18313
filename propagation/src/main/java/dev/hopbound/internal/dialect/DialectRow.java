package dev.hopbound.internal.dialect;

import dev.hopbound.internal.text.Ascii;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One hierarchical tracer: its usual root, and the part that each of its keys plays. */
public final class DialectRow {
    /** In order of precedence. */
    public static final List<DialectRow> BUILT_IN = Collections.unmodifiableList(Arrays.asList(
            new DialectRow("etrace", "1", true).with(FieldKind.PATH, "rpcId").with(FieldKind.LEGACY_TRACE_ID, "reqId"),
            named("eagleeye", "0")
                    .with(FieldKind.PATH, "EagleEye-RpcID")
                    .with(FieldKind.LEGACY_TRACE_ID, "EagleEye-TraceID")
                    .with(FieldKind.LEGACY_SAMPLED, "EagleEye-Sampled")
                    .with(FieldKind.LEGACY_BAGGAGE, "EagleEye-UserData"),
            named("sofa", "0")
                    .with(FieldKind.PACKED_PATH, "SOFA_TRACER_CONTEXT")
                    .with(FieldKind.PACKED_PATH, "STREAM_SPAM_CONTEXT_SOFA")
                    .with(FieldKind.PACKED_PATH, "sftc_head"),
            named("pradar", "0")
                    .with(FieldKind.PATH, "p-pradar-rpcid")
                    .with(FieldKind.LEGACY_TRACE_ID, "p-pradar-traceid")
                    .with(FieldKind.LEGACY_BAGGAGE, "p-pradar-userdata")
                    .with(FieldKind.MARK, "p-pradar-cluster-test"),
            named("tlog", "0").with(FieldKind.PATH, "tlogSpanId").with(FieldKind.LEGACY_TRACE_ID, "tlogTraceId")));

    public static final List<String> BUILT_IN_NAMES =
            Collections.unmodifiableList(BUILT_IN.stream().map(row -> row.name).collect(Collectors.toList()));

    public final String name;

    final String root;

    /** Whether applications use its names too. Then its other keys need a path beside them, and a short path its trace id. */
    final boolean commonNames;

    final Map<String, FieldKind> keys = new LinkedHashMap<>();

    private DialectRow(String name, String root, boolean commonNames) {
        this.name = name;
        this.root = root;
        this.commonNames = commonNames;
    }

    public static DialectRow named(String name, String root) {
        return new DialectRow(name, root, false);
    }

    /** Returns what the names of a dialect's settings start with. */
    public static String settingOf(String name) {
        return "otel.hopbound.dialect." + name;
    }

    public boolean hasKey(String key) {
        return keys.keySet().stream().anyMatch(own -> Ascii.equalsIgnoreCase(own, key));
    }

    /** Adds a key while the row is being made. */
    public DialectRow with(FieldKind kind, String key) {
        keys.put(key, kind);
        return this;
    }
}
