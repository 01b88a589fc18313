package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.rocketmq.internal.PropertyBudget;
import dev.hopbound.rocketmq.internal.core.Draft;
import dev.hopbound.rocketmq.internal.core.TracingParts;
import io.opentelemetry.context.Context;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.Objects;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.jspecify.annotations.Nullable;

/** The members of a batch that {@code autoBatch} makes. It notes who adds each, which the client does under a lock. */
@SuppressWarnings({"serial", "JdkObsolete"}) // The client's field has this type, and it never leaves the client.
final class Gathered extends LinkedList<Message> {
    private final TracingParts parts;
    private final List<Caller> callers = new ArrayList<>();

    Gathered(TracingParts parts) {
        this.parts = parts;
    }

    /**
     * Returns the context of whoever sent the member that an iterator over a batch has just given.
     *
     * @param member that member as it is encoded. A hook may have put the members in another order
     * @param otherwise what to return if that is not known, or the caller had no context
     */
    static @Nullable Context callerOf(Iterator<Message> members, Draft member, @Nullable Context otherwise) {
        Caller caller = members instanceof Members ? ((Members) members).caller : null;
        return caller != null
                        && caller.context != Context.root()
                        && Objects.equals(caller.messageId, member.get("UNIQ_KEY"))
                ? caller.context
                : otherwise;
    }

    @Override
    public boolean add(Message message) {
        Message member = message;
        Caller caller = new Caller(Context.root(), null);
        try {
            caller = new Caller(Prepared.currentCaller(parts), message.getProperty("UNIQ_KEY"));
            member = fitToEncode(message);
        } catch (Throwable e) {
            parts.warnings.failed("Preparing a message", e);
        }
        callers.add(caller);
        return super.add(member);
    }

    /** A batch shows nothing of its list but this. */
    @Override
    public Iterator<Message> iterator() {
        return new Members(super.iterator(), callers.iterator());
    }

    /** The client would throw on an oversized member before any hook runs, so a folded copy goes in its place. */
    private Message fitToEncode(Message message) {
        Draft properties = Draft.of(Loan.propertiesOf(message));
        if (!PropertyBudget.isOver(PropertyBudget.LIMIT, properties)) {
            return message;
        }
        Message copy = new Message(message.getTopic(), message.getBody());
        copy.setFlag(message.getFlag());
        MessageAccessor.setProperties(copy, new HashMap<>(properties));
        Prepared.prepare(copy, parts);
        return copy;
    }

    private static final class Caller {
        final Context context;
        final @Nullable String messageId;

        Caller(Context context, @Nullable String messageId) {
            this.context = context;
            this.messageId = messageId;
        }
    }

    private static final class Members implements Iterator<Message> {
        private final Iterator<Message> messages;
        private final Iterator<Caller> callers;

        /** That of the last message given. */
        @Nullable
        Caller caller;

        Members(Iterator<Message> messages, Iterator<Caller> callers) {
            this.messages = messages;
            this.callers = callers;
        }

        @Override
        public boolean hasNext() {
            return messages.hasNext();
        }

        @Override
        public Message next() {
            Message next = messages.next();
            caller = callers.next();
            return next;
        }

        @Override
        public void remove() {
            messages.remove();
            callers.remove();
        }
    }
}
