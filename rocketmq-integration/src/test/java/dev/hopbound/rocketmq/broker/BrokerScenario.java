package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.broker.EmbeddedBroker;
import dev.hopbound.broker.Wait;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * A test with a topic, a group, an SDK and clients of its own, on the broker that all share. Tests mostly wait, so they
 * run side by side. Each also fails if a span stays open or ends twice.
 */
@Execution(ExecutionMode.CONCURRENT)
public abstract class BrokerScenario {
    /** Never closed: it goes with the JVM, which is quicker. */
    public static final EmbeddedBroker BROKER = startBroker();

    static final HopboundLog LOG = new HopboundLog();

    private static final String SHARED_INSTANCE = "shared";
    /** JUnit's own limit does not hold on Java 8, whose pool adds a thread for each one that waits for a send. */
    private static final Semaphore RUNNING = new Semaphore(12);

    private static final AtomicInteger NAMES = new AtomicInteger(1_000);

    final String topic = uniqueName("topic");
    final String group = uniqueName("group");
    final Inbox<Seen> seen = new Inbox<>();

    Telemetry telemetry = new Telemetry(Sampler.parentBased(Sampler.alwaysOn()), HopboundPropagator.create());
    RocketMqTracing tracing = RocketMqTracing.create(telemetry.openTelemetry);

    private final List<Runnable> shutdowns = new ArrayList<>();

    @BeforeEach
    final void createTopic() throws InterruptedException {
        RUNNING.acquire();
        BROKER.createTopic(topic, 1);
    }

    @AfterEach
    final void stopClientsAndCheckSpans() throws InterruptedException {
        // A client can take seconds to stop, in which it does nothing.
        shutdowns.forEach(shutdown -> new Thread(shutdown, "client-shutdown").start());
        RUNNING.release();
        telemetry.assertEverySpanEndsOnce();
    }

    static String uniqueName(String kind) {
        return kind + "-" + NAMES.incrementAndGet();
    }

    /** Clients share their connections and threads, as those of one application do. That makes them cheap. */
    static <T extends ClientConfig> T connect(T client) {
        BROKER.connect(client).setInstanceName(SHARED_INSTANCE);
        letListenersFinish(client);
        return client;
    }

    /**
     * A consumer that stops would interrupt its listeners, and a send from an interrupted thread closes the connection.
     * The setting is given by name, as not every version has it.
     */
    private static void letListenersFinish(ClientConfig client) {
        Properties settings = new Properties();
        settings.setProperty("awaitTerminationMillisWhenShutdown", "600000");
        MixAll.properties2Object(settings, client);
    }

    /** For a client with settings that it would pass on to those that it shares with. */
    static <T extends ClientConfig> T apart(T client) {
        client.setInstanceName(uniqueName("instance"));
        return client;
    }

    static String newTopic() throws InterruptedException {
        String name = uniqueName("topic");
        BROKER.createTopic(name, 1);
        return name;
    }

    /** Returns what the broker holds for a topic, once that is at least so many messages. */
    static List<MessageExt> stored(String topic, int count) throws InterruptedException {
        Wait.untilCount(count, "messages in " + topic, () -> BROKER.storedCount(topic));
        return BROKER.storedMessages(topic);
    }

    final MessageExt onlyStored() throws InterruptedException {
        List<MessageExt> stored = stored(topic, 1);
        assertThat(stored).hasSize(1);
        return stored.get(0);
    }

    final void awaitCommitted(long offset) throws InterruptedException {
        Wait.until(group + " to commit offset " + offset, () -> BROKER.committedOffset(group, topic, 0) == offset);
    }

    final void atEnd(Runnable shutdown) {
        shutdowns.add(shutdown);
    }

    final DefaultMQProducer tracedProducer() throws MQClientException {
        return producer(tracing::install);
    }

    final DefaultMQProducer untracedProducer() throws MQClientException {
        return producer(producer -> {});
    }

    final DefaultMQProducer producer(Consumer<DefaultMQProducer> setup) throws MQClientException {
        return start(new DefaultMQProducer(uniqueName("sender")), setup);
    }

    final <T extends DefaultMQProducer> T start(T producer, Consumer<? super T> setup) throws MQClientException {
        connect(producer).setSendMsgTimeout(40_000);
        // When a route is slow to come, the client makes one up with this many queues.
        producer.setDefaultTopicQueueNums(1);
        setup.accept(producer);
        producer.start();
        Patience.giveTo(producer);
        atEnd(producer::shutdown);
        return producer;
    }

    final DefaultMQPushConsumer tracedConsumer(Listening how, Listening.Listener listener) throws Exception {
        return consumer(how, tracing::install, listener);
    }

    final DefaultMQPushConsumer consumer(
            Listening how, Consumer<DefaultMQPushConsumer> setup, Listening.Listener listener) throws Exception {
        return start(new DefaultMQPushConsumer(group), how, setup, listener);
    }

    final DefaultMQPushConsumer start(
            DefaultMQPushConsumer consumer,
            Listening how,
            Consumer<DefaultMQPushConsumer> setup,
            Listening.Listener listener)
            throws Exception {
        return start(consumer, topic, how, setup, listener);
    }

    final DefaultMQPushConsumer start(
            DefaultMQPushConsumer consumer,
            String topic,
            Listening how,
            Consumer<DefaultMQPushConsumer> setup,
            Listening.Listener listener)
            throws Exception {
        connect(consumer).setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.setConsumeThreadMin(1);
        consumer.setConsumeThreadMax(1);
        if (how == Listening.POP) {
            Version.assume5("pop");
            Pop.enable(consumer, topic, untracedProducer());
        }
        setup.accept(consumer);
        consumer.subscribe(topic, "*");
        how.register(consumer, listener);
        consumer.start();
        Patience.giveTo(consumer);
        atEnd(consumer::shutdown);
        return consumer;
    }

    final DefaultLitePullConsumer litePullConsumer() throws MQClientException {
        return litePullConsumer(group, topic);
    }

    final DefaultLitePullConsumer litePullConsumer(String group, String topic) throws MQClientException {
        // Pull consumers share only with each other, so one could start just as the last other stops what they share.
        DefaultLitePullConsumer consumer = BROKER.connect(new DefaultLitePullConsumer(group));
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.subscribe(topic, "*");
        consumer.start();
        Patience.giveTo(consumer);
        atEnd(consumer::shutdown);
        return consumer;
    }

    /** Stores a legacy message with the longest path that the broker accepts. */
    final void storeAtTheLimit(String body) throws Exception {
        storeAtTheLimit(untracedProducer(), body);
    }

    final void storeAtTheLimit(DefaultMQProducer producer, String body) throws Exception {
        int pathLength = Messages.LIMIT - Messages.propertyBytes(Messages.legacy(topic, body, 0, true));
        while (!accepts(producer, Messages.legacy(topic, body, pathLength, true))) {
            pathLength -= 2;
        }
    }

    static boolean accepts(DefaultMQProducer producer, Message message) throws Exception {
        return accepts(() -> producer.send(message));
    }

    /** Returns false if broker or client refuse the send for its size. */
    static boolean accepts(Callable<SendResult> send) throws Exception {
        try {
            return send.call().getSendStatus() == SendStatus.SEND_OK;
        } catch (MQBrokerException | MQClientException e) {
            // 4.7.0 reports an oversized batch as a system error.
            assertThat(e + " " + e.getCause()).containsAnyOf("CODE: 13 ", "message size exceeded");
        }
        return false;
    }

    private static EmbeddedBroker startBroker() {
        try {
            EmbeddedBroker broker = EmbeddedBroker.start();
            // What clients share would stop with the last of them.
            DefaultMQProducer keeper = broker.connect(new DefaultMQProducer("keeper"));
            keeper.setInstanceName(SHARED_INSTANCE);
            keeper.start();
            Patience.giveTo(keeper);
            return broker;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
