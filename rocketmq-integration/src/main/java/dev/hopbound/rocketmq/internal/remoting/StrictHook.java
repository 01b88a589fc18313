package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.rocketmq.internal.core.Draft;
import dev.hopbound.rocketmq.internal.core.Outbound;
import dev.hopbound.rocketmq.internal.core.TracingParts;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.hook.CheckForbiddenContext;
import org.apache.rocketmq.client.hook.CheckForbiddenHook;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageBatch;
import org.jspecify.annotations.Nullable;

/** Refuses a message whose own properties are in the danger zone. Exceptions from a send hook would be swallowed. */
public final class StrictHook implements CheckForbiddenHook {
    /** The broker's code for an illegal message. */
    private static final int MESSAGE_ILLEGAL = 13;

    private final TracingParts parts;
    private final Outbound outbound;
    private final boolean strict;
    private final Function<CheckForbiddenContext, @Nullable String> namespaceOf;

    /** Makes a bare hook. Its context has no namespace, and a topic's own name may hold a '%', so it asks the group. */
    public StrictHook(TracingParts parts, boolean strict) {
        this(parts, strict, context -> Namespaces.ofGroup(context.getGroup()));
    }

    private StrictHook(
            TracingParts parts, boolean strict, Function<CheckForbiddenContext, @Nullable String> namespaceOf) {
        this.parts = parts;
        this.outbound = new Outbound(parts);
        this.strict = strict;
        this.namespaceOf = namespaceOf;
    }

    @SuppressWarnings("deprecation") // It is the namespace that the client puts before a topic.
    public void installOn(DefaultMQProducer producer) {
        if (strict) {
            producer.getDefaultMQProducerImpl()
                    .registerCheckForbiddenHook(new StrictHook(parts, true, context -> producer.getNamespace()));
        }
    }

    @Override
    public String hookName() {
        return "HopboundStrictHook";
    }

    @Override
    public void checkForbidden(CheckForbiddenContext context) throws MQClientException {
        String refusal = null;
        try {
            refusal = strict ? refusalOf(context.getMessage(), namespaceOf.apply(context)) : null;
        } catch (Throwable e) {
            parts.warnings.failed("The strict size check", e);
        }
        if (refusal != null) {
            throw new MQClientException(MESSAGE_ILLEGAL, refusal);
        }
    }

    private @Nullable String refusalOf(Message message, @Nullable String namespace) {
        String topic = Namespaces.strip(message.getTopic(), namespace);
        List<BatchBody.Member> members = message instanceof MessageBatch ? BatchBody.decode(message.getBody()) : null;
        return (members == null
                        ? Stream.<Map<String, String>>of(Draft.of(Loan.propertiesOf(message)))
                        : members.stream().map(BatchBody.Member::properties))
                .map(properties -> outbound.refusalOf(topic, namespace, properties))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
