package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.internal.log.Guard;
import dev.hopbound.rocketmq.internal.core.TracingParts;
import dev.hopbound.rocketmq.internal.core.WeakKeys;
import java.util.Map;
import java.util.Set;
import java.util.logging.Logger;
import org.apache.rocketmq.client.impl.MQClientManager;
import org.apache.rocketmq.client.producer.DefaultMQProducer;

/**
 * Lets each message that {@code autoBatch} gathers keep its own caller.
 *
 * <p>The client calls no hook on the caller's thread. It only adds the message to the list of a batch, so that list is
 * exchanged for a {@link Gathered}. The way there leads from the client's table of accumulators, to which a producer adds
 * as it starts, through an accumulator's tables of open batches.
 */
final class AutoBatch {
    private static final String ACCUMULATORS = "accumulatorTable";

    /** Each producer's hook holds its value. */
    private static final Map<Object, TracingParts> HOOKED = WeakKeys.mapOfWeakValues();

    /** The accumulators that have been tapped. */
    private static final Set<Object> TAPPED = WeakKeys.set();

    private static final Guard guard = new Guard(Logger.getLogger("dev.hopbound.rocketmq"), System::nanoTime);

    private static boolean started;

    private AutoBatch() {}

    static synchronized void installOn(DefaultMQProducer producer, TracingParts parts) {
        HOOKED.put(producer, parts);
        try {
            MQClientManager manager = MQClientManager.getInstance();
            // Clients before 5.1.4 have no autoBatch.
            if (!started && Fields.has(manager, ACCUMULATORS)) {
                started = true;
                Tap.onPutIfAbsent(manager, ACCUMULATORS, AutoBatch::tap);
                ((Map<?, ?>) Fields.get(manager, ACCUMULATORS)).values().forEach(AutoBatch::tap);
            }
        } catch (Throwable e) {
            // Most producers do not use autoBatch, and must start whatever a later client has changed in it.
            guard.failed("Watching autoBatch", e);
        }
    }

    private static void tap(Object accumulator) {
        try {
            if (TAPPED.add(accumulator)) {
                Tap.onPutIfAbsent(accumulator, "syncSendBatchs", AutoBatch::opened);
                Tap.onPutIfAbsent(accumulator, "asyncSendBatchs", AutoBatch::opened);
            }
        } catch (Throwable e) {
            guard.failed("Watching autoBatch", e);
        }
    }

    private static void opened(Object batch) {
        try {
            TracingParts parts = HOOKED.get(Fields.get(batch, "defaultMQProducer"));
            if (parts != null) {
                Fields.set(batch, "messages", new Gathered(parts));
            }
        } catch (Throwable e) {
            guard.failed("Watching autoBatch", e);
        }
    }
}
