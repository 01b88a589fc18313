package dev.hopbound.agent;

import java.util.Collection;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The hooks for one copy of RocketMQ's client, whose types only they can name. */
public interface ClientHooks {
    /**
     * Hooks a producer or consumer that is about to start.
     *
     * @param hooks where the client keeps any Hopbound hook that the application has installed
     */
    void install(Object client, Collection<?> hooks);

    /** Makes a pulled message's context current. Call the result when that is over, with the failure or with null. */
    Consumer<@Nullable Throwable> process(Object litePullConsumer, Object message);
}
