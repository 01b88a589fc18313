package dev.hopbound.benchmarks;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.instrumentation.rocketmqclient.v4_8.RocketMqTelemetry;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.rocketmq.client.hook.ConsumeMessageContext;
import org.apache.rocketmq.client.hook.ConsumeMessageHook;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.impl.CommunicationMode;
import org.apache.rocketmq.client.impl.producer.DefaultMQProducerImpl;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;

/** The before- and after-hook of one sync send and of one delivery. {@code none} is the cost of the set-up alone. */
@State(Scope.Benchmark)
public class HookBenchmark {
    private static final String TOPIC = "alert_delay_topic";
    private static final String ID = "7F00000100012B1C55A04D11C3E90042";
    private static final byte[] BODY = new byte[64];
    private static final MessageQueue QUEUE = new MessageQueue(TOPIC, "broker-a", 2);
    private static final SendResult SENT = new SendResult(SendStatus.SEND_OK, ID, ID, QUEUE, 1);

    @Param({"hopbound", "opentelemetry", "floor", "none"})
    public String hooks = "";

    @Param({"true", "false"})
    public boolean sampled;

    private final DefaultMQProducer producer = new DefaultMQProducer("alerts");

    @SuppressWarnings("deprecation") // There is no other way to the hooks.
    private final DefaultMQProducerImpl client = producer.getDefaultMQProducerImpl();

    private @Nullable ConsumeMessageHook consumeHook;

    @Setup
    public void makeHooks() {
        Sampler sampler = Sampler.parentBased(sampled ? Sampler.alwaysOn() : Sampler.alwaysOff());
        if (hooks.equals("hopbound")) {
            RocketMqTracing tracing = RocketMqTracing.create(Inputs.hopboundSdk(sampler));
            tracing.install(producer);
            consumeHook = tracing.consumeHook();
        } else if (hooks.equals("opentelemetry")) {
            RocketMqTelemetry telemetry = RocketMqTelemetry.create(OpenTelemetrySdk.builder()
                    .setTracerProvider(
                            Inputs.tracerProvider().setSampler(sampler).build())
                    .setPropagators(ContextPropagators.create(W3CTraceContextPropagator.getInstance()))
                    .build());
            client.registerSendMessageHook(telemetry.newTracingSendMessageHook());
            consumeHook = telemetry.newTracingConsumeMessageHook();
        } else if (hooks.equals("floor")) {
            client.registerSendMessageHook(new LeastSendHook(
                    Inputs.tracerProvider().setSampler(sampler).build().get("floor")));
        }
    }

    /** What one thread sends and receives. */
    @State(Scope.Thread)
    @SuppressWarnings("NullAway.Init") // JMH calls the set-up first.
    public static class Work {
        private Ring<List<MessageExt>> deliveries;
        private Ring<Context> callers;
        private final Ring<String> ids = new Ring<>(Inputs::messageId);

        @Setup
        public void make(HookBenchmark benchmark) {
            TextMapPropagator propagator = benchmark.hooks.equals("opentelemetry")
                    ? W3CTraceContextPropagator.getInstance()
                    : HopboundPropagator.create();
            Tracer tracer = Inputs.tracerProvider().build().get("caller");
            deliveries = new Ring<>(random -> List.of(delivered(random, benchmark.sampled)));
            // A resend runs under the consumer's span. Only Hopbound would have given the chain a tracestate.
            callers = new Ring<>(random -> {
                Map<String, String> properties = Inputs.w3c(random, 0, benchmark.sampled);
                properties
                        .keySet()
                        .removeIf(key -> key.equals("tracestate") && benchmark.hooks.equals("opentelemetry"));
                Context sender = Inputs.extract(propagator, properties);
                return sender.with(
                        tracer.spanBuilder("process").setParent(sender).startSpan());
            });
        }

        private static MessageExt delivered(Random random, boolean sampled) {
            MessageExt message = new MessageExt();
            message.setTopic(TOPIC);
            message.setBody(BODY);
            message.setMsgId(Inputs.messageId(random));
            Map<String, String> properties = Inputs.w3c(random, 0, sampled);
            properties.put("UNIQ_KEY", message.getMsgId());
            properties.put("MAX_OFFSET", Integer.toString(random.nextInt(9_000_000)));
            properties.putAll(Map.of("TAGS", "remind", "MIN_OFFSET", "0", "CLUSTER", "DefaultCluster"));
            properties.putAll(Map.of("MSG_REGION", "DefaultRegion", "TRACE_ON", "true"));
            MessageAccessor.setProperties(message, Inputs.decoded(properties));
            return message;
        }
    }

    @Benchmark
    public Object send(Work work) {
        Message message = new Message(TOPIC, "remind", BODY);
        MessageAccessor.putProperty(message, "UNIQ_KEY", work.ids.next());
        SendMessageContext context = new SendMessageContext();
        context.setProducer(client);
        context.setProducerGroup("alerts");
        context.setBrokerAddr("127.0.0.1:10911");
        context.setCommunicationMode(CommunicationMode.SYNC);
        context.setMessage(message);
        context.setMq(QUEUE);
        try (io.opentelemetry.context.Scope listener = work.callers.next().makeCurrent()) {
            client.executeSendMessageHookBefore(context);
            // A part of the edit's cost comes when the client reads it.
            context.setBornHost(MessageDecoder.messageProperties2String(message.getProperties()));
            context.setSendResult(SENT);
            client.executeSendMessageHookAfter(context);
        }
        return context;
    }

    @Benchmark
    @Threads(2)
    public Object sendTwoThreads(Work work) {
        return send(work);
    }

    @Benchmark
    public Object consume(Work work) {
        ConsumeMessageContext context = new ConsumeMessageContext();
        context.setConsumerGroup("alerts");
        context.setMsgList(work.deliveries.next());
        context.setMq(QUEUE);
        if (consumeHook != null) {
            consumeHook.consumeMessageBefore(context);
            context.setSuccess(true);
            consumeHook.consumeMessageAfter(context);
        }
        return context;
    }
}
