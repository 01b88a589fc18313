package dev.hopbound.rocketmq.internal.remoting;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** The client's private fields, for what its API has no way to. */
final class Fields {
    private Fields() {}

    /** @throws LinkageError if this version of the client has no such field */
    static Object get(Object owner, String name) {
        try {
            return requireNonNull(find(owner.getClass(), name).get(owner));
        } catch (IllegalAccessException e) {
            throw misfit(name, e);
        }
    }

    static void set(Object owner, String name, Object value) {
        try {
            find(owner.getClass(), name).set(owner, value);
        } catch (IllegalAccessException e) {
            throw misfit(name, e);
        }
    }

    static boolean has(Object owner, String name) {
        return lookUp(owner.getClass(), name) != null;
    }

    static Field find(Class<?> owner, String name) {
        Field field = lookUp(owner, name);
        if (field == null) {
            throw misfit(name, null);
        }
        field.setAccessible(true);
        return field;
    }

    /** Returns the topmost, since a subclass of the application's may use the name too. */
    private static @Nullable Field lookUp(Class<?> owner, String name) {
        Field found = null;
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                found = field.getName().equals(name) ? field : found;
            }
        }
        return found;
    }

    private static LinkageError misfit(String name, @Nullable Throwable cause) {
        return new LinkageError("The hooks cannot reach " + name + " in this RocketMQ client", cause);
    }
}
