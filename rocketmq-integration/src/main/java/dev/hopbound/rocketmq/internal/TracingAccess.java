package dev.hopbound.rocketmq.internal;

import dev.hopbound.rocketmq.Mode;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the Spring Boot starter needs of the tracing of either client, and applications do not. It needs neither client. */
public abstract class TracingAccess {
    private static final Map<Class<?>, Function<Object, TracingAccess>> BY_TYPE = new ConcurrentHashMap<>();

    /** Each class of tracing calls this as it is initialized. */
    public static <T> void provide(Class<T> type, Function<T, TracingAccess> access) {
        BY_TYPE.put(type, tracing -> access.apply(type.cast(tracing)));
    }

    /** Returns null for an object that is no tracing. */
    public static @Nullable TracingAccess of(Object object) {
        Function<Object, TracingAccess> access = BY_TYPE.get(object.getClass());
        return access == null ? null : access.apply(object);
    }

    /** Returns the settings that hold at this moment, the propagator's too, as one would type them. */
    public abstract Map<String, String> settings();

    public abstract boolean isMdcEnabled();

    public abstract Mode generalMode();

    public abstract Map<String, Mode> topicModes();

    public abstract void setMode(Mode mode);

    public abstract void setMode(String topic, @Nullable Mode mode);

    /** From now on, offers each delivered message to these lists. */
    public abstract void reportTo(RecentChains chains);
}
