package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.broker.Wait;
import io.opentelemetry.api.trace.SpanKind;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** RocketMQ's own message trace keeps its state in a slot that all hooks share. Both must work, in either order. */
@SuppressWarnings("deprecation") // There is no other way to the hooks.
class MessageTraceIT extends BrokerScenario {
    /** In 4.7.0 only one client of a JVM can write a message trace at a time. */
    private static final Semaphore TRACE_WRITERS = new Semaphore(Version.NAME.equals("4.7.0") ? 1 : 4);

    private String traceTopic;

    @BeforeEach
    void takeTurn() throws InterruptedException {
        TRACE_WRITERS.acquire();
        traceTopic = newTopic();
    }

    @AfterEach
    void giveTurn() {
        TRACE_WRITERS.release();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bothRecordASend(boolean hopboundFirst) throws Exception {
        DefaultMQProducer producer = start(new DefaultMQProducer(group, true, traceTopic), tracing::install);
        order(producer.getDefaultMQProducerImpl(), "sendMessageHookList", hopboundFirst);

        producer.send(Messages.plain(topic, "hello"));

        Messages.assertCarries(onlyStored(), telemetry.only(SpanKind.PRODUCER));
        awaitTraceRecord("Pub");
        producer.shutdown();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bothRecordADelivery(boolean hopboundFirst) throws Exception {
        DefaultMQPushConsumer consumer = start(
                new DefaultMQPushConsumer(group, true, traceTopic),
                Listening.CONCURRENT,
                tracing::install,
                Seen.into(seen));
        order(consumer.getDefaultMQPushConsumerImpl(), "consumeMessageHookList", hopboundFirst);

        tracedProducer().send(Messages.legacy(topic, "hello", 1_000, true));

        assertThat(telemetry.only(SpanKind.CONSUMER).getParentSpanId())
                .isEqualTo(telemetry.only(SpanKind.PRODUCER).getSpanId());
        awaitTraceRecord("SubAfter");
        consumer.shutdown();
    }

    /** RocketMQ 4 adds its hook in the constructor and RocketMQ 5 in start(), so each has only one order by itself. */
    private static void order(Object client, String listName, boolean hopboundFirst)
            throws ReflectiveOperationException {
        Field field = client.getClass().getDeclaredField(listName);
        field.setAccessible(true);
        List<?> hooks = (List<?>) field.get(client);
        assertThat(hooks).hasSize(2);
        if (hooks.get(0).getClass().getName().startsWith("dev.hopbound.") != hopboundFirst) {
            Collections.reverse(hooks);
        }
    }

    private void awaitTraceRecord(String type) throws InterruptedException {
        String id = onlyStored().getProperty("UNIQ_KEY");
        Wait.until(
                "a " + type + " record",
                () -> BROKER.storedMessages(traceTopic).stream()
                        .map(Messages::bodyOf)
                        .anyMatch(records -> records.contains(type) && records.contains(id)));
    }
}
