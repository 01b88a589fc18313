package dev.hopbound.rocketmq;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.jspecify.annotations.Nullable;

/**
 * Sends that wait for their after-hook, so that a span ends even if the client never calls it. The context's own slot
 * for such state is shared by all hooks, and RocketMQ's message trace uses it.
 *
 * <p>A sync send waits in its thread's slot, which takes no lock. Once a second the sweeper moves what it finds in the
 * slots into the table, where async sends wait from the start and where they expire.
 */
final class SendsInFlight {
    static final Duration PATIENCE = Duration.ofMinutes(2);
    /** Over the client's own limit of 65,535 async sends. */
    static final int MAX_SIZE = 100_000;

    private static final ScheduledThreadPoolExecutor SWEEPER = sweeper();

    private final Cache<SendMessageContext, Send> table;

    @SuppressWarnings("ThreadLocalUsage") // Hooks of different instances must not see each other's sends.
    private final ThreadLocal<Slot> slots = ThreadLocal.withInitial(Slot::new);

    private final Queue<Slot> watched = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean sweepDue = new AtomicBoolean();

    SendsInFlight(Ticker clock, int maxSize) {
        table = Caffeine.newBuilder()
                .expireAfterWrite(PATIENCE)
                .maximumSize(maxSize)
                .ticker(clock)
                .executor(Runnable::run)
                .<SendMessageContext, Send>removalListener((context, send, cause) -> {
                    if (send != null && cause.wasEvicted()) {
                        send.abandon();
                    }
                })
                .build();
    }

    /** Returns the send whose before-hook was the last to run on this thread, if it is this one. */
    @Nullable
    Send startedHere(SendMessageContext context) {
        Send send = slots.get().send;
        return send != null && send.context == context ? send : null;
    }

    void add(Send send) {
        Slot slot = slots.get();
        keepIfOpen(slot.send);
        slot.send = send;
        if (send.isAsync()) {
            keepIfOpen(send);
        } else if (send.isOpen() && !slot.watched) {
            slot.watched = true;
            watched.add(slot);
            scheduleSweep();
        }
    }

    void leave() {
        slots.get().send = null;
    }

    @Nullable
    Send find(SendMessageContext context) {
        return table.getIfPresent(context);
    }

    void finish(Send send) {
        send.finish();
        if (send.kept) {
            table.invalidate(send.context);
        }
    }

    private void keepIfOpen(@Nullable Send send) {
        if (send != null && send.isOpen() && !send.kept) {
            send.kept = true;
            table.put(send.context, send);
            scheduleSweep();
        }
    }

    /** Caffeine expires entries only while it is in use, and a producer may fall silent. */
    private void scheduleSweep() {
        if (!sweepDue.get() && sweepDue.compareAndSet(false, true)) {
            Future<?> unused = SWEEPER.schedule(this::sweep, 1, TimeUnit.SECONDS);
        }
    }

    private void sweep() {
        sweepDue.set(false);
        for (int left = watched.size(); left > 0; left--) {
            Slot slot = watched.remove();
            slot.watched = false;
            keepIfOpen(slot.send);
        }
        table.cleanUp();
        if (table.estimatedSize() > 0) {
            scheduleSweep();
        }
    }

    /** Its one thread lives only while there are sends to watch, so nothing needs closing. */
    private static ScheduledThreadPoolExecutor sweeper() {
        ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(1, task -> {
            Thread thread = new Thread(task, "hopbound-sweeper");
            thread.setDaemon(true);
            return thread;
        });
        executor.setKeepAliveTime(10, TimeUnit.SECONDS);
        executor.allowCoreThreadTimeOut(true);
        return executor;
    }

    private static final class Slot {
        volatile @Nullable Send send;
        volatile boolean watched;
    }
}
