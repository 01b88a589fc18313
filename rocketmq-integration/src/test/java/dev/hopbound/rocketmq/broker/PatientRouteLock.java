package dev.hopbound.rocketmq.broker;

import java.lang.reflect.Field;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.impl.MQClientManager;
import org.apache.rocketmq.client.impl.factory.MQClientInstance;

/**
 * Clients that share an instance look up their routes in turn. One that does not get its turn in three seconds guesses a
 * route, or fails its send with "No route info". On a busy machine the other tests can take that long, and RocketMQ has no
 * setting for it.
 */
final class PatientRouteLock extends ReentrantLock {
    private static final long serialVersionUID = 1;

    private PatientRouteLock() {}

    /** To be called before the first client of the instance starts. */
    static void installFor(ClientConfig client) throws ReflectiveOperationException {
        Field lock = MQClientInstance.class.getDeclaredField("lockNamesrv");
        lock.setAccessible(true);
        lock.set(MQClientManager.getInstance().getOrCreateMQClientInstance(client), new PatientRouteLock());
    }

    @Override
    public boolean tryLock(long timeout, TimeUnit unit) throws InterruptedException {
        return super.tryLock(1, TimeUnit.MINUTES);
    }
}
