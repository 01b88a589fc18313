package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.rocketmq.internal.core.WeakKeys;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Set;
import java.util.logging.Logger;
import org.apache.rocketmq.common.ServiceState;
import org.jspecify.annotations.Nullable;

/** Which clients have Hopbound's hooks. The client has no way to ask, or to take a hook off again. */
public final class Installations {
    private static final Logger logger = Logger.getLogger("dev.hopbound.rocketmq");
    /** Each client's tracing. That may refer to the client, which could then never be collected. */
    private static final Map<Object, WeakReference<Object>> OWNERS = WeakKeys.map();

    private static final Set<Object> BEANS = WeakKeys.set();
    private static final Set<Object> IDLE = WeakKeys.set();

    private Installations() {}

    /** Makes another tracing's {@code install} warn, and not throw, on a client that has this one's hooks. */
    public static void markAsBean(Object tracing) {
        BEANS.add(tracing);
    }

    /** Lets a client that has started take the hooks. The caller knows that nothing uses it yet, which is as safe. */
    public static void markAsIdle(Object client) {
        IDLE.add(client);
    }

    /**
     * Returns whether the hooks are still to be registered.
     *
     * @param state null for a client that can take them at any time
     */
    public static synchronized boolean claim(Object client, String what, @Nullable ServiceState state, Object tracing) {
        WeakReference<Object> earlier = OWNERS.get(client);
        Object owner = earlier == null ? null : earlier.get();
        if (tracing.equals(owner)) {
            return false;
        }
        if (owner != null && BEANS.contains(owner)) {
            logger.warning("install() does nothing on this " + what + ", since it has the hooks of the RocketMqTracing"
                    + " bean. Declare your own tracing as that bean, or set hopbound.enabled=false.");
            return false;
        }
        if (earlier != null) {
            throw new IllegalStateException("Another RocketMqTracing is already installed on this " + what
                    + ". RocketMQ cannot remove a hook, and two would trace every message twice.");
        }
        if (state != null && state != ServiceState.CREATE_JUST && !IDLE.remove(client)) {
            throw new IllegalStateException("Call install() before the " + what + "'s start(). A hook that is added"
                    + " later makes RocketMQ fail the messages that are under way.");
        }
        OWNERS.put(client, new WeakReference<>(tracing));
        return true;
    }
}
