package dev.hopbound.rocketmq.broker;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.impl.MQClientManager;
import org.apache.rocketmq.client.impl.factory.MQClientInstance;

/**
 * Lifts the limits of one to five seconds that a client has no setting for. A client that gives up on a retry or a dead
 * letter, which a slow broker then stores after all, delivers the message twice. One that gives up on a pop message's
 * retry sees it again only minutes later, and one that gives up on a route fails its send. All that is right in
 * production, but the tests count deliveries.
 */
public final class Patience {
    private static final int MILLIS = 60_000;

    private Patience() {}

    /** Applies to a started client, and to all that share its instance. */
    public static synchronized void giveTo(ClientConfig client) {
        MQClientInstance instance = MQClientManager.getInstance().getOrCreateMQClientInstance(client);
        instance.getDefaultMQProducer().setSendMsgTimeout(MILLIS);
        try {
            lengthenTimeouts(instance, "lockNamesrv", "tryLock");
            lengthenTimeouts(instance.getMQClientAPIImpl(), "remotingClient", "invoke");
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void lengthenTimeouts(Object owner, String fieldName, String methodPrefix)
            throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(fieldName);
        field.setAccessible(true);
        Object real = field.get(owner);
        InvocationHandler patient = (proxy, method, arguments) -> {
            for (int i = 0; i < method.getParameterCount(); i++) {
                if (arguments[i] instanceof Long && method.getName().startsWith(methodPrefix)) {
                    arguments[i] = Math.max((Long) arguments[i], MILLIS);
                }
            }
            try {
                return method.invoke(real, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        };
        if (!Proxy.isProxyClass(real.getClass())) {
            Class<?>[] types = {field.getType()};
            field.set(owner, Proxy.newProxyInstance(Patience.class.getClassLoader(), types, patient));
        }
    }
}
