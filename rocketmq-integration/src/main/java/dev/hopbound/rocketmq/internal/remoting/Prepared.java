package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.Edit;
import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.ReceivedState;
import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.internal.core.Delivered;
import dev.hopbound.rocketmq.internal.core.Draft;
import dev.hopbound.rocketmq.internal.core.ThreadScope;
import dev.hopbound.rocketmq.internal.core.TracingParts;
import dev.hopbound.rocketmq.internal.core.WeakKeys;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.context.Context;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentMap;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.jspecify.annotations.Nullable;

/** What {@code prepare()} has noted of a message, for a send that runs on another thread or encodes it before any hook. */
final class Prepared {
    private static final ConcurrentMap<Message, Prepared> BY_MESSAGE = WeakKeys.map();

    private Context caller = Context.root();

    /** The calls of {@code prepare} whose send is still to come. */
    private int pending;

    private boolean ambiguous;
    private WeakReference<Object> lastSend = new WeakReference<>(null);

    /** The tracing fields once their path was folded, and the context from before, for the span to record that path. */
    private Map<String, String> folded = Collections.emptyMap();

    private @Nullable Context unfolded;

    private Prepared() {}

    static void prepare(Message message, TracingParts parts) {
        String topic = Namespaces.strip(message.getTopic(), null);
        if (parts.modes.of(topic) != Mode.ENFORCE) {
            return;
        }
        Prepared prepared = BY_MESSAGE.computeIfAbsent(message, unused -> new Prepared());
        prepared.compact(message, parts);
        if (!prepared.add(currentCaller(parts))) {
            parts.warnings.preparedTwice(topic);
        }
    }

    /** Returns only what a send needs of this thread's context. The rest might refer to the message, which could then never go. */
    static Context currentCaller(TracingParts parts) {
        Context current = ThreadScope.current(parts.warnings);
        return current == Context.root()
                ? current
                : Contexts.withSpanIdsOnly(Delivered.copyTo(Context.root(), current));
    }

    static @Nullable Prepared of(Message message) {
        return BY_MESSAGE.isEmpty() ? null : BY_MESSAGE.get(message);
    }

    /**
     * Returns the context that it was prepared under, or null. Gives the draft its context from before the fold.
     *
     * @param batch the batch that the message is in, whose retry needs the caller again; null for a single message
     */
    synchronized @Nullable Context takeFor(Draft draft, @Nullable Object batch, TracingParts parts) {
        if (unfolded != null && folded.equals(parts.tracingFieldsOf(draft))) {
            draft.extracted = unfolded;
        }
        if (batch != null && batch == lastSend.get()) {
            return pending == 0 || ambiguous ? caller : null;
        }
        if (pending == 0) {
            return null;
        }
        pending--;
        lastSend = new WeakReference<>(batch);
        return caller;
    }

    private synchronized void compact(Message message, TracingParts parts) {
        Draft draft = Draft.of(Loan.propertiesOf(message));
        Context extracted = parts.editor.extract(draft);
        Edit edit = parts.editor.compact(draft);
        if (edit.hasChanged()) {
            draft.changes().forEach((key, value) -> {
                if (value == null) {
                    MessageAccessor.clearProperty(message, key);
                } else {
                    MessageAccessor.putProperty(message, key, value);
                }
            });
            folded = parts.tracingFieldsOf(draft);
            // What had to be shed must not come back.
            unfolded = edit.isSqueezed() ? null : extracted;
        }
    }

    /** Returns false if another caller's send of the message is still to come, as the two cannot be told apart. */
    private synchronized boolean add(Context next) {
        ambiguous = pending++ > 0 && (ambiguous || !carriesTheSame(caller, next));
        caller = ambiguous ? Context.root() : next;
        return !ambiguous;
    }

    private static boolean carriesTheSame(Context a, Context b) {
        return Baggage.fromContext(a).equals(Baggage.fromContext(b)) && ReceivedState.from(a) == ReceivedState.from(b);
    }
}
