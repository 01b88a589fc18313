package dev.hopbound.internal;

import static java.util.Objects.requireNonNull;

import dev.hopbound.internal.baggage.BaggageHeader;
import dev.hopbound.internal.baggage.OutgoingBaggage;
import dev.hopbound.internal.carrier.Format;
import dev.hopbound.internal.dialect.DialectFields;
import dev.hopbound.internal.dialect.DialectRow;
import dev.hopbound.internal.dialect.Field;
import dev.hopbound.internal.dialect.FieldKind;
import dev.hopbound.internal.dialect.PassThroughField;
import dev.hopbound.internal.dialect.PathField;
import dev.hopbound.internal.dialect.PathRule;
import dev.hopbound.internal.path.Anchor;
import dev.hopbound.internal.trace.JaegerHeader;
import dev.hopbound.internal.trace.Lineage;
import dev.hopbound.internal.trace.RemoteSpan;
import dev.hopbound.internal.trace.TraceIds;
import dev.hopbound.internal.trace.TraceParent;
import dev.hopbound.internal.trace.TraceStateHeader;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import java.util.Collections;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One context on its way onto a carrier. It can be written any number of times, with more or less of it shed.
 *
 * <p>Step 0 sheds nothing. Each further step gives up one more of these, in this order: an unprotected baggage entry;
 * the other vendors' trace state; a protected baggage entry; the dialects' fields; the Jaeger header; the W3C headers.
 */
public final class Injection {
    // The steps that remain once all baggage has gone, counted from the step at which it has.
    private static final int DIALECTS = 1;
    private static final int JAEGER = 2;
    private static final int W3C = 3;

    private static final String[] NO_PATHS = {};

    private final Format format;
    private final Map<String, String> kept;
    private final @Nullable SpanContext span;
    private final @Nullable Lineage lineage;
    private final DialectFields dialects;
    private final boolean jaeger;
    private final @Nullable OutgoingBaggage baggage;

    /** The next value of each path. It is made once, since under the preserve policy each is another child. */
    private @Nullable String[] paths = NO_PATHS;

    private Map<String, String> added = Collections.emptyMap();

    /**
     * @param hop 1 for a send, 0 to say again what a carrier already says
     * @param startChain whether to make up ids when the context has no trace at all
     * @param kept the carrier's fields with known keys that stay as they are
     */
    public Injection(Context context, int hop, boolean startChain, Map<String, String> kept, Format format) {
        this.format = format;
        this.kept = kept;
        ReceivedState received = ReceivedState.orNothing(context);
        SpanContext current = Span.fromContext(context).getSpanContext();
        span = current.isValid() ? current : withoutSdk(received, startChain);
        lineage = span == null ? null : Contexts.lineageSentBy(span, context, hop);
        dialects = received.dialects;
        jaeger = format.alwaysJaeger || received.jaeger;
        Baggage entries = Baggage.fromContext(context);
        baggage = entries.isEmpty() ? null : new OutgoingBaggage(entries, received.baggage, format.baggage);
        if (span != null && lineage != null && (dialects.paths.length > 0 || format.added.isAnyAlways())) {
            makePaths(Anchor.of(span.getSpanId(), span.isSampled(), lineage), lineage, hop);
        }
    }

    public void write(int step, BiConsumer<String, String> carrier) {
        BiConsumer<String, String> out = kept.isEmpty() ? carrier : sparingKept(carrier);
        int pastBaggage = step == 0 ? 0 : step - (lastStep() - W3C);
        if (span != null && lineage != null && pastBaggage < W3C) {
            writeW3c(span, lineage, step == 0 || step <= unprotectedBaggage(), out);
            if (jaeger && pastBaggage < JAEGER) {
                out.accept(
                        JaegerHeader.KEY, JaegerHeader.format(span.getTraceId(), span.getSpanId(), span.isSampled()));
            }
        }
        if (!dialects.isEmpty() || !added.isEmpty()) {
            writeDialects(pastBaggage >= DIALECTS, out);
        }
        if (baggage != null) {
            baggage.write(entriesShedAt(step), jaeger, out);
        }
    }

    /** Returns the step at which only what is never shed is left. */
    public int lastStep() {
        return (baggage == null ? 0 : baggage.count()) + 1 + W3C;
    }

    /** Returns how many baggage entries do not go out at a step. */
    public int shedBaggage(int step) {
        if (baggage == null) {
            return 0;
        }
        boolean nowhereToGo = !jaeger && kept.containsKey(BaggageHeader.KEY);
        return baggage.countLeftOut(nowhereToGo ? baggage.count() : entriesShedAt(step));
    }

    private void makePaths(Anchor anchor, Lineage sent, int hop) {
        paths = new String[dialects.paths.length];
        for (int i = 0; i < paths.length; i++) {
            PathField path = dialects.paths[i];
            paths[i] = hop == 0 ? path.folded(format.pathRule, anchor) : path.next(format.pathRule, anchor);
        }
        if (hop > 0 && format.pathRule != PathRule.DROP) {
            added = format.added.to(dialects, anchor, sent, this::isTaken);
        }
    }

    private static void writeW3c(
            SpanContext span, Lineage lineage, boolean withForeign, BiConsumer<String, String> out) {
        String foreign = withForeign ? LineageState.foreignOf(span.getTraceState()) : "";
        int flags = span.getTraceFlags().asByte();
        out.accept(TraceParent.KEY, TraceParent.format(span.getTraceId(), span.getSpanId(), flags));
        out.accept(TraceStateHeader.KEY, TraceStateHeader.format(lineage, foreign));
    }

    private void writeDialects(boolean marksAlone, BiConsumer<String, String> out) {
        if (!marksAlone) {
            for (int i = 0; i < paths.length; i++) {
                String path = paths[i];
                if (path != null && !yieldsSharedNames(dialects.paths[i].field)) {
                    out.accept(dialects.paths[i].key, path);
                }
            }
            added.forEach(out);
        }
        for (PassThroughField entry : dialects.passedThrough) {
            if (entry.field.kind == FieldKind.MARK
                    || !(marksAlone || wouldClaimOwnValue(entry) || yieldsSharedNames(entry.field))) {
                out.accept(entry.key, entry.valueOn(format.added.medium));
            }
        }
    }

    private int entriesShedAt(int step) {
        if (step == 0 || baggage == null) {
            return 0;
        }
        return Math.min(baggage.count(), step <= unprotectedBaggage() ? step : step - 1);
    }

    private int unprotectedBaggage() {
        return baggage == null ? 0 : baggage.countUnprotected();
    }

    private BiConsumer<String, String> sparingKept(BiConsumer<String, String> carrier) {
        return (key, value) -> {
            if (!kept.containsKey(key)) {
                carrier.accept(key, value);
            }
        };
    }

    /** Half of SOFATracer's context beside half of B3's would be of use to neither. */
    private boolean yieldsSharedNames(Field field) {
        return field.dialect.sharesNames() && isTaken(field.dialect);
    }

    /** Returns whether somebody else has a value under the key of a dialect's path, or under one of B3's. */
    private boolean isTaken(DialectRow dialect) {
        if (dialect.usesB3Names() && format.added.b3Reserved) {
            return true;
        }
        for (String key : kept.keySet()) {
            Field field = requireNonNull(format.fields.find(key));
            if (field.dialect == dialect
                    && (field.kind.isPath()
                            || (field.isAlwaysTracing && !dialects.hasPathOf(dialect) && !dialects.carries(key)))) {
                return true;
            }
        }
        return false;
    }

    /** Beside its dialect's trace id, the application's own {@code rpcId=42} would be a path to the next service. */
    private boolean wouldClaimOwnValue(PassThroughField entry) {
        return !kept.isEmpty()
                && entry.field.kind == FieldKind.LEGACY_TRACE_ID
                && kept.entrySet().stream().anyMatch(own -> {
                    Field field = requireNonNull(format.fields.find(own.getKey()));
                    return field.dialect == entry.field.dialect && PathField.needsTraceId(field, own.getValue());
                });
    }

    /** With no SDK nobody starts the trace that extraction left open, so its ids are made here. */
    private static @Nullable SpanContext withoutSdk(ReceivedState received, boolean startChain) {
        Lineage lineage = received.lineage;
        SpanContext predecessor = received.predecessor();
        if (lineage != null && predecessor != null) {
            return Extractor.standIn(predecessor, lineage.hops, lineage);
        }
        if (lineage == null && !startChain) {
            return null;
        }
        String traceId = TraceIds.randomSpanId() + TraceIds.randomSpanId();
        return new LineageState(Lineage.unsent(traceId, lineage == null ? 0 : lineage.hops, true), "")
                .on(traceId, TraceIds.randomSpanId(), RemoteSpan.RANDOM);
    }
}
