package dev.hopbound.internal;

import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapSetter;
import org.jspecify.annotations.Nullable;

/** One context on its way onto a carrier. It can shed parts of itself and be written again. */
final class Injection {
    /** What has been given up, in the order that it goes. */
    private enum Shed {
        UNPROTECTED_BAGGAGE,
        FOREIGN_STATE,
        PROTECTED_BAGGAGE,
        LEGACY,
        JAEGER,
        EVERYTHING
    }

    private final Config config;
    private final @Nullable SpanContext span;
    private final @Nullable Lineage lineage;
    private final Legacy legacy;
    private final boolean jaeger;
    private final @Nullable OutgoingBaggage baggage;
    private Shed shed = Shed.UNPROTECTED_BAGGAGE;

    /**
     * @param hop 1 for a send, 0 to restate what a carrier already says
     * @param startChain whether to make up ids when the context has no trace at all
     */
    Injection(Context context, int hop, boolean startChain, Config config) {
        this.config = config;
        Incoming incoming = Incoming.from(context);
        SpanContext current = Span.fromContext(context).getSpanContext();
        span = current.isValid() ? current : withoutSdk(incoming, startChain);
        lineage = span == null ? null : Lineage.of(span, context).sentBy(span, hop);
        legacy = incoming == null ? Legacy.NONE : incoming.legacy;
        jaeger = config.alwaysJaeger || (incoming != null && incoming.jaeger);
        Baggage entries = Baggage.fromContext(context);
        baggage = entries.isEmpty()
                ? null
                : new OutgoingBaggage(entries, incoming == null ? ReceivedBaggage.NONE : incoming.baggage, config);
    }

    <C> void write(@Nullable C carrier, TextMapSetter<C> setter) {
        if (span != null && lineage != null && keeps(Shed.EVERYTHING)) {
            String foreign = keeps(Shed.FOREIGN_STATE) ? TraceStateHeader.foreignOf(span.getTraceState()) : "";
            setter.set(carrier, TraceParent.KEY, TraceParent.format(span));
            setter.set(carrier, TraceStateHeader.KEY, TraceStateHeader.format(lineage, foreign));
            if (jaeger && keeps(Shed.JAEGER)) {
                setter.set(carrier, JaegerHeader.KEY, JaegerHeader.format(span));
            }
            if (legacy.ids.length > 0 && keeps(Shed.LEGACY)) {
                writeIds(anchorOf(span, lineage), carrier, setter);
            }
        }
        for (Carried entry : legacy.carried) {
            if (keeps(Shed.LEGACY) || entry.field.kind == FieldKind.LEGACY_MARK) {
                setter.set(carrier, entry.key, entry.value);
            }
        }
        if (baggage != null) {
            baggage.write(jaeger, carrier, setter);
        }
    }

    /** Gives up the next part, or returns false if nothing is left that may go. */
    @SuppressWarnings("EnumOrdinal") // The constants are declared in the order of shedding.
    boolean shedNext() {
        boolean baggageTurn = shed == Shed.UNPROTECTED_BAGGAGE || shed == Shed.PROTECTED_BAGGAGE;
        if (baggageTurn && baggage != null && baggage.shedNext(shed == Shed.PROTECTED_BAGGAGE)) {
            return true;
        }
        if (shed == Shed.EVERYTHING) {
            return false;
        }
        shed = Shed.values()[shed.ordinal() + 1];
        return true;
    }

    int shedBaggage() {
        return baggage == null ? 0 : baggage.shed();
    }

    static Anchor anchorOf(SpanContext span, Lineage lineage) {
        return new Anchor(
                span.getSpanId(), lineage.hops, lineage.undecided ? Sampling.UNDECIDED : Sampling.of(span.isSampled()));
    }

    private boolean keeps(Shed part) {
        return shed.compareTo(part) < 0;
    }

    private <C> void writeIds(Anchor anchor, @Nullable C carrier, TextMapSetter<C> setter) {
        for (LegacyId id : legacy.ids) {
            String value = id.next(config.policy, anchor);
            if (value != null) {
                setter.set(carrier, id.key, value);
            }
        }
    }

    /** With no SDK nobody starts the trace that extraction left open, so its ids are made here. */
    private static @Nullable SpanContext withoutSdk(@Nullable Incoming incoming, boolean startChain) {
        Lineage lineage = incoming == null ? null : incoming.lineage;
        SpanContext predecessor = incoming == null ? null : incoming.predecessor();
        if (lineage != null && predecessor != null) {
            return Parent.standIn(predecessor, lineage.hops, lineage);
        }
        if (lineage == null && !startChain) {
            return null;
        }
        String traceId = TraceIds.randomTraceId();
        Lineage start = new Lineage(traceId, lineage == null ? 0 : lineage.hops, 0, Word.ZEROS, true);
        return new Parent(traceId, TraceIds.randomSpanId(), Parent.RANDOM).toSpanContext(new LineageState(start, ""));
    }
}
