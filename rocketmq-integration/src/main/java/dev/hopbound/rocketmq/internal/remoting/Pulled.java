package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.Chain;
import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.ReceivedState;
import dev.hopbound.rocketmq.internal.core.Delivered;
import dev.hopbound.rocketmq.internal.core.Draft;
import dev.hopbound.rocketmq.internal.core.TracingParts;
import dev.hopbound.rocketmq.internal.core.WeakKeys;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Set;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/**
 * The context of a pulled message, for as long as the application has that message or a part of it.
 *
 * <p>RocketMQ does not tell when the application is done with a pulled message, so a context that was made current would
 * stay on the thread. It stays with the message instead. A send knows the message by the very objects that were pulled.
 * With the value of a tracing field it is a copy, and gets the whole context. With only the body it stays in the chain, so
 * that a loop is counted, but gets no baggage or load-test mark: the body may come from a cache, long afterwards.
 */
final class Pulled {
    private static final Map<Object, Pulled> BY_PART = WeakKeys.map();

    /** Its context under the span of its receipt. Null if the hooks make no spans for its topic. */
    final @Nullable Context received;

    /** Weak, since a tracing's hop listener may refer to the message. */
    private final WeakReference<TracingParts> takenInBy;

    private Pulled(@Nullable Context received, TracingParts parts) {
        this.takenInBy = new WeakReference<>(parts);
        this.received = received;
    }

    static void note(MessageExt message, @Nullable Context received, TracingParts parts) {
        if (received == null) {
            BY_PART.put(message, new Pulled(null, parts));
            return;
        }
        Pulled pulled = new Pulled(Contexts.withSpanIdsOnly(received), parts);
        BY_PART.put(message, pulled);
        if (message.getBody() != null) {
            BY_PART.put(message.getBody(), pulled);
        }
        Map<String, String> properties = Loan.propertiesOf(message);
        parts.tracingFieldsOf(properties).forEach((key, value) -> {
            // The context holds the old string, and an entry that holds its own key would never go.
            String own = new String(value);
            properties.put(key, own);
            Delivered.standsFor(own, value);
            BY_PART.put(own, pulled);
        });
    }

    /** Returns null unless this very message came through a hook of this tracing. Another has its own metrics and limits. */
    static @Nullable Pulled of(MessageExt message, TracingParts parts) {
        Pulled pulled = find(message);
        return pulled != null && pulled.takenInBy.get() == parts ? pulled : null;
    }

    /** Returns the context to send a message under. A draft with nothing but a pulled body is given that one's chain. */
    static Context callerOf(Context current, Message message, Draft draft, TracingParts parts) {
        if (BY_PART.isEmpty() || !parts.traces()) {
            return current;
        }
        Set<String> fields = parts.tracingFieldsOf(draft).keySet();
        for (String key : fields) {
            Context copied = receivedWith(Loan.propertiesOf(message).get(key));
            if (copied != null) {
                boolean hasOwn = !ReceivedState.orNothing(current).isNothing()
                        || Span.fromContext(current).getSpanContext().isValid();
                return hasOwn ? current : Delivered.copyTo(current, withBaggageOf(current, copied));
            }
        }
        Context source = fields.isEmpty() && draft.extracted == null ? receivedWith(message.getBody()) : null;
        if (source != null && Chain.fromContext(current).getHops() == 0) {
            draft.extracted = chainOf(source);
        }
        return current;
    }

    /** The caller has set its entries since the message came, so they win, as they do inside a listener. */
    private static Context withBaggageOf(Context caller, Context copied) {
        Baggage own = Baggage.fromContext(caller);
        return own.isEmpty() ? copied : copied.with(Delivered.overlay(Baggage.fromContext(copied), own));
    }

    private static Context chainOf(Context received) {
        Context traced = Contexts.withLineageInState(Contexts.orAsSent(received));
        return Context.root().with(Span.fromContext(traced));
    }

    private static @Nullable Context receivedWith(@Nullable Object part) {
        Pulled pulled = find(part);
        return pulled == null ? null : pulled.received;
    }

    private static @Nullable Pulled find(@Nullable Object part) {
        return part == null || BY_PART.isEmpty() ? null : BY_PART.get(part);
    }
}
