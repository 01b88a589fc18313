package dev.hopbound.spring.internal;

import dev.hopbound.internal.Settings;
import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.internal.TracingAccess;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The mode of topics that have none of their own. It also governs what the starter does outside RocketMQ. */
final class GeneralMode {
    private final Supplier<@Nullable TracingAccess> hooks;
    private Mode configured = Mode.ENFORCE;

    /** Goes by the setting until the hooks exist. */
    GeneralMode(SpringSettings settings, Supplier<@Nullable TracingAccess> hooks) {
        this.hooks = hooks;
        new Settings(settings).readEnum(SpringSettings.MODE, Mode.class, mode -> configured = mode);
    }

    boolean enforces() {
        TracingAccess tracing = hooks.get();
        return (tracing != null ? tracing.generalMode() : configured) == Mode.ENFORCE;
    }
}
