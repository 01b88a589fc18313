package io.opentelemetry.javaagent.hopbound;

import static dev.hopbound.agent.AgentLog.log;

import dev.hopbound.agent.HookLoader;
import dev.hopbound.agent.HookSlot;
import dev.hopbound.agent.PolledHandlers;
import dev.hopbound.internal.log.Guard;
import java.util.Collection;
import java.util.List;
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
     * @return what {@link #handlerEnds} takes
     */
    public static @Nullable Object handlerStarts(Object handler, Object message) {
        try {
            return PolledHandlers.process(handler, message);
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
}
