package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.rocketmq.internal.core.Outcome;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.jspecify.annotations.Nullable;

/**
 * Sends that wait for their after-hook, so that a span ends even if the client never calls it. The context's own slot
 * for such state is shared by all hooks, and RocketMQ's message trace uses it.
 */
public final class SendsInFlight {
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Over the client's own limit of 65,535 async sends. */
    public static final int MAX_SIZE = 100_000;

    /** Caffeine's scheduler would do, but it needs Java 9. */
    private static final ScheduledThreadPoolExecutor SWEEPER = sweeper();

    private final ConcurrentMap<Key, Attempt> sends = new ConcurrentHashMap<>();
    private final AtomicBoolean sweepDue = new AtomicBoolean();
    private final LongSupplier nanoClock;
    private final int maxSize;

    /** The time of the last sweep. It is near enough for a patience of minutes, and spares each send the clock. */
    private volatile long now;

    public SendsInFlight(LongSupplier nanoClock, int maxSize) {
        this.nanoClock = nanoClock;
        this.maxSize = maxSize;
    }

    void add(Attempt attempt) {
        if (!sweepDue.get()) {
            now = nanoClock.getAsLong();
        }
        attempt.began = now;
        if (sends.size() >= maxSize) {
            sends.values().stream().findAny().ifPresent(this::abandon);
        }
        sends.put(attempt.key, attempt);
        scheduleSweep();
    }

    @Nullable
    Attempt find(Key key) {
        return sends.get(key);
    }

    void finish(Attempt attempt, Outcome outcome) {
        if (sends.remove(attempt.key) != null) {
            attempt.send.finish(outcome);
        }
    }

    private void abandon(Attempt attempt) {
        finish(attempt, Outcome.NONE);
        attempt.endLoan();
    }

    private void scheduleSweep() {
        if (!sweepDue.get() && sweepDue.compareAndSet(false, true)) {
            Future<?> unused = SWEEPER.schedule(this::sweep, 1, TimeUnit.SECONDS);
        }
    }

    private void sweep() {
        now = nanoClock.getAsLong();
        sweepDue.set(false);
        if (!sends.isEmpty()) {
            scheduleSweep();
        }
        for (Attempt attempt : sends.values()) {
            if (attempt.key.get() == null || now - attempt.began >= PATIENCE.toNanos()) {
                abandon(attempt);
            }
        }
    }

    /** Its one thread lives only while there are sends to watch, so nothing needs closing. */
    private static ScheduledThreadPoolExecutor sweeper() {
        ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(1, task -> {
            Thread thread = new Thread(task, "hopbound-sweeper");
            thread.setDaemon(true);
            return thread;
        });
        executor.setKeepAliveTime(1, TimeUnit.SECONDS);
        executor.allowCoreThreadTimeOut(true);
        return executor;
    }

    /** It is weak, since a context holds its message, and the client lets go of one whose after-hook it skips. */
    static final class Key extends WeakReference<SendMessageContext> {
        private final int hash;

        Key(SendMessageContext context) {
            super(context);
            this.hash = System.identityHashCode(context);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other == this || (other instanceof Key && get() != null && get() == ((Key) other).get());
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
