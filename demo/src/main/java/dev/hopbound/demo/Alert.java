package dev.hopbound.demo;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageExt;

/** The message of the incident, and the two ways in which the service sends it round again. */
final class Alert {
    static final String TOPIC = "alert_delay_topic";
    static final String TRACE_ID = "7c1d52e09ab34f6688d0c4a1f2e3b597";

    private static final List<String> OWN_PROPERTIES = List.of("clientAppId", "TAGS", "KEYS");
    private static final List<String> TRACER_PROPERTIES =
            List.of("uber-trace-id", "uberctx-us_app", "uberctx-us", "reqId");

    private Alert() {}

    /** Returns the alert as it looks after this many rounds. */
    static Message after(int hops) {
        Message message = new Message(TOPIC, "remind", "7710034455120098", body(hops));
        message.putUserProperty("clientAppId", "AlertService");
        message.putUserProperty("uber-trace-id", TRACE_ID + "%3A19f4c2aa07d3e6b1%3A4be0917cd25a38f0%3A0");
        message.putUserProperty("uberctx-us_app", "AlertService");
        message.putUserProperty("uberctx-us", "asyncSend%3A" + TOPIC);
        message.putUserProperty("reqId", "b81e44f0c7a2469d9a35d17e60fc2b13");
        message.putUserProperty("rpcId", "1" + ".1".repeat(hops - 1));
        message.setDelayTimeLevel(1);
        return message;
    }

    /** The service's own part: a new message with its own properties, delayed. */
    static Message next(MessageExt consumed) {
        Message message = new Message(TOPIC, body(hopOf(consumed) + 1));
        copy(OWN_PROPERTIES, consumed, message);
        message.setDelayTimeLevel(1);
        return message;
    }

    /** The hierarchical tracer's part: its fields again, and one more level. */
    static Message withLegacyTracing(Message message, MessageExt consumed) {
        copy(TRACER_PROPERTIES, consumed, message);
        message.putUserProperty("rpcId", consumed.getProperty("rpcId") + ".1");
        return message;
    }

    static int hopOf(Message message) {
        return ByteBuffer.wrap(message.getBody()).getInt();
    }

    /** The body counts the rounds, as a check on Hopbound's count. */
    private static byte[] body(int hop) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(hop).array();
    }

    private static void copy(List<String> keys, Message from, Message to) {
        keys.forEach(key -> MessageAccessor.putProperty(to, key, from.getProperty(key)));
    }
}
