package dev.hopbound.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.javaagent.hopbound.Clients;
import io.opentelemetry.sdk.testing.junit5.OpenTelemetryExtension;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import javax.management.JMX;
import javax.management.ObjectName;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.hook.SendMessageHook;
import org.apache.rocketmq.client.impl.CommunicationMode;
import org.apache.rocketmq.client.impl.producer.DefaultMQProducerImpl;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.ServiceState;
import org.apache.rocketmq.common.message.Message;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What becomes of a client's list of hooks. The adoption tests run the extension in the agent, against a broker. */
@SuppressWarnings("deprecation")
class ClientsTest {
    @RegisterExtension
    static final OpenTelemetryExtension telemetry = OpenTelemetryExtension.create();

    private static final String MODE = "otel.hopbound.rocketmq.mode";
    private static final String BOUND_ONLY = "otel.hopbound.rocketmq.bound.only";
    private static final Logger LOGGER = Logger.getLogger("dev.hopbound.agent");

    private final DefaultMQProducer producer = new DefaultMQProducer("orders");
    private final DefaultMQProducerImpl client = producer.getDefaultMQProducerImpl();
    private final AgentsHook agents = new AgentsHook();
    private final Log log = new Log();
    private List<SendMessageHook> hooks;

    @BeforeEach
    @SuppressWarnings("unchecked")
    void findTheHooks() throws Exception {
        Field list = DefaultMQProducerImpl.class.getDeclaredField("sendMessageHookList");
        list.setAccessible(true);
        hooks = (List<SendMessageHook>) list.get(client);
        client.registerSendMessageHook(agents);
        LOGGER.addHandler(log);
    }

    @AfterEach
    void restore() {
        LOGGER.removeHandler(log);
        System.clearProperty(MODE);
        System.clearProperty(BOUND_ONLY);
    }

    @Test
    void aBadSettingIsNamedAndLeavesTheClientAsItWas() {
        System.setProperty(MODE, "enforced");

        Clients.starts(DefaultMQProducerImpl.class, producer, hooks);

        assertThat(hooks).containsExactly(agents);
        assertThat(log.errors).singleElement().asString().contains(MODE, "'enforced'");
    }

    @Test
    void aChainIsParkedAndReleasedOverJmx() throws Exception {
        start();
        ChainsMXBean chains = JMX.newMXBeanProxy(
                ManagementFactory.getPlatformMBeanServer(),
                new ObjectName("dev.hopbound:type=Chains"),
                ChainsMXBean.class);

        chains.park("R-17");

        assertThat(chains.getParked()).containsExactly("r-17");
        assertThat(chains.release("r-17")).isTrue();
        assertThat(chains.getParked()).isEmpty();
        assertThatThrownBy(() -> chains.park(" ")).hasMessageContaining("chain id");
    }

    @Test
    void aHookThatTheApplicationAddsLaterTakesOver() {
        start();
        RocketMqTracing own = RocketMqTracing.builder(telemetry.getOpenTelemetry())
                .setBoundOnly(true)
                .build();
        send();
        assertThat(telemetry.getSpans()).hasSize(1);
        assertThat(agents.sends).isZero();

        client.registerSendMessageHook(own.sendHook());
        Clients.hookAdded(hooks);
        send();

        assertThat(hooks).hasSize(1);
        assertThat(telemetry.getSpans()).hasSize(1);
        assertThat(agents.sends).isOne();
    }

    /** A short Jaeger trace id is padded with as many zeros as the id of no span has. */
    @Test
    void theApplicationsSpanIsTheOnlyOneAlsoWithNoCurrentSpan() {
        RocketMqTracing.create(telemetry.getOpenTelemetry()).install(producer);
        start();
        Message message = new Message("alerts", new byte[1]);
        message.putUserProperty("uber-trace-id", "19f4c2aa07d3e6b1:19f4c2aa07d3e6b1:0:1");

        send(message);

        assertThat(telemetry.getSpans()).hasSize(1);
        assertThat(agents.sends).isZero();
    }

    @Test
    void anotherHookThatIsAddedLaterStays() {
        start();
        SendMessageHook other = new AgentsHook();

        client.registerSendMessageHook(other);
        Clients.hookAdded(hooks);

        assertThat(hooks).hasSize(2).endsWith(other);
    }

    @Test
    void boundOnlyHooksRunAfterTheAgents() {
        System.setProperty(BOUND_ONLY, "true");
        start();

        send();

        assertThat(hooks).hasSize(2).startsWith(agents);
        assertThat(agents.sends).isOne();
        assertThat(telemetry.getSpans()).isEmpty();
    }

    @Test
    void offLeavesEverySendToTheAgent() {
        System.setProperty(MODE, "off");
        start();

        assertThat(send().getProperties()).doesNotContainKey("traceparent");
        assertThat(agents.sends).isOne();
    }

    @Test
    void aClientThatRunsAlreadyIsLeftAlone() {
        client.setServiceState(ServiceState.RUNNING);

        start();

        assertThat(hooks).containsExactly(agents);
    }

    @Test
    void theProducerOfRocketMqsOwnTracesIsLeftAlone() {
        producer.setProducerGroup("_INNER_TRACE_PRODUCER-orders-PRODUCE-1");

        start();

        assertThat(hooks).containsExactly(agents);
    }

    /** Uses a new installer, since one reads the settings once. */
    private void start() {
        new HookLoader(Message.class).newInstaller().install(producer, hooks);
    }

    private Message send() {
        return send(new Message("alerts", new byte[1]));
    }

    private Message send(Message message) {
        SendMessageContext context = new SendMessageContext();
        context.setMessage(message);
        context.setProducerGroup("orders");
        context.setCommunicationMode(CommunicationMode.ONEWAY);
        client.executeSendMessageHookBefore(context);
        client.executeSendMessageHookAfter(context);
        return message;
    }

    private static final class AgentsHook implements SendMessageHook {
        int sends;

        @Override
        public String hookName() {
            return "OpenTelemetrySendMessageTraceHook";
        }

        @Override
        public void sendMessageBefore(SendMessageContext context) {
            sends++;
        }

        @Override
        public void sendMessageAfter(SendMessageContext context) {}
    }

    private static final class Log extends Handler {
        final List<String> errors = new ArrayList<>();

        @Override
        public void publish(LogRecord record) {
            if (record.getLevel().equals(Level.SEVERE)) {
                errors.add(record.getMessage());
            }
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }
}
