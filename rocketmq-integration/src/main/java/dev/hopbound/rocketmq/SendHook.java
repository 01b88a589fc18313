package dev.hopbound.rocketmq;

import dev.hopbound.rocketmq.internal.EditedProperties;
import java.util.Map;
import java.util.function.IntSupplier;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.hook.SendMessageHook;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageBatch;
import org.apache.rocketmq.common.message.MessageExt;

/** Ties the client's calls before and after a send together. */
final class SendHook implements SendMessageHook {
    private final Shared shared;
    private final Outbound outbound;
    private final SendsInFlight inFlight;
    private final IntSupplier maxMessageSize;
    private final Runnable onAsyncSend;

    SendHook(Shared shared, SendsInFlight inFlight, IntSupplier maxMessageSize, Runnable onAsyncSend) {
        this.shared = shared;
        this.outbound = new Outbound(shared);
        this.inFlight = inFlight;
        this.maxMessageSize = maxMessageSize;
        this.onAsyncSend = onAsyncSend;
    }

    @Override
    public String hookName() {
        return "HopboundSendHook";
    }

    @Override
    public void sendMessageBefore(SendMessageContext context) {
        try {
            before(context);
        } catch (RuntimeException | LinkageError e) {
            shared.warnings.failed("Tracing a send", e);
        }
    }

    @Override
    public void sendMessageAfter(SendMessageContext context) {
        try {
            after(context);
        } catch (RuntimeException | LinkageError e) {
            shared.warnings.failed("Finishing a send span", e);
        }
    }

    private void before(SendMessageContext context) {
        String topic = Names.withoutNamespace(context.getMessage().getTopic(), context.getNamespace());
        Mode mode = shared.modes.of(topic);
        Send earlier = inFlight.startedHere(context);
        if (earlier != null) {
            earlier.countRegistration();
        }
        if (mode == Mode.OFF || earlier != null) {
            return;
        }
        String group = Names.withoutNamespace(context.getProducerGroup(), context.getNamespace());
        Send send = new Send(context, mode, shared.metrics.sending(topic, group));

        try {
            outbound.edit(send, maxMessageSize.getAsInt());
        } finally {
            inFlight.add(send);
        }
        if (send.isAsync()) {
            onAsyncSend.run();
        }
    }

    private void after(SendMessageContext context) {
        Send here = inFlight.startedHere(context);
        if (here != null) {
            inFlight.leave();
        }
        Send send = here != null ? here : inFlight.find(context);
        if (send != null && send.hasOutcome()) {
            inFlight.finish(send);
        }
        if (here != null && here.mode == Mode.ENFORCE) {
            afterEncoding(here);
        }
    }

    private void afterEncoding(Send send) {
        Message message = send.context.getMessage();
        if (message instanceof MessageBatch) {
            ((MessageBatch) message).forEach(member -> afterEncoding(send, member));
        } else {
            afterEncoding(send, message);
        }
    }

    private void afterEncoding(Send send, Message message) {
        Map<String, String> properties = Outbound.propertiesOf(message);
        if (!(properties instanceof EditedProperties) || ((EditedProperties) properties).mayHavePath()) {
            shared.warnings.checkNotRegrown(send.series.topic, properties);
        }
        // The listener and the client may still read it. After an async send, another send could be encoding the map.
        if (message instanceof MessageExt && properties instanceof EditedProperties && !send.isAsync()) {
            MessageAccessor.setProperties(message, ((EditedProperties) properties).withBookkeeping());
        }
    }
}
