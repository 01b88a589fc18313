package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.rocketmq.internal.core.Outcome;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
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

    private static final int PLACES = 128;

    /** So many references fill a cache line. */
    private static final int SPACING = 16;

    /** A sync send ends on the thread that began it. It takes that thread's place, which no other core need touch. */
    private final AtomicReferenceArray<@Nullable Attempt> byThread = new AtomicReferenceArray<>(PLACES * SPACING);

    /** The async sends, and those whose place was taken. */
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

    void add(Attempt attempt, boolean async) {
        if (!sweepDue.get()) {
            now = nanoClock.getAsLong();
        }
        attempt.began = now;
        attempt.place = placeOfThisThread();
        if (async || !byThread.compareAndSet(attempt.place, null, attempt)) {
            if (sends.size() >= maxSize) {
                sends.values().stream().findAny().ifPresent(this::abandon);
            }
            sends.put(attempt.key, attempt);
        }
        scheduleSweep();
    }

    @Nullable
    Attempt find(SendMessageContext context) {
        Attempt sync = byThread.get(placeOfThisThread());
        if (sync != null && sync.key.get() == context) {
            return sync;
        }
        return sends.isEmpty() ? null : sends.get(new Key(context));
    }

    void finish(Attempt attempt, Outcome outcome) {
        if (byThread.compareAndSet(attempt.place, attempt, null) || sends.remove(attempt.key, attempt)) {
            attempt.send.finish(outcome);
        }
    }

    private static int placeOfThisThread() {
        return (int) (Thread.currentThread().getId() % PLACES) * SPACING;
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
        List<Attempt> attempts = new ArrayList<>(sends.values());
        IntStream.range(0, PLACES)
                .mapToObj(place -> byThread.get(place * SPACING))
                .filter(Objects::nonNull)
                .forEach(attempts::add);
        if (!attempts.isEmpty()) {
            scheduleSweep();
        }
        for (Attempt attempt : attempts) {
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
        /** Worked out only for the map, and kept for when the context has gone. */
        private int hash;

        Key(SendMessageContext context) {
            super(context);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other == this || (other instanceof Key && get() != null && get() == ((Key) other).get());
        }

        @Override
        public int hashCode() {
            hash = hash != 0 ? hash : System.identityHashCode(get());
            return hash;
        }
    }
}
