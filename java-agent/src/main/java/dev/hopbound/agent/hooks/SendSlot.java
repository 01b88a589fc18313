package dev.hopbound.agent.hooks;

import dev.hopbound.agent.HookSlot;
import io.opentelemetry.api.trace.Span;
import java.nio.ByteBuffer;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.hook.SendMessageHook;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageBatch;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.jspecify.annotations.Nullable;

/** A producer's slot. */
final class SendSlot extends HookSlot<SendMessageHook> implements SendMessageHook {
    static final String HOPBOUNDS = "HopboundSendHook";
    static final String AGENTS = "OpenTelemetrySendMessageTraceHook";
    private static final String TRACEPARENT = "traceparent";

    SendSlot(SendMessageHook hopbounds, boolean ours, @Nullable SendMessageHook agents) {
        super(hopbounds, ours, agents);
    }

    @Override
    public String hookName() {
        return HOPBOUNDS;
    }

    @Override
    public void sendMessageBefore(SendMessageContext context) {
        if (agents == null) {
            current().sendMessageBefore(context);
        } else if (!makesSpan(current(), context)) {
            agents.sendMessageBefore(context);
        }
    }

    /** Each of them ignores a send that it did not see begin. */
    @Override
    public void sendMessageAfter(SendMessageContext context) {
        SendMessageHook replaced = replaced();
        current().sendMessageAfter(context);
        if (replaced != null) {
            replaced.sendMessageAfter(context);
        }
        if (agents != null) {
            agents.sendMessageAfter(context);
        }
    }

    @Override
    protected @Nullable SendMessageHook ifHopbounds(Object hook) {
        return HOPBOUNDS.equals(((SendMessageHook) hook).hookName()) ? (SendMessageHook) hook : null;
    }

    /**
     * Runs the hook. The extension's own is watched, since a full message has no room to name its span. The
     * application's has a tracer that is out of sight, but leaves a new span's id on the message.
     */
    private static boolean makesSpan(SendMessageHook hook, SendMessageContext context) {
        Message message = context.getMessage();
        byte[] body = message.getBody();
        String before = message.getProperty(TRACEPARENT);
        WatchedTelemetry.reset();
        hook.sendMessageBefore(context);
        if (WatchedTelemetry.hasMadeSpan()) {
            return true;
        }
        if (message instanceof MessageBatch) {
            // A new body shows that the hook could decode the old one.
            return message.getBody() != body && isNew(firstTraceparentIn(message.getBody()), firstTraceparentIn(body));
        }
        return isNew(message.getProperty(TRACEPARENT), before);
    }

    private static boolean isNew(@Nullable String traceparent, @Nullable String before) {
        return traceparent != null
                && !traceparent.equals(before)
                && !traceparent.contains('-' + Span.current().getSpanContext().getSpanId() + '-');
    }

    private static @Nullable String firstTraceparentIn(byte[] batch) {
        try {
            return MessageDecoder.decodeMessage(ByteBuffer.wrap(batch)).getProperty(TRACEPARENT);
        } catch (Exception noBatch) {
            return null;
        }
    }
}
