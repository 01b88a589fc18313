package dev.hopbound.benchmarks;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.instrumentation.rocketmqclient.v4_8.RocketMqTelemetry;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.hook.ConsumeMessageContext;
import org.apache.rocketmq.client.hook.ConsumeMessageHook;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.hook.SendMessageHook;
import org.apache.rocketmq.client.impl.CommunicationMode;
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

    @Param({"hopbound", "opentelemetry", "none"})
    public String hooks = "";

    @Param({"true", "false"})
    public boolean sampled;

    private @Nullable SendMessageHook sendHook;
    private @Nullable ConsumeMessageHook consumeHook;
    private List<MessageExt> delivered = List.of();
    private Context caller = Context.root();

    @Setup
    public void makeHooks() {
        Sampler sampler = Sampler.parentBased(sampled ? Sampler.alwaysOn() : Sampler.alwaysOff());
        if (hooks.equals("hopbound")) {
            RocketMqTracing tracing = RocketMqTracing.create(Inputs.hopboundSdk(sampler));
            sendHook = tracing.sendHook();
            consumeHook = tracing.consumeHook();
        } else if (hooks.equals("opentelemetry")) {
            RocketMqTelemetry telemetry = RocketMqTelemetry.create(OpenTelemetrySdk.builder()
                    .setTracerProvider(
                            Inputs.tracerProvider().setSampler(sampler).build())
                    .setPropagators(ContextPropagators.create(W3CTraceContextPropagator.getInstance()))
                    .build());
            sendHook = telemetry.newTracingSendMessageHook();
            consumeHook = telemetry.newTracingConsumeMessageHook();
        }
        MessageExt message = new MessageExt();
        message.setTopic(TOPIC);
        message.setBody(BODY);
        message.setMsgId(ID);
        Map<String, String> properties = Inputs.w3c(2, sampled);
        properties.putAll(Map.of(
                "UNIQ_KEY",
                ID,
                "TAGS",
                "remind",
                "MIN_OFFSET",
                "0",
                "MAX_OFFSET",
                "4188311",
                "CLUSTER",
                "DefaultCluster"));
        MessageAccessor.setProperties(message, properties);
        delivered = List.of(message);
        // A resend runs under the consumer's span, which has the trace state that its own propagator would have read.
        Context sender = Inputs.extract(
                hooks.equals("hopbound") ? HopboundPropagator.create() : W3CTraceContextPropagator.getInstance(),
                Map.of("traceparent", properties.getOrDefault("traceparent", "")));
        caller = sender.with(Inputs.tracerProvider()
                .build()
                .get("caller")
                .spanBuilder("process")
                .setParent(sender)
                .startSpan());
    }

    @Benchmark
    public Object send() {
        Message message = new Message(TOPIC, "remind", BODY);
        MessageAccessor.putProperty(message, "UNIQ_KEY", ID);
        SendMessageContext context = new SendMessageContext();
        context.setProducerGroup("alerts");
        context.setCommunicationMode(CommunicationMode.SYNC);
        context.setMessage(message);
        context.setMq(QUEUE);
        try (io.opentelemetry.context.Scope listener = caller.makeCurrent()) {
            if (sendHook != null) {
                sendHook.sendMessageBefore(context);
            }
            // A part of the edit's cost comes when the client reads it.
            context.setBornHost(MessageDecoder.messageProperties2String(message.getProperties()));
            if (sendHook != null) {
                context.setSendResult(SENT);
                sendHook.sendMessageAfter(context);
            }
        }
        return context;
    }

    @Benchmark
    @Threads(2)
    public Object sendTwoThreads() {
        return send();
    }

    @Benchmark
    public Object consume() {
        ConsumeMessageContext context = new ConsumeMessageContext();
        context.setConsumerGroup("alerts");
        context.setMsgList(delivered);
        context.setMq(QUEUE);
        if (consumeHook != null) {
            consumeHook.consumeMessageBefore(context);
            context.setSuccess(true);
            consumeHook.consumeMessageAfter(context);
        }
        return context;
    }
}
