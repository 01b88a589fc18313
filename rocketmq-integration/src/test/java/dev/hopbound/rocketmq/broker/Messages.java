package dev.hopbound.rocketmq.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;

/** Messages to send, and ways to read those that come back. */
public final class Messages {
    /** The broker's limit on properties. */
    static final int LIMIT = 32_767;

    static final String RPC_ID = "rpcId";
    static final int MAX_ANCHOR_LENGTH = 48;
    static final String REQUEST_ID = "b81e44f0c7a2469d9a35d17e60fc2b13";
    static final String LEGACY_TRACE_ID = "7c1d52e09ab34f6688d0c4a1f2e3b597";

    private Messages() {}

    static Message plain(String topic, String body) {
        return new Message(topic, body.getBytes(UTF_8));
    }

    /** Returns a message as a service with a hierarchical tracer sends it, with a path of about that length. */
    public static Message legacy(String topic, String body, int pathLength, boolean sampled) {
        Message message = plain(topic, body);
        message.putUserProperty(
                "uber-trace-id", LEGACY_TRACE_ID + "%3A19f4c2aa07d3e6b1%3A4be0917cd25a38f0%3A" + (sampled ? 1 : 0));
        message.putUserProperty("uberctx-us_app", "AlertService");
        message.putUserProperty("uberctx-us", "asyncSend%3Aalert_delay_topic");
        message.putUserProperty("clientAppId", "AlertService");
        message.putUserProperty("reqId", REQUEST_ID);
        message.putUserProperty(RPC_ID, "1" + repeat(".1", pathLength / 2));
        return message;
    }

    /** Returns a message with an application's own property of that many characters. */
    static Message padded(String topic, int length) {
        Message message = plain(topic, "padded");
        message.putUserProperty("padding", repeat("x", length));
        return message;
    }

    public static String repeat(String text, int times) {
        return String.join("", Collections.nCopies(times, text));
    }

    public static String bodyOf(Message message) {
        return new String(message.getBody(), UTF_8);
    }

    static int propertyBytes(Message message) {
        return MessageDecoder.messageProperties2String(message.getProperties()).getBytes(UTF_8).length;
    }

    static void assertCarries(Message message, SpanData span) {
        assertThat(message.getProperty("traceparent"))
                .startsWith("00-" + span.getTraceId() + "-" + span.getSpanId() + "-");
    }

    static void assertCompacted(Map<String, String> properties) {
        assertThat(properties.get(RPC_ID)).startsWith("1.0.").hasSizeLessThanOrEqualTo(MAX_ANCHOR_LENGTH);
    }

    static void assertNeverLarger(List<MessageExt> sends) {
        assertThat(sizesOf(sends))
                .as(() -> "stored sizes of "
                        + sends.stream().map(Message::getProperties).collect(toList()))
                .hasSizeGreaterThan(1)
                .isSortedAccordingTo(Collections.reverseOrder());
    }

    static List<Integer> sizesOf(List<MessageExt> stored) {
        return stored.stream()
                .map(message -> message.getStoreSize() - lateTimerMark(message))
                .collect(toList());
    }

    /** A broker that is late for a timer notes 19 digits in place of the time's 13, whatever the client sent. */
    private static int lateTimerMark(Message message) {
        return String.valueOf(Long.MAX_VALUE).equals(message.getProperty("TIMER_ENQUEUE_MS")) ? 6 : 0;
    }
}
