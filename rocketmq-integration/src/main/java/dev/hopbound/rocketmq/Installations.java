package dev.hopbound.rocketmq;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;
import org.apache.rocketmq.common.ServiceState;

/** Which clients have Hopbound's hooks. The client has no way to ask, or to take a hook off again. */
final class Installations {
    private static final Map<Object, Object> OWNERS =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build().asMap();

    private Installations() {}

    /**
     * Returns whether the hooks are still to be registered.
     *
     * @param owner stands for the tracing; it must not refer to the client, which could then never be collected
     */
    static synchronized boolean claim(Object client, String what, ServiceState state, Object owner) {
        Object earlier = OWNERS.get(client);
        if (owner.equals(earlier)) {
            return false;
        }
        if (earlier != null) {
            throw new IllegalStateException("Another RocketMqTracing is already installed on this " + what
                    + ". RocketMQ cannot remove a hook, and two would trace every message twice.");
        }
        if (state != ServiceState.CREATE_JUST) {
            throw new IllegalStateException("Call install() before the " + what + "'s start(). RocketMQ's list of hooks"
                    + " is not thread-safe, so adding one later can fail a message that is under way.");
        }
        OWNERS.put(client, owner);
        return true;
    }
}
