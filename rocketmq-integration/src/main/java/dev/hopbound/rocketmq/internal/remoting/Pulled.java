package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.internal.ReceivedState;
import dev.hopbound.rocketmq.internal.core.Delivered;
import dev.hopbound.rocketmq.internal.core.Draft;
import dev.hopbound.rocketmq.internal.core.TracingParts;
import dev.hopbound.rocketmq.internal.core.WeakKeys;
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
 * stay on the thread. It stays with the message instead. A send continues it if it has the very object that was pulled:
 * the message, its body, or the value of a tracing field.
 */
final class Pulled {
    private static final Map<Object, Pulled> BY_PART = WeakKeys.map();

    /** What the message came with. */
    private final Context extracted;

    /** The same under the span of its receipt. Null if the hooks make no spans for its topic. */
    final @Nullable Context received;

    /** Weak, since a tracing's hop listener may refer to the message. */
    private final WeakReference<TracingParts> takenInBy;

    private Pulled(Context extracted, @Nullable Context received, TracingParts parts) {
        this.takenInBy = new WeakReference<>(parts);
        this.extracted = extracted;
        this.received = received;
    }

    static void note(MessageExt message, Context extracted, @Nullable Context received, TracingParts parts) {
        if (received == null) {
            BY_PART.put(message, new Pulled(Context.root(), null, parts));
            return;
        }
        Pulled pulled = new Pulled(
                extracted, received.with(Span.wrap(Span.fromContext(received).getSpanContext())), parts);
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

    /**
     * Returns the context to send a message under. A draft that has nothing of a pulled message but its body is given the
     * context which that came with, as a copy would have it.
     */
    static Context callerOf(Context current, Message message, Draft draft, TracingParts parts) {
        if (BY_PART.isEmpty() || !parts.traces()) {
            return current;
        }
        Set<String> fields = parts.tracingFieldsOf(draft).keySet();
        Pulled pulled = originOf(message, fields);
        if (pulled == null || pulled.received == null) {
            return current;
        }
        ReceivedState delivery = ReceivedState.from(current);
        boolean underItsOwn = delivery != null && delivery == ReceivedState.from(pulled.received);
        if (fields.isEmpty() && draft.extracted == null && !underItsOwn) {
            draft.extracted = pulled.extracted;
        }
        return delivery != null || Span.fromContext(current).getSpanContext().isValid()
                ? current
                : Delivered.copyTo(current, pulled.received);
    }

    /** Tracing fields say more than the object does, which the application may have filled with another's. */
    private static @Nullable Pulled originOf(Message message, Set<String> fields) {
        for (String key : fields) {
            Pulled pulled = find(Loan.propertiesOf(message).get(key));
            if (pulled != null) {
                return pulled;
            }
        }
        Pulled pulled = find(message.getBody());
        return pulled != null ? pulled : find(message);
    }

    private static @Nullable Pulled find(@Nullable Object part) {
        return part == null || BY_PART.isEmpty() ? null : BY_PART.get(part);
    }
}
