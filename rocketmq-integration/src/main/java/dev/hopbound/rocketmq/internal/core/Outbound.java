package dev.hopbound.rocketmq.internal.core;

import static java.util.Objects.requireNonNull;

import dev.hopbound.Edit;
import dev.hopbound.HeaderEditor;
import dev.hopbound.SizeLimits;
import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.ReceivedState;
import dev.hopbound.internal.baggage.BaggageHeader;
import dev.hopbound.internal.dialect.FieldKind;
import dev.hopbound.internal.dialect.FieldTable;
import dev.hopbound.internal.path.CallPath;
import dev.hopbound.internal.text.Utf8;
import dev.hopbound.internal.trace.TraceParent;
import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.internal.Metric;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The way of a message through a send by either client: decide the context, edit a draft, report. */
public final class Outbound {
    private final TracingParts parts;
    private final Warnings warnings;

    public Outbound(TracingParts parts) {
        this.parts = parts;
        this.warnings = parts.warnings;
    }

    /** Returns null if the topic is switched off. Whoever gets a send finishes it. */
    public @Nullable Send begin(String topic, String group, @Nullable String namespace, @Nullable String broker) {
        Mode mode = parts.modes.of(topic);
        return mode == Mode.OFF
                ? null
                : new Send(mode, parts.metrics.sending(topic, group), namespace, broker, warnings);
    }

    /** Edits one message of a send. Hand the draft's changes to the client, and then call {@link #report}. */
    public void edit(Send send, Draft draft, Context caller, SizeLimits limits) {
        HeaderEditor<Map<String, String>> editor = parts.editor.withLimits(limits);
        Context extracted = draft.extracted != null ? draft.extracted : editor.extract(draft);
        draft.extracted = extracted;
        draft.context = extracted;
        send.counted += parts.traces() ? 1 : 0;
        if (send.mode != Mode.ENFORCE) {
            return;
        }
        // Before the bookkeeping goes, which shows whose copy it is.
        Context own = Delivered.withoutOtherDelivery(caller, extracted, draft);
        Bookkeeping.removeStale(draft, send.destination.topic, send.namespace);
        Tally tally = tallyFor(own, extracted);
        if (tally != null) {
            draft.put(FieldTable.TALLY, tally.toString());
        }
        Edit edit = parts.spans != null ? trace(send, draft, extracted, own, editor) : bound(draft, editor);
        draft.edit = edit;
        if (tally != null && tally.goesWithoutSaying(parts.hopLimits.countingOn(send.destination.topic))) {
            draft.remove(FieldTable.TALLY);
        }
        if (edit.isSqueezed() && !draft.containsKey(TraceParent.KEY)) {
            explainMarks(send, draft);
        }
    }

    /** Measures and logs what has been done. It comes last, so that a meter or a log handler cannot cost the bound. */
    public void report(Send send, Draft draft, Context caller) {
        String topic = send.destination.topic;
        Edit edit = draft.edit;
        nameWhatHasGrown(send, draft, caller);
        if (edit == null) {
            parts.observed(topic, draft);
            send.measure(draft, draft.context, 0);
            return;
        }
        if (edit.isSqueezed()) {
            warnings.squeezed(topic);
        }
        if (edit.isSqueezed() || !edit.hasChanged()) {
            warnings.checkSize(topic, draft);
        }
        if (send.markWithoutRoom != null) {
            warnings.markWithoutRoom(topic, send.markWithoutRoom);
        }
        if (edit.getShedBaggage() > 0) {
            String own = draft.get(BaggageHeader.KEY);
            if (own != null && !BaggageHeader.isValid(own)) {
                warnings.baggageNameTaken(topic);
            }
            send.count(Metric.SHED_BAGGAGE, edit.getShedBaggage());
        }
        Context extracted = requireNonNull(draft.extracted);
        if (!haveSamePath(caller, extracted)) {
            send.folded(send.destination, extracted, draft.context);
        }
        send.measure(draft, draft.context, parts.traces() ? 1 : 0);
    }

    /** Returns why strict mode refuses a message, or null if it does not. */
    public @Nullable String refusalOf(String topic, @Nullable String namespace, Map<String, String> properties) {
        if (parts.modes.of(topic) != Mode.ENFORCE || !parts.limit.isInDangerZone(properties)) {
            return null;
        }
        Draft own = Draft.of(properties);
        Bookkeeping.removeStale(own, topic, namespace);
        // With no room, all that is left is what Hopbound may not shed.
        parts.editor.withLimits(PropertyBudget.limits(0)).compact(own);
        return parts.limit.isInDangerZone(own) ? warnings.dangerZone(topic, own) : null;
    }

    /** If the span cannot start, only the span is lost. */
    private Edit trace(
            Send send, Draft draft, Context extracted, Context caller, HeaderEditor<Map<String, String>> editor) {
        try {
            // What a message holds is never an earlier attempt's, since each send edits a draft of its own.
            draft.context = Contexts.parentOf(caller, extracted, false);
            Span span = requireNonNull(parts.spans).start(SpanKind.PRODUCER, send, draft, draft.context);
            send.add(span);
            draft.context = draft.context.with(span);
            if (ReceivedState.orNothing(extracted).predecessor() != null
                    && !Span.fromContext(caller).getSpanContext().isValid()) {
                send.count(Metric.ROLLOVERS, 1);
            }
        } catch (Throwable e) {
            send.failed(MessagingSpans.STARTING, e);
        }
        return editor.inject(draft.context, draft);
    }

    /** Returns the tally of the delivery that a send is under. A copy of that message has the one from before it. */
    private @Nullable Tally tallyFor(Context caller, Context extracted) {
        // Hooks that only bound or observe keep a delivery on the thread, and out of the current context.
        Context delivery = parts.traces() ? caller : ThreadScope.innermost();
        Tally own = Tally.in(delivery);
        if (own != null || extracted == Context.root()) {
            return own;
        }
        Counting counting = Counting.in(delivery);
        return Tally.in(Tally.afterDelivery(
                extracted, counting != Counting.NONE ? counting : Counting.in(ThreadScope.innermost())));
    }

    private static Edit bound(Draft draft, HeaderEditor<Map<String, String>> editor) {
        // The other tracer does not pass this field on, and a replayed chain would lose its allowance after one hop.
        int parkedAt = ReceivedState.orNothing(ThreadScope.innermost()).parkedAt();
        if (parkedAt > 0 && !draft.containsKey(FieldTable.PARKED_AT)) {
            draft.put(FieldTable.PARKED_AT, Integer.toString(parkedAt));
        }
        return editor.bound(draft);
    }

    /**
     * For a message with no room at all. Hopbound's own marks are not worth a failed send. A load test's is, since without
     * it the message would pass for real traffic.
     */
    private void explainMarks(Send send, Draft draft) {
        draft.remove(FieldTable.PARKED_AT);
        draft.remove(FieldTable.TALLY);
        draft.changes().forEach((key, value) -> {
            if (value != null && parts.kindOf(key) == FieldKind.MARK) {
                send.markWithoutRoom = warnings.whyMarked(send.destination.topic, key, draft);
            }
        });
    }

    private void nameWhatHasGrown(Send send, Draft draft, Context caller) {
        LargeValues delivered = LargeValues.in(caller);
        // Hooks that only bound or observe keep a delivery on the thread, and out of the current context.
        delivered = delivered != LargeValues.NONE ? delivered : LargeValues.in(ThreadScope.innermost());
        for (Map.Entry<String, Integer> before : delivered.sizes.entrySet()) {
            String key = before.getKey();
            String value = draft.get(key);
            int bytes = value == null ? 0 : Utf8.length(value);
            if (value != null && bytes > before.getValue() && parts.format.isUnbounded(key, value)) {
                warnings.grown(send.destination.topic, key, before.getValue(), bytes);
                try {
                    parts.metrics.grown(send.destination, key);
                } catch (Throwable e) {
                    send.failed(Metrics.RECORDING, e);
                }
            }
        }
    }

    /** A copy of a delivered message may still have the long path, which its delivery has counted and logged. */
    private static boolean haveSamePath(Context caller, Context extracted) {
        CallPath copied = ReceivedState.orNothing(extracted).replacedPath();
        CallPath delivered =
                copied == null ? null : ReceivedState.orNothing(caller).replacedPath();
        return copied != null && delivered != null && delivered.digest().equals(copied.digest());
    }
}
