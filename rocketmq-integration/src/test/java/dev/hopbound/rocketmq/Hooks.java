package dev.hopbound.rocketmq;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.rocketmq.client.hook.ConsumeMessageContext;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.impl.CommunicationMode;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;

/** Calls the hooks as the client does, for what needs no broker. The tests that do are in the broker package. */
final class Hooks {
    static final String TOPIC = "alerts";
    static final String GROUP = "alert-service";
    static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
    static final String SPAN = "00f067aa0ba902b7";
    static final String TRACEPARENT = "00-" + TRACE + "-" + SPAN + "-01";

    final RocketMqTracing tracing;

    Hooks(RocketMqTracing tracing) {
        this.tracing = tracing;
    }

    static Map<String, String> properties(String... keysAndValues) {
        Map<String, String> properties = new HashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            properties.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return properties;
    }

    static Message message(Map<String, String> properties) {
        return fill(new Message(), properties);
    }

    static MessageExt delivered(Map<String, String> properties) {
        return fill(new MessageExt(), properties);
    }

    static String repeat(String text, int times) {
        return String.join("", Collections.nCopies(times, text));
    }

    static String path(int levels) {
        return "1" + repeat(".1", levels - 1);
    }

    static SendResult result(SendStatus status) {
        return new SendResult(status, "id", "offset", new MessageQueue(TOPIC, "broker", 0), 0);
    }

    SendMessageContext beginSend(Message message, CommunicationMode mode) {
        SendMessageContext context = new SendMessageContext();
        context.setProducerGroup(GROUP);
        context.setCommunicationMode(mode);
        context.setMessage(message);
        tracing.sendHook().sendMessageBefore(context);
        return context;
    }

    /** Returns the properties as the client would put them on the wire. */
    Map<String, String> send(Message message) {
        SendMessageContext context = beginSend(message, CommunicationMode.SYNC);
        String encoded = MessageDecoder.messageProperties2String(message.getProperties());
        context.setSendResult(result(SendStatus.SEND_OK));
        tracing.sendHook().sendMessageAfter(context);
        return MessageDecoder.string2messageProperties(encoded);
    }

    /** @param listener returns whether it succeeded */
    void consume(BooleanSupplier listener, MessageExt... messages) {
        ConsumeMessageContext context = new ConsumeMessageContext();
        context.setConsumerGroup(GROUP);
        context.setMsgList(Arrays.asList(messages));
        context.setProps(new HashMap<>());
        tracing.consumeHook().consumeMessageBefore(context);
        try {
            context.setSuccess(listener.getAsBoolean());
            context.setStatus(context.isSuccess() ? "CONSUME_SUCCESS" : "RECONSUME_LATER");
        } catch (RuntimeException e) {
            context.getProps().put("ConsumeContextType", "EXCEPTION");
        } finally {
            tracing.consumeHook().consumeMessageAfter(context);
        }
    }

    /** Consumes a message and sends what the application makes of it. */
    Map<String, String> resend(Map<String, String> properties, Function<MessageExt, Message> application) {
        MessageExt consumed = delivered(properties);
        List<Map<String, String>> sent = new ArrayList<>();
        consume(() -> sent.add(send(application.apply(consumed))), consumed);
        return sent.get(0);
    }

    private static <M extends Message> M fill(M message, Map<String, String> properties) {
        message.setTopic(TOPIC);
        message.setBody(new byte[1]);
        MessageAccessor.setProperties(message, new HashMap<>(properties));
        return message;
    }
}
