package dev.hopbound.agent.hooks;

import dev.hopbound.agent.AgentLog;
import dev.hopbound.agent.Chains;
import dev.hopbound.agent.ClientHooks;
import dev.hopbound.internal.log.Printable;
import dev.hopbound.rocketmq.ProcessScope;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.api.GlobalOpenTelemetry;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.logging.Level;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.hook.ConsumeMessageHook;
import org.apache.rocketmq.client.hook.FilterMessageHook;
import org.apache.rocketmq.client.hook.SendMessageHook;
import org.apache.rocketmq.client.impl.producer.DefaultMQProducerImpl;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.ServiceState;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/**
 * Takes a client that is about to start and its list of hooks, and leaves one Hopbound hook there: the application's if
 * it has one. Hooks are told by name, since the application's are of other classes and perhaps another version.
 */
@SuppressWarnings("deprecation") // There is no other way to a client's state and hooks.
public final class Installer implements ClientHooks {
    /** The group of the producer that carries RocketMQ's own message traces, which no one resends. */
    private static final String TRACE_PRODUCER = "_INNER_TRACE_PRODUCER";

    private static final String HAS_HOOKS = "has Hopbound's hooks";
    private static final String KEEPS_ITS_OWN = "keeps the application's own Hopbound hooks";

    /** ons-client has none: it runs the hooks of an async send on the caller's thread. */
    private static final boolean HAS_SENDER_POOL = Arrays.stream(DefaultMQProducerImpl.class.getMethods())
            .anyMatch(method -> method.getName().equals("getAsyncSenderExecutor"));

    private @Nullable AgentTracing tracing;

    @Override
    @SuppressWarnings("unchecked")
    public synchronized void install(Object client, Collection<?> hooks) {
        // The lite pull consumer comes last, since ons-client has no such class.
        if (client instanceof DefaultMQProducer) {
            hook((DefaultMQProducer) client, (List<SendMessageHook>) hooks);
        } else if (client instanceof DefaultMQPushConsumer) {
            hook((DefaultMQPushConsumer) client, (List<ConsumeMessageHook>) hooks);
        } else if (client instanceof org.apache.rocketmq.client.consumer.DefaultMQPullConsumer) {
            hook((org.apache.rocketmq.client.consumer.DefaultMQPullConsumer) client, (List<FilterMessageHook>) hooks);
        } else {
            DefaultLitePullConsumer consumer = (DefaultLitePullConsumer) client;
            // Hopbound's hook stands in for the consumer's cache of messages, which it supplies.
            hookPulling(consumer.getConsumerGroup(), hooks instanceof Supplier, own -> own.install(consumer));
        }
    }

    @Override
    public Consumer<@Nullable Throwable> process(Object litePullConsumer, Object message) {
        String group = ((DefaultLitePullConsumer) litePullConsumer).getConsumerGroup();
        ProcessScope scope = forPulling().process(group, (MessageExt) message);
        return failure -> {
            if (failure != null) {
                scope.fail(failure);
            }
            scope.close();
        };
    }

    private void hook(DefaultMQProducer producer, List<SendMessageHook> hooks) {
        String group = String.valueOf(producer.getProducerGroup());
        if (producer.getDefaultMQProducerImpl().getServiceState() == ServiceState.CREATE_JUST
                && !group.contains(TRACE_PRODUCER)) {
            arrange(
                    "producer " + Printable.of(group),
                    hooks,
                    named(hooks, SendMessageHook::hookName, SendSlot.HOPBOUNDS),
                    named(hooks, SendMessageHook::hookName, SendSlot.AGENTS),
                    own -> install(own, producer),
                    SendSlot::new);
        }
    }

    private void hook(DefaultMQPushConsumer consumer, List<ConsumeMessageHook> hooks) {
        if (consumer.getDefaultMQPushConsumerImpl().getServiceState() == ServiceState.CREATE_JUST) {
            arrange(
                    "consumer " + Printable.of(String.valueOf(consumer.getConsumerGroup())),
                    hooks,
                    named(hooks, ConsumeMessageHook::hookName, ConsumeSlot.HOPBOUNDS),
                    named(hooks, ConsumeMessageHook::hookName, ConsumeSlot.AGENTS),
                    own -> own.install(consumer),
                    ConsumeSlot::new);
        }
    }

    private void hook(
            org.apache.rocketmq.client.consumer.DefaultMQPullConsumer consumer, List<FilterMessageHook> hooks) {
        if (consumer.getDefaultMQPullConsumerImpl().getServiceState() == ServiceState.CREATE_JUST) {
            hookPulling(
                    consumer.getConsumerGroup(),
                    named(hooks, FilterMessageHook::hookName, "HopboundPullHook") != null,
                    own -> own.install(consumer));
        }
    }

    private void hookPulling(String group, boolean hasApplications, Consumer<RocketMqTracing> installation) {
        if (!hasApplications) {
            installation.accept(forPulling());
        }
        report("pull consumer " + Printable.of(String.valueOf(group)), hasApplications ? KEEPS_ITS_OWN : HAS_HOOKS);
    }

    /** The agent has no hook of its own on a pull consumer. */
    private RocketMqTracing forPulling() {
        return tracing().hooks(tracing().reasonToOnlyBound(false) == null);
    }

    private <H> void arrange(
            String client,
            List<H> hooks,
            @Nullable H applications,
            @Nullable H agents,
            Consumer<RocketMqTracing> installation,
            SlotFactory<H> slots) {
        H hopbounds = applications;
        H standby = agents;
        String outcome = KEEPS_ITS_OWN;
        if (hopbounds == null) {
            String reason = tracing().reasonToOnlyBound(agents != null);
            installation.accept(tracing().hooks(reason == null));
            hopbounds = hooks.get(hooks.size() - 1);
            // A hook that only bounds runs after the agent's, so that the agent's fields are within the size budget.
            standby = reason == null ? agents : null;
            outcome = reason == null ? HAS_HOOKS : "has Hopbound's bound-only hooks, since " + reason;
        }
        hooks.set(hooks.indexOf(hopbounds), slots.create(hopbounds, applications == null, standby));
        if (standby != null) {
            hooks.remove(standby);
        }
        report(client, outcome);
    }

    private static void report(String client, String outcome) {
        AgentLog.log.log(Level.INFO, "RocketMQ " + client + " " + outcome, null);
    }

    /** Made at the first need, so that an application with its own hooks is told nothing about the extension's. */
    private synchronized AgentTracing tracing() {
        if (tracing == null) {
            tracing = new AgentTracing(GlobalOpenTelemetry.get());
            Chains.serve(tracing);
        }
        return tracing;
    }

    private static void install(RocketMqTracing own, DefaultMQProducer producer) {
        if (HAS_SENDER_POOL) {
            own.install(producer);
        } else {
            producer.getDefaultMQProducerImpl().registerCheckForbiddenHook(own.strictHook());
            producer.getDefaultMQProducerImpl().registerSendMessageHook(own.sendHook());
        }
    }

    private static <H> @Nullable H named(List<H> hooks, Function<H, String> nameOf, String name) {
        return hooks.stream()
                .filter(hook -> hook != null && name.equals(nameOf.apply(hook)))
                .findFirst()
                .orElse(null);
    }

    private interface SlotFactory<H> {
        H create(H hopbounds, boolean ours, @Nullable H agents);
    }
}
