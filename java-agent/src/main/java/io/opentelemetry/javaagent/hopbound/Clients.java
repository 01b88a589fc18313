package io.opentelemetry.javaagent.hopbound;

import static dev.hopbound.agent.AgentLog.log;
import static java.util.Objects.requireNonNull;

import dev.hopbound.agent.HookLoader;
import dev.hopbound.agent.HookSlot;
import dev.hopbound.internal.log.Guard;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.logging.Level;
import org.jspecify.annotations.Nullable;

/**
 * What the advice calls. No failure here reaches the application, and none goes unlogged. It is in the agent's package
 * because advice can reach no other class of an extension.
 */
public final class Clients {
    private Clients() {}

    /**
     * Hooks a producer or consumer that is about to start.
     *
     * @param type a class of the client's own jar, which the client's class need not be
     * @param hooks where the client keeps its hooks
     */
    public static void starts(Class<?> type, Object client, Collection<?> hooks) {
        try {
            HookLoader.installerFor(type).install(client, hooks);
        } catch (Throwable e) {
            Guard.passIfFatal(e);
            log.log(Level.SEVERE, "A RocketMQ client starts without Hopbound's hooks: " + e.getMessage(), e);
        }
    }

    /** Makes way for a Hopbound hook that the application adds to a running client. */
    public static void hookAdded(List<?> hooks) {
        try {
            HookSlot.handOverToNewest(hooks);
        } catch (Throwable e) {
            log.failed("Making way for the application's hook", e);
        }
    }

    /**
     * Makes a message's context current for the handler of a polled Spring Cloud Stream source.
     *
     * @return what {@link #handlerEnds} takes. Null for another binder's message, and where the starter does this
     */
    public static @Nullable Object handlerStarts(Object handler, Object message) {
        try {
            Map<?, ?> headers = (Map<?, ?>) invoke(message, "org.springframework.messaging.Message", "getHeaders");
            // RocketMQ's binder leaves the pulled message in the callback that acknowledges it.
            Object callback = headers.get("acknowledgmentCallback");
            if (callback == null
                    || !callback.getClass().getSimpleName().equals("RocketMQAckCallback")
                    || handler.getClass().getName().startsWith("dev.hopbound.")) {
                return null;
            }
            Object pulled = field(callback, "messageExt");
            return HookLoader.installerFor(pulled.getClass()).process(field(callback, "consumer"), pulled);
        } catch (Throwable e) {
            log.failed("Tracing a polled message", e);
            return null;
        }
    }

    @SuppressWarnings("unchecked")
    public static void handlerEnds(@Nullable Object started, @Nullable Throwable failure) {
        if (started != null) {
            ((Consumer<@Nullable Throwable>) started).accept(failure);
        }
    }

    /** Says that the extension cannot hook it. */
    public static void grpcClientStarts() {
        log.warnOnceAMinute("The agent extension does not hook RocketMQ's gRPC client. Unless the application wraps it"
                + " with Hopbound, only the propagator bounds its messages. If it does, set"
                + " otel.instrumentation.rocketmq-client-5.0.enabled=false, or each message gets two sets of spans");
    }

    private static Object invoke(Object target, String type, String getter) throws ReflectiveOperationException {
        return requireNonNull(Class.forName(type, false, target.getClass().getClassLoader())
                .getMethod(getter)
                .invoke(target));
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return requireNonNull(field.get(owner));
    }
}
