package dev.hopbound.rocketmq;

import dev.hopbound.internal.ChainAttributes;
import dev.hopbound.internal.Contexts;
import dev.hopbound.rocketmq.internal.Bookkeeping;
import dev.hopbound.rocketmq.internal.EditedProperties;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageBatch;

/** Puts the right context on the messages of one send, and keeps them within the broker's limits. */
final class Outbound {
    /** The broker's default limit on body and properties together. */
    static final int DEFAULT_MAX_MESSAGE_SIZE = 4 * 1024 * 1024;
    /** More than the broker adds to each member of a batch: its header, the topic and the batch's own properties. */
    private static final int MEMBER_OVERHEAD = 512;

    private final Shared shared;

    Outbound(Shared shared) {
        this.shared = shared;
    }

    void edit(Send send, int maxMessageSize) {
        Message message = send.context.getMessage();
        int bodySize = message.getBody() == null ? 0 : message.getBody().length;
        // A larger body shows that the limit was raised, to who knows what.
        int spare = bodySize > maxMessageSize ? Integer.MAX_VALUE : maxMessageSize - bodySize;
        if (message instanceof MessageBatch) {
            editBatch(send, (MessageBatch) message, spare);
        } else {
            editOne(send, message, Context.current(), Math.min(spare, PropertyBudget.LIMIT) - PropertyBudget.RESERVE);
        }
    }

    /** Properties on the batch itself are dropped by some brokers and override the members' on others. */
    private void editBatch(Send send, MessageBatch batch, int spare) {
        List<Message> members = new ArrayList<>();
        batch.forEach(members::add);
        // Only autoBatch sets keys on a batch. Its members have different callers, and this thread is at best one.
        boolean severalCallers = members.size() > 1 && batch.getKeys() != null;
        int growth = spare / Math.max(1, members.size()) - MEMBER_OVERHEAD;
        for (Message member : members) {
            Context prepared = EditedProperties.callerOf(member.getProperties());
            Context caller = Context.current();
            if (batch.getKeys() != null && (prepared != null || severalCallers)) {
                caller = prepared != null ? prepared : Context.root();
            }
            int budget = PropertyBudget.BUDGET;
            if (growth < budget) {
                budget = Math.min(
                        budget,
                        PropertyBudget.sizeOf(shared.editor.given(member.getProperties())) + Math.max(0, growth));
            }
            editOne(send, member, caller, budget);
        }
        if (send.mode == Mode.ENFORCE) {
            batch.setBody(batch.encode());
        }
    }

    private void editOne(Send send, Message message, Context caller, int budget) {
        String topic = send.series.topic;
        if (!shared.boundOnly) {
            send.countMessage();
        }
        if (send.mode == Mode.OBSERVE) {
            Map<String, String> properties = propertiesOf(message);
            send.series.measure(properties, shared.editor.wire().extract(properties), 0);
            shared.warnings.observe(topic, properties);
            return;
        }
        Map<String, String> given = shared.editor.given(message.getProperties());
        Bookkeeping bookkeeping = Names.bookkeepingOf(message, topic);
        Context extracted;
        Context context;
        EditedProperties edited;
        if (shared.boundOnly) {
            extracted = shared.editor.wire().extract(given);
            context = extracted;
            edited = shared.editor.boundForSend(extracted, given, bookkeeping, budget);
        } else {
            EditedProperties own = shared.editor.applicationsOwn(given, bookkeeping);
            extracted = shared.editor.extract(own);
            context = startSpan(send, given, caller, extracted);
            edited = shared.editor.inject(context, own, budget, Integer.MAX_VALUE);
        }
        if (!EditedProperties.isReported(message.getProperties())) {
            shared.reportEdit(send.series, extracted, context);
        }
        // A retry of the batch needs the caller again.
        edited.setCaller(EditedProperties.callerOf(message.getProperties()));
        edited.setSentOn(message);
        MessageAccessor.setProperties(message, edited);

        send.series.measure(edited, context, shared.boundOnly ? 0 : 1);
        send.series.shedBaggage(edited.shedBaggage());
        if (edited.isSqueezed()) {
            shared.warnings.squeezed(topic);
            shared.warnings.checkSize(topic, shared.editor.applicationsOwn(edited, bookkeeping));
        } else if (shared.boundOnly) {
            shared.warnings.checkSize(topic, edited);
        }
    }

    private Context startSpan(Send send, Map<String, String> properties, Context caller, Context extracted) {
        Context parent = Contexts.parentOf(caller, extracted);
        Span span = shared.spans.start(SpanKind.PRODUCER, send.series, send.context.getNamespace(), properties, parent);
        send.add(span);
        SpanContext callerSpan = Span.fromContext(caller).getSpanContext();
        if (!callerSpan.isValid() && Shared.rollsOver(extracted)) {
            send.series.rolledOver();
        }
        if (callerSpan.isValid() && extracted != Context.root() && span.isRecording()) {
            ChainAttributes.describeAdopted(span, caller, extracted);
        }
        return parent.with(span);
    }

    static Map<String, String> propertiesOf(Message message) {
        Map<String, String> properties = message.getProperties();
        return properties != null ? properties : Collections.emptyMap();
    }
}
