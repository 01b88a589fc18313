package dev.hopbound.rocketmq.internal.remoting;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;
import java.util.logging.Logger;
import org.apache.rocketmq.common.ServiceState;

/** Which clients have Hopbound's hooks. The client has no way to ask, or to take a hook off again. */
public final class Installations {
    private static final Logger logger = Logger.getLogger("dev.hopbound.rocketmq");
    private static final Map<Object, Owner> OWNERS = Caffeine.newBuilder()
            .weakKeys()
            .executor(Runnable::run)
            .<Object, Owner>build()
            .asMap();

    private Installations() {}

    /** Returns whether the hooks are still to be registered. */
    public static synchronized boolean claim(Object client, String what, ServiceState state, Owner owner) {
        Owner earlier = OWNERS.get(client);
        if (owner.equals(earlier)) {
            return false;
        }
        if (earlier != null && earlier.isStarters) {
            logger.warning("install() does nothing on this " + what + ", since it has the hooks of the RocketMqTracing"
                    + " bean. Declare your own tracing as that bean, or set hopbound.enabled=false.");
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

    /** Stands for a tracing. That may refer to a client, which could then never be collected. */
    public static final class Owner {
        /** Whether the Spring Boot starter installs it. An application that installs its own must still start. */
        public volatile boolean isStarters;
    }
}
