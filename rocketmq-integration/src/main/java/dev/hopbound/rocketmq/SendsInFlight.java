package dev.hopbound.rocketmq;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.jspecify.annotations.Nullable;

/**
 * Sends that wait for their after-hook, so that a span ends even if the client never calls it. The context's own slot
 * for such state is shared by all hooks, and RocketMQ's message trace uses it.
 */
final class SendsInFlight {
    static final Duration PATIENCE = Duration.ofMinutes(2);
    /** Over the client's own limit of 65,535 async sends. */
    static final int MAX_SIZE = 100_000;

    private static final ScheduledThreadPoolExecutor SWEEPER = sweeper();

    private final Cache<SendMessageContext, Send> table;
    private final AtomicBoolean sweepDue = new AtomicBoolean();

    SendsInFlight(Ticker clock) {
        table = Caffeine.newBuilder()
                .expireAfterWrite(PATIENCE)
                .maximumSize(MAX_SIZE)
                .ticker(clock)
                .executor(Runnable::run)
                .<SendMessageContext, Send>removalListener((context, send, cause) -> {
                    if (send != null && cause.wasEvicted()) {
                        send.abandon();
                    }
                })
                .build();
    }

    void add(Send send) {
        table.put(send.context, send);
        scheduleSweep();
    }

    @Nullable
    Send find(SendMessageContext context) {
        return table.getIfPresent(context);
    }

    void remove(Send send) {
        table.invalidate(send.context);
    }

    /** Caffeine expires entries only while it is in use, and a producer may fall silent. */
    private void scheduleSweep() {
        if (!sweepDue.get() && sweepDue.compareAndSet(false, true)) {
            Future<?> unused = SWEEPER.schedule(this::sweep, 1, TimeUnit.SECONDS);
        }
    }

    private void sweep() {
        sweepDue.set(false);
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
}
