package dev.hopbound.broker;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Waits for a condition, and says which one when it does not come. */
public final class Wait {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private Wait() {}

    public static void until(String what, BooleanSupplier condition) throws InterruptedException {
        until(what, PATIENCE, condition);
    }

    /** Waits as long as the count rises. Hundreds of steps in a row can take minutes on a busy machine. */
    public static void untilCount(long wanted, String things, LongSupplier count) throws InterruptedException {
        for (long now = count.getAsLong(); now < wanted; now = count.getAsLong()) {
            long before = now;
            until(wanted + " " + things + ", of which there are " + before, () -> count.getAsLong() > before);
        }
    }

    public static void until(String what, Duration patience, BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("Waited " + patience.getSeconds() + " s in vain for " + what);
            }
            TimeUnit.MILLISECONDS.sleep(10);
        }
    }
}
