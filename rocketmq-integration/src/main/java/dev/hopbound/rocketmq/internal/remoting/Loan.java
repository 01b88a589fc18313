package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.rocketmq.internal.core.Draft;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.jspecify.annotations.Nullable;

/**
 * One send's edit, lent to a message from the before-hook until the client has encoded it, which it does on the same
 * thread. For that time a {@link LentProperties} stands in the place of the message's map.
 *
 * <p>The map goes back as soon as the encoder has asked for its entries, and not only in the after-hook, which the client
 * skips when an {@code RPCHook} throws. For the same reason the message is held weakly.
 */
final class Loan extends WeakReference<Message> {
    /** Who may list the properties on the lending thread. */
    enum Readers {
        CLIENT,
        HOOKS_THEN_CLIENT,
        /** No client has called the hook, so the loan lasts until the after-hook. */
        UNKNOWN
    }

    /** A subclass can override the getter, and the client has no other way to the map itself. */
    private static final Field PROPERTIES = Fields.find(Message.class, "properties");

    /** They guard a swap of two references. A message's own monitor may be the application's. Each fills a cache line. */
    private static final Object[] LOCKS =
            Stream.generate(() -> new long[6]).limit(256).toArray();

    final Thread thread = Thread.currentThread();
    final EditedMap edited;

    /** The next loan of the same view. */
    volatile @Nullable Loan next;

    /** Whether the message no longer needs the view for this loan. The encoder may still be reading it. */
    volatile boolean returned;

    private final LentProperties view;
    private final Object lock;
    private Readers readers;
    private int encoderPasses;

    private Loan(Message message, LentProperties view, EditedMap edited, Readers readers, Object lock) {
        super(message);
        this.view = view;
        this.edited = edited;
        this.readers = readers;
        this.lock = lock;
    }

    /** Returns what the client would send, without any edit that is lent to this thread. */
    static Map<String, String> propertiesOf(Message message) {
        Map<String, String> properties = message.getProperties();
        return properties == null ? new HashMap<>() : LentProperties.unwrap(properties);
    }

    static Loan lend(Message message, Draft draft, Readers readers) {
        return lend(message, own -> new EditedMap(own, draft), readers);
    }

    private static Loan lend(Message message, Function<Map<String, String>, EditedMap> edit, Readers readers) {
        Object lock = LOCKS[System.identityHashCode(message) & (LOCKS.length - 1)];
        synchronized (lock) {
            Map<String, String> held = heldBy(message);
            LentProperties view = held instanceof LentProperties && ((LentProperties) held).isLentTo(message)
                    ? (LentProperties) held
                    : new LentProperties(held == null ? new HashMap<>() : LentProperties.unwrap(held));
            Loan loan = new Loan(message, view, edit.apply(view.own), readers, lock);
            view.add(loan);
            MessageAccessor.setProperties(message, view);
            return loan;
        }
    }

    /** Returns whether the application's own hooks may still be running. */
    boolean isAmongHooks() {
        return readers == Readers.HOOKS_THEN_CLIENT;
    }

    /** The view calls this when the lending thread lists its entries. Returns whether that is to encode them. */
    boolean listed() {
        if (isAmongHooks() && !returned && !ClientCalls.isEncoding()) {
            return false;
        }
        if (readers != Readers.UNKNOWN) {
            giveBack(++encoderPasses >= ClientCalls.ENCODER_PASSES);
        }
        return true;
    }

    /** Returns the loan for the encoder, now that the hooks have run. It is a new one if a hook has replaced the map. */
    Loan renew(Readers now) {
        Message message = get();
        if (message == null || returned || heldBy(message) == view) {
            readers = now;
            return this;
        }
        end();
        return lend(message, edited::over, now);
    }

    void end() {
        if (!returned || encoderPasses < ClientCalls.ENCODER_PASSES) {
            giveBack(true);
        }
    }

    /** @param forget whether the encoder is done with the view too */
    private void giveBack(boolean forget) {
        synchronized (lock) {
            Message message = get();
            returned = true;
            if (forget) {
                view.drop(this);
            }
            if (message != null && heldBy(message) == view && !view.isLentTo(message)) {
                MessageAccessor.setProperties(message, view.own);
            }
        }
    }

    @SuppressWarnings("unchecked")
    private static @Nullable Map<String, String> heldBy(Message message) {
        try {
            return (Map<String, String>) PROPERTIES.get(message);
        } catch (IllegalAccessException e) {
            throw new LinkageError("The properties of a message cannot be read", e);
        }
    }
}
