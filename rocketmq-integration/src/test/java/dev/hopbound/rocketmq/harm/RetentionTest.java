package dev.hopbound.rocketmq.harm;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.broker.Wait;
import dev.hopbound.rocketmq.RocketMqTracing;
import dev.hopbound.sdk.HopboundSdk;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;

/** What an application keeps of a message, or of a thread, holds on to no more than it would without Hopbound. */
class RetentionTest {
    private final RocketMqTracing tracing = RocketMqTracing.create(sdk());

    @Test
    void aCompactedMessageLetsGoOfItsPath() throws Exception {
        MessageExt kept = Client.delivery("rpcId", Client.path(16_500));
        WeakReference<String> path = new WeakReference<>(kept.getProperty("rpcId"));

        Client.consume(tracing, () -> Client.send(tracing, kept), kept);

        awaitCollection(path);
        assertThat(kept.getProperty("rpcId")).startsWith("1.0.");
    }

    @Test
    void aPreparedMessageLetsGoOfItsPath() throws Exception {
        Message kept = Client.message("rpcId", Client.path(16_500));
        WeakReference<String> path = new WeakReference<>(kept.getProperty("rpcId"));
        Client.send(tracing, tracing.prepare(kept));

        awaitCollection(path);
        assertThat(kept.getProperty("rpcId")).startsWith("1.0.");
    }

    @Test
    void aSendWhoseAfterHookNeverComesLetsGoOfItsMessage() throws Exception {
        SendMessageContext context = new SendMessageContext();
        context.setMessage(Client.message());
        WeakReference<Message> message = new WeakReference<>(context.getMessage());
        tracing.sendHook().sendMessageBefore(context);
        context = null;

        awaitCollection(message);
    }

    @Test
    void thePropertiesOfASentMessageLetGoOfItsBody() throws Exception {
        Message message = Client.message();
        message.setBody(new byte[1 << 20]);
        WeakReference<byte[]> body = new WeakReference<>(message.getBody());

        Client.send(tracing, message);
        Map<String, String> kept = message.getProperties();
        message = null;

        awaitCollection(body);
        assertThat(kept).doesNotContainKey("traceparent");
    }

    @Test
    void aPooledThreadLetsGoOfAnUndeployedApplication() throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        try {
            awaitCollection(deployAndRun(pool));
        } finally {
            pool.shutdown();
        }
    }

    private static WeakReference<ClassLoader> deployAndRun(ExecutorService pool) throws Exception {
        ClassLoader loader = new ApplicationLoader();
        Callable<?> application = (Callable<?>)
                loader.loadClass(Application.class.getName()).getConstructor().newInstance();
        assertThat(pool.submit(application).get()).as("what loaded the hooks").isSameAs(loader);
        return new WeakReference<>(loader);
    }

    private static OpenTelemetry sdk() {
        return HopboundSdk.builder(SdkTracerProvider.builder(), Sampler.alwaysOn(), HopboundPropagator.create())
                .build();
    }

    /** The hooks' sweeper thread ends a moment after the last send, so one collection may be too early. */
    private static void awaitCollection(WeakReference<?> reference) throws InterruptedException {
        Wait.until("the collector to take it", () -> {
            System.gc();
            return reference.get() == null;
        });
    }

    public static final class Application implements Callable<ClassLoader> {
        private static final RocketMqTracing TRACING = RocketMqTracing.create(sdk());

        @Override
        public ClassLoader call() {
            MessageExt delivery = Client.delivery("rpcId", Client.path(100));
            Client.consume(TRACING, () -> Client.send(TRACING, Client.copyOf(delivery)), delivery);
            Client.send(TRACING, Client.message());
            return TRACING.getClass().getClassLoader();
        }
    }

    /** Has its own Hopbound and Caffeine, as a web application does, and shares the rest with its container. */
    private static final class ApplicationLoader extends URLClassLoader {
        ApplicationLoader() {
            super(
                    Stream.of(Application.class, RocketMqTracing.class, HopboundPropagator.class, Caffeine.class)
                            .map(type ->
                                    type.getProtectionDomain().getCodeSource().getLocation())
                            .toArray(URL[]::new),
                    RetentionTest.class.getClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (findResource(name.replace('.', '/') + ".class") == null) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }
}
