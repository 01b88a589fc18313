package dev.hopbound.agent;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the pulled message behind the one that a polled Spring Cloud Stream source gives its handler. */
public final class PolledHandlers {
    private PolledHandlers() {}

    /** Returns what {@link ClientHooks#process} does. Null for another binder's message, and where the starter does this. */
    public static @Nullable Consumer<@Nullable Throwable> process(Object handler, Object message)
            throws ReflectiveOperationException {
        Class<?> type = Class.forName(
                "org.springframework.messaging.Message",
                false,
                message.getClass().getClassLoader());
        Map<?, ?> headers =
                (Map<?, ?>) requireNonNull(type.getMethod("getHeaders").invoke(message));
        // RocketMQ's binder leaves the pulled message in the callback that acknowledges it.
        Object callback = headers.get("acknowledgmentCallback");
        if (callback == null
                || !callback.getClass().getSimpleName().equals("RocketMQAckCallback")
                || handler.getClass().getName().startsWith("dev.hopbound.")) {
            return null;
        }
        Object pulled = field(callback, "messageExt");
        return HookLoader.installerFor(pulled.getClass()).process(field(callback, "consumer"), pulled);
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return requireNonNull(field.get(owner));
    }
}
