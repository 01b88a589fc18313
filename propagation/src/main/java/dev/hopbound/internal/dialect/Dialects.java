package dev.hopbound.internal.dialect;

import static dev.hopbound.internal.dialect.FieldKind.LEGACY_BAGGAGE;
import static dev.hopbound.internal.dialect.FieldKind.LEGACY_SAMPLED;
import static dev.hopbound.internal.dialect.FieldKind.LEGACY_TRACE_ID;
import static dev.hopbound.internal.dialect.FieldKind.MARK;
import static dev.hopbound.internal.dialect.FieldKind.PACKED_PATH;
import static dev.hopbound.internal.dialect.FieldKind.PARENT_PATH;
import static dev.hopbound.internal.dialect.FieldKind.PATH;
import static dev.hopbound.internal.dialect.FieldKind.REQUEST_ID;
import static dev.hopbound.internal.dialect.Repeats.JOINED;
import static dev.hopbound.internal.dialect.Repeats.NEWEST;

import dev.hopbound.internal.dialect.DialectRow.Names;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** The one table of what tracers put on a message. A key that ends in {@code *} stands for all that start so. */
public final class Dialects {
    /** SOFATracer writes an empty parent for a root. */
    private static final Repeats JOINED_OR_EMPTY = Repeats.joined("\\S*");

    /** The hierarchical tracers, in order of precedence. */
    public static final List<DialectRow> BUILT_IN = listOf(
            new DialectRow("etrace", "1", Names.COMMON).with(PATH, "rpcId").with(LEGACY_TRACE_ID, "reqId"),
            row("eagleeye")
                    .with(PATH, "EagleEye-RpcID")
                    .with(LEGACY_TRACE_ID, "EagleEye-TraceID")
                    .with(LEGACY_SAMPLED, "EagleEye-Sampled")
                    .with(LEGACY_BAGGAGE, "EagleEye-UserData"),
            row("sofa")
                    .on(Medium.ROCKETMQ)
                    .with(PACKED_PATH, "SOFA_TRACER_CONTEXT")
                    .with(PACKED_PATH, "STREAM_SPAM_CONTEXT_SOFA")
                    .with(PACKED_PATH, "sftc_head"),
            row("sofa").on(Medium.DUBBO).with(PACKED_PATH, "dubbo.rpc.sofa.tracer"),
            new DialectRow("sofa", "0", Names.SHARED)
                    .on(Medium.HTTP, Medium.KAFKA, Medium.RABBITMQ)
                    .with(PATH, "X-B3-SpanId", JOINED)
                    .with(PARENT_PATH, "X-B3-ParentSpanId", JOINED_OR_EMPTY)
                    .with(LEGACY_TRACE_ID, "X-B3-TraceId", JOINED)
                    .with(LEGACY_SAMPLED, "X-B3-Sampled", JOINED)
                    .with(LEGACY_BAGGAGE, SofaBaggage.HEADER + '*'),
            row("pradar")
                    .with(PATH, "p-pradar-rpcid")
                    .with(LEGACY_TRACE_ID, "p-pradar-traceid")
                    .with(LEGACY_BAGGAGE, "p-pradar-userdata")
                    .with(MARK, "p-pradar-cluster-test"),
            row("tlog").with(PATH, "tlogSpanId").with(LEGACY_TRACE_ID, "tlogTraceId"),
            new DialectRow("dotnet", "0", Names.SHARED).with(REQUEST_ID, "Request-Id"));

    public static final List<String> BUILT_IN_NAMES = Collections.unmodifiableList(
            BUILT_IN.stream().map(row -> row.name).distinct().collect(Collectors.toList()));

    /** The tracers whose headers do not grow by themselves, but pile up on a message that is copied. */
    static final List<DialectRow> OTHERS = listOf(
            row("b3")
                    .bounding(Repeats.joined("[\\p{XDigit}-]+"), "b3")
                    .bounding(JOINED_OR_EMPTY, "X-B3-ParentSpanId")
                    .bounding(JOINED, "X-B3-TraceId", "X-B3-SpanId", "X-B3-Sampled", "X-B3-Flags"),
            row("skywalking").bounding(JOINED, "sw8", "sw8-x").bounding(Repeats.members(':'), "sw8-correlation"),
            row("datadog")
                    .bounding(JOINED, "x-datadog-trace-id", "x-datadog-parent-id")
                    .bounding(JOINED, "x-datadog-sampling-priority", "x-datadog-origin")
                    .bounding(Repeats.members('='), "x-datadog-tags"),
            row("sentry").bounding(JOINED, "sentry-trace"),
            // Users may add fields of their own to X-Ray's header, and those may hold commas.
            row("xray").bounding(Repeats.joined("(?:\\w+=[^;]*; ?){0,8}Root=.*"), "X-Amzn-Trace-Id"),
            row("instana")
                    .bounding(JOINED, "X-INSTANA-T", "X-INSTANA-S", "X_INSTANA_T", "X_INSTANA_S")
                    // One value is 0 or 1, which ",correlationType=..." may follow.
                    .bounding(Repeats.joined("[01]"), "X-INSTANA-L", "X_INSTANA_L", "X_INSTANA_L_S"),
            row("elastic")
                    .bounding(JOINED, "elastic-apm-traceparent")
                    // Its binary form may happen to be UTF-8, and to hold the byte of a comma.
                    .bounding(Repeats.joined("\\p{XDigit}{2}-[\\p{XDigit}-]+"), "elasticapmtraceparent"),
            row("opentracing")
                    .bounding(JOINED, "ot-tracer-traceid", "ot-tracer-spanid", "ot-tracer-sampled")
                    .bounding(NEWEST, "ot-baggage-*"),
            row("dotnet").bounding(Repeats.members('='), "Correlation-Context"));

    private Dialects() {}

    private static DialectRow row(String name) {
        return new DialectRow(name, "0", Names.OWN);
    }

    private static List<DialectRow> listOf(DialectRow... rows) {
        return Collections.unmodifiableList(Arrays.asList(rows));
    }
}
