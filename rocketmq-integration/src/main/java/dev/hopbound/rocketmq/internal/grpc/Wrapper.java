package dev.hopbound.rocketmq.internal.grpc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for an object of the gRPC client. The client's interfaces gain methods from release to release, and a dynamic
 * proxy passes on those that Hopbound has never heard of.
 */
public abstract class Wrapper implements InvocationHandler {
    private static final Object[] NO_ARGUMENTS = {};

    private final Object target;

    Wrapper(Object target) {
        this.target = target;
    }

    public static boolean isWrapped(Object object) {
        return Proxy.isProxyClass(object.getClass()) && Proxy.getInvocationHandler(object) instanceof Wrapper;
    }

    /** Returns a stand-in of this type, and of the subtypes of it that the target has, such as a lite consumer's. */
    public final <T> T as(Class<T> type) {
        Set<Class<?>> types = new LinkedHashSet<>();
        types.add(type);
        for (Class<?> each = target.getClass(); each != null; each = each.getSuperclass()) {
            for (Class<?> implemented : each.getInterfaces()) {
                if (type.isAssignableFrom(implemented) && Modifier.isPublic(implemented.getModifiers())) {
                    types.add(implemented);
                }
            }
        }
        return type.cast(
                Proxy.newProxyInstance(target.getClass().getClassLoader(), types.toArray(new Class<?>[0]), this));
    }

    @Override
    public final @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        if (arguments != null && method.getDeclaringClass() == Object.class) {
            // Only equals() has an argument, and the target is not equal to its stand-in.
            return proxy == arguments[0];
        }
        Object result = call(method, arguments == null ? NO_ARGUMENTS : arguments);
        // A chained call must not step outside the wrapper.
        return result == target ? proxy : result;
    }

    /** Handles a call, which it may {@linkplain #forward forward}. */
    abstract @Nullable Object call(Method method, Object[] arguments) throws Throwable;

    final @Nullable Object forward(Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() != null ? e.getCause() : e;
        }
    }
}
