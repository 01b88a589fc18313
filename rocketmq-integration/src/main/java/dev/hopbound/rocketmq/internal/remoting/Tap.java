package dev.hopbound.rocketmq.internal.remoting;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shows what passes through one of the client's private collections, where the client calls no hook. Every call goes on
 * to the collection itself, so a tap can be set while other threads use that.
 *
 * <p>A tap is also a {@link Supplier} of its collection, by which another copy of Hopbound, such as the agent's, knows it.
 */
final class Tap implements InvocationHandler {
    private final Object collection;
    private final String method;
    private final Consumer<Object> watcher;

    private Tap(Object collection, String method, Consumer<Object> watcher) {
        this.collection = collection;
        this.method = method;
        this.watcher = watcher;
    }

    /** Shows each value that is offered to a map, before any other thread can find it there. */
    static void onPutIfAbsent(Object owner, String field, Consumer<Object> watcher) {
        set(owner, field, new Tap(Fields.get(owner, field), "putIfAbsent", watcher));
    }

    /** Shows each element that is polled from a queue. It takes the place of any earlier tap. */
    static void onPoll(Object owner, String field, Consumer<Object> watcher) {
        Object queue = Fields.get(owner, field);
        set(owner, field, new Tap(queue instanceof Supplier ? ((Supplier<?>) queue).get() : queue, "poll", watcher));
    }

    private static void set(Object owner, String field, Tap tap) {
        Class<?>[] types = {Fields.find(owner.getClass(), field).getType(), Supplier.class};
        Fields.set(owner, field, Proxy.newProxyInstance(Tap.class.getClassLoader(), types, tap));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method called, Object @Nullable [] arguments) throws Throwable {
        if (called.getDeclaringClass() == Supplier.class) {
            return collection;
        }
        boolean tapped = called.getName().equals(method);
        if (tapped && arguments != null && collection instanceof Map) {
            watcher.accept(arguments[1]);
        }
        Object result;
        try {
            result = called.invoke(collection, arguments);
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
        if (tapped && result != null && collection instanceof Queue) {
            watcher.accept(result);
        }
        return result;
    }
}
