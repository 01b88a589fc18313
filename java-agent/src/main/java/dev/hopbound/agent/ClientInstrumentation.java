package dev.hopbound.agent;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.takesNoArguments;

import io.opentelemetry.javaagent.extension.instrumentation.TypeInstrumentation;
import io.opentelemetry.javaagent.extension.instrumentation.TypeTransformer;
import io.opentelemetry.javaagent.hopbound.Clients;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.matcher.ElementMatcher;
import org.jspecify.annotations.Nullable;

/**
 * Advice for one method of a client. It goes on the {@code Impl} classes, which start after the agent, a wrapper or a
 * subclass has added its hooks. The client's inner producer starts by another method, and stays as it is.
 */
final class ClientInstrumentation implements TypeInstrumentation {
    private final String[] types;
    private final ElementMatcher<MethodDescription> method;
    private final Class<?> advice;

    private ClientInstrumentation(String[] types, ElementMatcher<MethodDescription> method, Class<?> advice) {
        this.types = types;
        this.method = method;
        this.advice = advice;
    }

    static List<TypeInstrumentation> all() {
        String[] producer = ClientPackage.namesOf("client.impl.producer.DefaultMQProducerImpl");
        String[] consumer = ClientPackage.namesOf("client.impl.consumer.DefaultMQPushConsumerImpl");
        String[] pull = ClientPackage.namesOf("client.impl.consumer.DefaultMQPullConsumerImpl");
        String[] litePull = ClientPackage.namesOf("client.impl.consumer.DefaultLitePullConsumerImpl");
        String[] grpc = ClientPackage.namesOf("client.java.impl.ClientImpl");
        String[] polledSource = {"org.springframework.cloud.stream.binder.DefaultPollableMessageSource"};
        ElementMatcher<MethodDescription> start = named("start").and(takesNoArguments());
        return Arrays.asList(
                new ClientInstrumentation(producer, start, ProducerStart.class),
                new ClientInstrumentation(producer, named("registerSendMessageHook"), SendHookAdded.class),
                new ClientInstrumentation(consumer, start, ConsumerStart.class),
                new ClientInstrumentation(consumer, named("registerConsumeMessageHook"), ConsumeHookAdded.class),
                new ClientInstrumentation(pull, start, PullConsumerStart.class),
                new ClientInstrumentation(litePull, start, LitePullConsumerStart.class),
                new ClientInstrumentation(polledSource, named("doHandleMessage"), PolledHandler.class),
                new ClientInstrumentation(grpc, named("startUp"), GrpcClientStart.class));
    }

    @Override
    public ElementMatcher<TypeDescription> typeMatcher() {
        return namedOneOf(types);
    }

    @Override
    public void transform(TypeTransformer transformer) {
        transformer.applyAdviceToMethod(method, advice.getName());
    }

    public static final class ProducerStart {
        private ProducerStart() {}

        @Advice.OnMethodEnter(suppress = Throwable.class, inline = false)
        public static void onEnter(
                @Advice.Origin Class<?> type,
                @Advice.FieldValue("defaultMQProducer") Object producer,
                @Advice.FieldValue("sendMessageHookList") List<?> hooks) {
            Clients.starts(type, producer, hooks);
        }
    }

    public static final class ConsumerStart {
        private ConsumerStart() {}

        @Advice.OnMethodEnter(suppress = Throwable.class, inline = false)
        public static void onEnter(
                @Advice.Origin Class<?> type,
                @Advice.FieldValue("defaultMQPushConsumer") Object consumer,
                @Advice.FieldValue("consumeMessageHookList") List<?> hooks) {
            Clients.starts(type, consumer, hooks);
        }
    }

    public static final class SendHookAdded {
        private SendHookAdded() {}

        @Advice.OnMethodExit(suppress = Throwable.class, inline = false)
        public static void onExit(@Advice.FieldValue("sendMessageHookList") List<?> hooks) {
            Clients.hookAdded(hooks);
        }
    }

    public static final class ConsumeHookAdded {
        private ConsumeHookAdded() {}

        @Advice.OnMethodExit(suppress = Throwable.class, inline = false)
        public static void onExit(@Advice.FieldValue("consumeMessageHookList") List<?> hooks) {
            Clients.hookAdded(hooks);
        }
    }

    public static final class PullConsumerStart {
        private PullConsumerStart() {}

        @Advice.OnMethodEnter(suppress = Throwable.class, inline = false)
        public static void onEnter(
                @Advice.Origin Class<?> type,
                @Advice.FieldValue("defaultMQPullConsumer") Object consumer,
                @Advice.FieldValue("filterMessageHookList") List<?> hooks) {
            Clients.starts(type, consumer, hooks);
        }
    }

    public static final class LitePullConsumerStart {
        private LitePullConsumerStart() {}

        @Advice.OnMethodEnter(suppress = Throwable.class, inline = false)
        public static void onEnter(
                @Advice.Origin Class<?> type,
                @Advice.FieldValue("defaultLitePullConsumer") Object consumer,
                @Advice.FieldValue("consumeRequestCache") Collection<?> cache) {
            Clients.starts(type, consumer, cache);
        }
    }

    public static final class PolledHandler {
        private PolledHandler() {}

        @Advice.OnMethodEnter(suppress = Throwable.class, inline = false)
        public static @Nullable Object onEnter(@Advice.Argument(0) Object handler, @Advice.Argument(1) Object message) {
            return Clients.handlerStarts(handler, message);
        }

        @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class, inline = false)
        public static void onExit(@Advice.Enter @Nullable Object started, @Advice.Thrown @Nullable Throwable failure) {
            Clients.handlerEnds(started, failure);
        }
    }

    public static final class GrpcClientStart {
        private GrpcClientStart() {}

        @Advice.OnMethodEnter(suppress = Throwable.class, inline = false)
        public static void onEnter() {
            Clients.grpcClientStarts();
        }
    }
}
