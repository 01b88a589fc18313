package dev.hopbound.rocketmq;

import dev.hopbound.rocketmq.internal.PropertyBudget;
import java.util.Collections;
import java.util.Map;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.hook.CheckForbiddenContext;
import org.apache.rocketmq.client.hook.CheckForbiddenHook;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageBatch;
import org.jspecify.annotations.Nullable;

/** Refuses a message whose own properties are in the danger zone. Exceptions from a send hook would be swallowed. */
final class StrictHook implements CheckForbiddenHook {
    /** The broker's code for an illegal message. */
    private static final int MESSAGE_ILLEGAL = 13;

    private final Shared shared;
    private final boolean strict;

    StrictHook(Shared shared, boolean strict) {
        this.shared = shared;
        this.strict = strict;
    }

    @Override
    public String hookName() {
        return "HopboundStrictHook";
    }

    @Override
    public void checkForbidden(CheckForbiddenContext context) throws MQClientException {
        String refusal = null;
        try {
            refusal = strict ? refusalOf(context.getMessage()) : null;
        } catch (RuntimeException e) {
            shared.warnings.failed("The strict size check", e);
        }
        if (refusal != null) {
            throw new MQClientException(MESSAGE_ILLEGAL, refusal);
        }
    }

    private @Nullable String refusalOf(Message message) {
        // This context has no namespace, but a topic's own name cannot hold a '%'.
        String topic = message.getTopic().startsWith("%")
                ? message.getTopic()
                : message.getTopic().substring(message.getTopic().indexOf('%') + 1);
        if (shared.modes.of(topic) != Mode.ENFORCE) {
            return null;
        }
        for (Message member :
                message instanceof MessageBatch ? (MessageBatch) message : Collections.singleton(message)) {
            Map<String, String> properties = Outbound.propertiesOf(member);
            if (PropertyBudget.exceeds(properties, PropertyBudget.BUDGET)) {
                Map<String, String> own = shared.editor.applicationsOwn(properties, Names.bookkeepingOf(member, topic));
                if (PropertyBudget.exceeds(own, PropertyBudget.BUDGET)) {
                    return Warnings.dangerZone(topic, own);
                }
            }
        }
        return null;
    }
}
