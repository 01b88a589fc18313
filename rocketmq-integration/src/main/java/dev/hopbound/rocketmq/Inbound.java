package dev.hopbound.rocketmq;

import dev.hopbound.Chain;
import dev.hopbound.internal.ChainAttributes;
import dev.hopbound.internal.Contexts;
import dev.hopbound.rocketmq.internal.EditedProperties;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/** Takes delivered messages in: reads their context, compacts them, and opens the consumer span. */
final class Inbound {
    private final Shared shared;
    private final boolean mdcEnabled;
    private final int hopThreshold;
    private final @Nullable BiConsumer<MessageExt, Chain> hopListener;

    Inbound(Shared shared, boolean mdcEnabled, int hopThreshold, @Nullable BiConsumer<MessageExt, Chain> hopListener) {
        this.shared = shared;
        this.mdcEnabled = mdcEnabled;
        this.hopThreshold = hopThreshold;
        this.hopListener = hopListener;
    }

    /**
     * Returns null if there is nothing to close.
     *
     * @param first false for a message of a list that has been taken in as a whole, so that nothing is counted twice
     */
    @Nullable
    Delivery open(List<MessageExt> messages, String group, @Nullable String namespace, boolean first) {
        Delivery delivery = null;
        try {
            // A list from a retry queue can mix topics, and so modes.
            List<Context> enforced = new ArrayList<>(messages.size());
            MessageExt lead = null;
            for (MessageExt message : messages) {
                Mode mode = shared.modes.of(topicOf(message));
                if (mode != Mode.OFF) {
                    Context extracted = takeIn(message, mode, group, first);
                    lead = lead == null || (mode == Mode.ENFORCE && enforced.isEmpty()) ? message : lead;
                    if (mode == Mode.ENFORCE) {
                        enforced.add(extracted);
                    }
                }
            }
            if (lead == null) {
                return null;
            }
            Series series = shared.metrics.processing(topicOf(lead), group);
            delivery = new Delivery(messages, series, first && !shared.boundOnly);
            if (!enforced.isEmpty()) {
                enter(delivery, series, namespace, enforced, first);
            }
        } catch (RuntimeException | LinkageError e) {
            shared.warnings.failed("Tracing a delivery", e);
        }
        return delivery;
    }

    void close(Delivery delivery, @Nullable String errorType) {
        try {
            delivery.close(errorType);
        } catch (RuntimeException | LinkageError e) {
            shared.warnings.failed("Finishing a consumer span", e);
        }
    }

    private Context takeIn(MessageExt message, Mode mode, String group, boolean first) {
        Map<String, String> properties = shared.editor.delivered(message, message.getProperties());
        Context extracted = shared.editor.wire().extract(properties);
        if (mode == Mode.ENFORCE) {
            // The client's fallback resend uses this map, which is what frees a stuck queue.
            Map<String, String> compacted = shared.editor.compact(extracted, properties);
            if (compacted != null || message.getProperties() instanceof EditedProperties) {
                MessageAccessor.setProperties(message, compacted != null ? compacted : properties);
            }
            if (compacted != null) {
                shared.warnings.checkSize(topicOf(message), compacted);
            }
        } else {
            shared.warnings.observe(topicOf(message), properties);
        }
        if (first) {
            if (shared.metrics.enabled) {
                shared.metrics.processing(topicOf(message), group).measure(properties, extracted, 0);
            }
            watchHops(message, extracted);
        }
        return extracted;
    }

    private void enter(
            Delivery delivery, Series series, @Nullable String namespace, List<Context> extracted, boolean first) {
        boolean single = delivery.messages.size() == 1;
        Context context = single ? extracted.get(0) : Context.root();
        if (!shared.boundOnly) {
            if (Shared.rollsOver(context)) {
                series.rolledOver();
            }
            Map<String, String> properties =
                    single ? Outbound.propertiesOf(delivery.messages.get(0)) : Collections.emptyMap();
            Span span = shared.spans.start(SpanKind.CONSUMER, series, namespace, properties, context);
            context = delivery.enter(context, span);
            if (!single && span.isRecording()) {
                span.setAttribute(Semconv.BATCH_COUNT, (long) delivery.messages.size());
                extracted.forEach(message -> ChainAttributes.link(span, message));
            }
        }
        if (mdcEnabled) {
            // Bound-only hooks start no trace at the depth cap, so the sender's is the one to log.
            delivery.setMdc(shared.boundOnly ? context.with(Span.wrap(Contexts.senderOf(context))) : context);
        }
        for (int i = 0; first && i < extracted.size(); i++) {
            shared.reportEdit(series, extracted.get(i), context);
        }
    }

    private void watchHops(MessageExt message, Context extracted) {
        if (hopListener == null) {
            return;
        }
        Chain chain = Chain.fromContext(extracted);
        if (chain.getHops() > hopThreshold) {
            try {
                hopListener.accept(message, chain);
            } catch (Throwable e) {
                shared.warnings.failed("The hop listener", e);
            }
        }
    }

    private static String topicOf(Message message) {
        return Names.withoutNamespace(message.getTopic(), null);
    }
}
