package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.broker.Wait;
import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.RocketMqTracing;
import dev.hopbound.rocketmq.RunawayAction;
import io.opentelemetry.api.trace.SpanKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.client.impl.MQClientManager;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.remoting.protocol.heartbeat.MessageModel;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A loop that never ends is stopped in the dead-letter queue, and no message is lost on the way there. */
class RunawayIT extends BrokerScenario {
    private static final int LIMIT = 3;
    private static final int FOREVER = 9_999;

    private final String deadLetters = "%DLQ%" + group;
    private final Inbox<String> heard = new Inbox<>();

    @BeforeEach
    void deadLetterPastTheLimit() {
        tracing = RocketMqTracing.builder(telemetry.openTelemetry)
                .setRunawayHops(LIMIT)
                .setRunawayAction(RunawayAction.DEAD_LETTER)
                .build();
    }

    @ParameterizedTest
    @EnumSource(Listening.class)
    void theLoopEndsInTheDeadLetterQueueWithItsMessageWhole(Listening how) throws Exception {
        DefaultMQProducer producer = tracedProducer();
        tracedConsumer(how, hearing(new Loop(producer, Resend.COPIED_PROPERTIES, Delay.NONE, FOREVER)));
        Message first = Messages.plain(topic, Loop.firstBody("a"));
        first.setTags("urgent");
        first.setKeys("order-1 order-2");
        first.putUserProperty("tenant", "北京");

        producer.send(first);

        MessageExt letter = stored(deadLetters, 1).get(0);
        MessageExt runaway = stored(topic, LIMIT + 1).get(LIMIT);
        if (how != Listening.POP) {
            awaitCommitted(LIMIT + 1);
        }
        assertThat(heard.all()).containsExactly("a#0001", "a#0002", "a#0003");
        assertThat(letter.getBody()).isEqualTo(runaway.getBody());
        assertThat(letter.getProperties())
                .containsAllEntriesOf(runaway.getProperties())
                .containsEntry("tenant", "北京")
                .containsEntry("RETRY_TOPIC", topic)
                .containsEntry("HOPBOUND_DEAD_LETTER", "runaway loop: 4 hops, over the limit of 3");
    }

    @ParameterizedTest
    @EnumSource(Resend.class)
    void aReplayedDeadLetterGetsAFreshAllowanceAndKeepsItsTrueCount(Resend resend) throws Exception {
        DefaultMQProducer producer = tracedProducer();
        tracedConsumer(Listening.CONCURRENT, hearing(new Loop(producer, resend, Delay.NONE, FOREVER)));
        producer.send(Messages.plain(topic, Loop.firstBody("a")));

        replay(stored(deadLetters, 1).get(0));

        assertThat(stored(deadLetters, 2).get(1).getProperty("HOPBOUND_DEAD_LETTER"))
                .isEqualTo("runaway loop: 8 hops, 4 since its replay, over the limit of 3");
        assertThat(heard.all()).hasSize(7).doesNotHaveDuplicates().endsWith("a#0007");
        List<MessageExt> all = stored(topic, 9);
        Messages.assertNeverLarger(all.subList(LIMIT + 1, all.size()));
        assertThat(all.get(8).getProperties()).doesNotContainKeys("HOPBOUND_DEAD_LETTER", "HOPBOUND_REPLAY_OF");
    }

    @Test
    void aMessageThatIsStuckAtTheSizeLimitIsParkedByItsTrueCount() throws Exception {
        storeAtTheLimit("stuck");

        tracedConsumer(Listening.CONCURRENT, hearing(messages -> true));

        MessageExt letter = stored(deadLetters, 1).get(0);
        awaitCommitted(1);
        assertThat(heard.all()).isEmpty();
        Messages.assertCompacted(letter.getProperties());
        assertThat(letter.getProperty("HOPBOUND_DEAD_LETTER")).matches("runaway loop: 16\\d{3} hops.*");

        replay(letter);
        assertThat(heard.first()).isEqualTo("stuck");
    }

    @ParameterizedTest
    @EnumSource(names = {"LEVEL", "TIMER"})
    void aDelayedMessageWithALargeBodyIsParkedAsItCame(Delay delay) throws Exception {
        delay.assumeSupported();
        Message message = runaway(Messages.repeat("compressed ", 1_000));
        message.setFlag(7);
        tracedConsumer(Listening.CONCURRENT, hearing(messages -> true));
        untracedProducer().send(delay.applyTo(message));

        MessageExt read = readDeadLetter();
        assertThat(read.getBody()).isEqualTo(message.getBody());
        assertThat(read.getFlag()).isEqualTo(7);
    }

    @ParameterizedTest
    @EnumSource(Listening.class)
    void whileParkingFailsTheMessageIsRetriedAndNeverReachesTheListener(Listening how) throws Exception {
        untracedProducer().send(runaway("runaway"));

        failToParkOnce(how, 1, messages -> true);

        assertThat(Messages.bodyOf(stored(deadLetters, 1).get(0))).isEqualTo("runaway");
        assertThat(heard.all()).isEmpty();
        assertThat(LOG.warningsAbout(topic)).anyMatch(warning -> warning.contains("could not be dead-lettered"));
    }

    @ParameterizedTest
    @EnumSource(Listening.class)
    void aMessageThatCanNeverBeParkedGoesToTheListenerOnItsLastRetry(Listening how) throws Exception {
        untracedProducer().send(runaway("runaway"));
        Inbox<Integer> retries = new Inbox<>();

        consumer(
                how,
                consumer -> {
                    consumer.setMaxReconsumeTimes(1);
                    refuseDeadLetters(consumer, 1, FOREVER);
                },
                messages -> {
                    retries.add(messages.get(0).getReconsumeTimes());
                    return true;
                });

        assertThat(retries.first()).isEqualTo(1);
        assertThat(LOG.warningsAbout(topic)).anyMatch(warning -> warning.contains("has no retry left"));
    }

    @Test
    void aPopMessageThatTheBrokerCannotRetryGoesToTheListenerIfParkingFails() throws Exception {
        storeAtTheLimit("stuck");

        failToParkOnce(Listening.POP, 1, messages -> true);

        assertThat(heard.first()).isEqualTo("stuck");
        assertThat(LOG.warningsAbout(topic)).anyMatch(warning -> warning.contains("has no retry left"));
    }

    @Test
    @SuppressWarnings("deprecation") // Applications still use ROLLBACK.
    void parkingDoesNotCommitWhatAnOrderlyListenerMayStillRollBack() throws Exception {
        sendList(Messages.plain(topic, "open"), runaway("runaway"), Messages.plain(topic, "last"));
        MessageListenerOrderly listener = (messages, context) -> {
            context.setAutoCommit(false);
            heard.add(Messages.bodyOf(messages.get(0)));
            return heard.all().size() == 2 ? ConsumeOrderlyStatus.ROLLBACK : ConsumeOrderlyStatus.SUCCESS;
        };

        DefaultMQPushConsumer consumer = new DefaultMQPushConsumer(group) {
            @Override
            public void registerMessageListener(MessageListenerOrderly usual) {
                super.registerMessageListener(listener);
            }
        };

        start(consumer, Listening.ORDERLY, tracing::install, messages -> true);

        assertThat(heard.await(4)).containsExactly("open", "last", "open", "last");
        assertThat(stored(deadLetters, 1)).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"CONCURRENT", "ORDERLY"})
    void inAListAFailedParkingCostsTheOtherMessagesNothing(Listening how) throws Exception {
        sendList(runaway("first"), Messages.plain(topic, "healthy"), runaway("second"));

        failToParkOnce(how, 3, messages -> true);

        stored(deadLetters, 2);
        awaitCommitted(3);
        assertThat(heard.all()).containsExactly("healthy");
        assertThat(stored(deadLetters, 2)).extracting(Messages::bodyOf).containsExactlyInAnyOrder("first", "second");
    }

    @ParameterizedTest
    @CsvSource({"CONCURRENT, true", "CONCURRENT, false", "ORDERLY, false"})
    void inAListAFailingListenerGetsItsOwnMessagesAgainAndNoneIsParkedTwice(Listening how, boolean throwing)
            throws Exception {
        sendList(Messages.plain(topic, "healthy"), runaway("runaway"));
        AtomicBoolean failed = new AtomicBoolean();

        consumer(how, consumer -> installForLists(consumer, 2), hearing(messages -> {
            if (throwing && !failed.getAndSet(true)) {
                throw new IllegalStateException("the application's");
            }
            return failed.getAndSet(true);
        }));

        assertThat(heard.await(2)).containsExactly("healthy", "healthy");
        awaitCommitted(2);
        assertThat(stored(deadLetters, 1)).hasSize(1);
        assertThat(BROKER.storedMessages("%RETRY%" + group))
                .extracting(Messages::bodyOf)
                .doesNotContain("runaway");
        assertThat(telemetry.await(SpanKind.CONSUMER, 2).get(0).getAttributes().get(Telemetry.ERROR_TYPE))
                .isNotNull();
    }

    @Test
    void itCanBeSwitchedOnAndOffUnderARunningConsumer() throws Exception {
        tracing = RocketMqTracing.create(telemetry.openTelemetry);
        DefaultMQPushConsumer consumer = tracedConsumer(Listening.CONCURRENT, hearing(messages -> true));
        Object listener = consumer.getMessageListener();
        DefaultMQProducer producer = untracedProducer();
        producer.send(runaway("before"));
        awaitCommitted(1);

        tracing.setRunawayHops(topic, LIMIT);
        tracing.setRunawayAction(RunawayAction.DEAD_LETTER);
        producer.send(runaway("during"));
        awaitCommitted(2);
        tracing.setRunawayAction(RunawayAction.LOG);
        producer.send(runaway("after"));

        assertThat(heard.await(2)).containsExactly("before", "after");
        assertThat(stored(deadLetters, 1)).extracting(Messages::bodyOf).containsExactly("during");
        assertThat(consumer.getMessageListener()).isSameAs(listener);
    }

    @Test
    void observeModeOnlyWarns() throws Exception {
        tracing.setMode(Mode.OBSERVE);
        tracedConsumer(Listening.CONCURRENT, hearing(messages -> true));

        untracedProducer().send(runaway("runaway"));

        assertThat(heard.first()).isEqualTo("runaway");
        assertThat(LOG.warningsAbout(topic)).singleElement().asString().contains("runaway loop");
    }

    @Test
    void aBroadcastingConsumerGetsTheMessageAndIsToldWhy() throws Exception {
        untracedProducer().send(runaway("runaway"));

        consumer(Listening.CONCURRENT, this::installBroadcasting, hearing(messages -> true));

        assertThat(heard.first()).isEqualTo("runaway");
        Wait.until(
                "a warning",
                () -> LOG.warningsAbout(topic + " was not dead-lettered").size() == 1);
    }

    @Test
    void aDeadLetterInANamespaceReadsLikeRocketMqsOwn() throws Exception {
        String namespace = uniqueName("space");
        BROKER.createTopic(namespace + "%" + topic, 1);
        Message message = runaway("runaway");
        message.setTopic(namespace + "%" + topic);
        untracedProducer().send(message);

        consumer(Listening.CONCURRENT, consumer -> installInNamespace(consumer, namespace), messages -> false);

        MessageExt letter = stored("%DLQ%" + namespace + "%" + group, 1).get(0);
        assertThat(Messages.bodyOf(letter)).isEqualTo("runaway");

        untracedProducer().send(Messages.plain(namespace + "%" + topic, "poison"));
        MessageExt rocketMqs = stored("%DLQ%" + namespace + "%" + group, 2).get(1);
        assertThat(letter.getProperty("RETRY_TOPIC"))
                .isEqualTo(rocketMqs.getProperty("RETRY_TOPIC"))
                .startsWith(namespace);
        assertThat(letter.getReconsumeTimes()).isEqualTo(rocketMqs.getReconsumeTimes());
    }

    @ParameterizedTest
    @EnumSource(Listening.class)
    void aBodyThatTheConsumerLeavesCompressedReadsAsOnRocketMqsOwnDeadLetter(Listening how) throws Exception {
        Version.assume5("a consumer that leaves bodies compressed");
        String body = Messages.repeat("compressed ", 1_000);
        consumer(
                how,
                consumer -> {
                    apart(consumer).setDecodeDecompressBody(false);
                    tracing.install(consumer);
                },
                messages -> true);

        untracedProducer().send(runaway(body));

        MessageExt letter = readDeadLetter();
        assertThat(Messages.bodyOf(letter)).isEqualTo(body);
        assertThat(letter.getStoreSize()).isLessThan(2_000);
    }

    @Test
    void aHeartbeatOnAnExemptTopicHasNoneOfItsOrdersParked() throws Exception {
        String heartbeats = newTopic();
        tracing.setRunawayHops(heartbeats, 0);
        DefaultMQProducer producer = tracedProducer();
        Loop beat = new Loop(producer, Resend.COPIED_PROPERTIES, Delay.NONE, 20);
        start(
                new DefaultMQPushConsumer(uniqueName("clock")),
                heartbeats,
                Listening.CONCURRENT,
                tracing::install,
                messages -> {
                    producer.send(Messages.plain(topic, "order"));
                    return beat.onMessages(messages);
                });
        tracedConsumer(Listening.CONCURRENT, hearing(messages -> true));

        producer.send(Messages.plain(heartbeats, Loop.firstBody("beat")));

        awaitCommitted(20);
        assertThat(heard.all()).hasSize(20);
        Messages.assertNeverLarger(stored(heartbeats, 20));
    }

    @ParameterizedTest
    @EnumSource(Listening.class)
    void oneChainIsParkedByItsIdAndLetGoAgainUnderARunningConsumer(Listening how) throws Exception {
        tracing = RocketMqTracing.create(telemetry.openTelemetry);
        DefaultMQProducer producer = untracedProducer();
        tracedConsumer(how, hearing(messages -> true));

        tracing.parkChain(Messages.REQUEST_ID);
        producer.send(runaway("parked"));
        producer.send(Messages.plain(topic, "healthy"));
        MessageExt letter = stored(deadLetters, 1).get(0);
        assertThat(heard.await(1)).containsExactly("healthy");
        assertThat(letter.getProperty("HOPBOUND_DEAD_LETTER")).startsWith("parked chain: ");

        tracing.releaseChain(Messages.REQUEST_ID);
        replay(letter);
        assertThat(heard.await(2)).containsExactly("healthy", "parked");
    }

    private MessageExt readDeadLetter() throws Exception {
        stored(deadLetters, 1);
        BROKER.createTopic(deadLetters, 1); // Before 4.9 the broker makes it write-only.
        DefaultLitePullConsumer reader = litePullConsumer(uniqueName("operator"), deadLetters);
        List<MessageExt> read = new ArrayList<>();
        Wait.until("the dead letter", () -> read.addAll(reader.poll(100)));
        return read.get(0);
    }

    private Message runaway(String body) {
        return Messages.legacy(topic, body, 20, true);
    }

    private Listening.Listener hearing(Listening.Listener listener) {
        return messages -> {
            messages.forEach(message -> heard.add(Messages.bodyOf(message)));
            return listener.onMessages(messages);
        };
    }

    /** As an operator does by hand, with the mark that {@code hopbound replay} would add. */
    private void replay(MessageExt letter) throws Exception {
        Message copy = new Message(letter.getProperty("RETRY_TOPIC"), letter.getBody());
        copy.getProperties().putAll(letter.getProperties());
        copy.putUserProperty("HOPBOUND_REPLAY_OF", letter.getMsgId());
        untracedProducer().send(copy);
    }

    private void sendList(Message... messages) throws Exception {
        untracedProducer().send(Arrays.asList(messages));
        stored(topic, messages.length);
    }

    private void installForLists(DefaultMQPushConsumer consumer, int size) {
        consumer.setConsumeMessageBatchMaxSize(size);
        tracing.install(consumer);
    }

    private void installBroadcasting(DefaultMQPushConsumer consumer) {
        Version.assume5("MessageModel in the package that this test is compiled against");
        consumer.setMessageModel(MessageModel.BROADCASTING);
        tracing.install(consumer);
    }

    @SuppressWarnings("deprecation") // It is the namespace that every version has.
    private void installInNamespace(DefaultMQPushConsumer consumer, String namespace) {
        apart(consumer).setNamespace(namespace);
        consumer.setMaxReconsumeTimes(0);
        tracing.install(consumer);
    }

    /** Starts a consumer whose first dead letter the broker refuses. */
    private void failToParkOnce(Listening how, int listSize, Listening.Listener listener) throws Exception {
        consumer(how, consumer -> refuseDeadLetters(consumer, listSize, 1), hearing(listener));
    }

    @SuppressWarnings("deprecation") // There is no other way to the client's own producer.
    private void refuseDeadLetters(DefaultMQPushConsumer consumer, int listSize, int refusals) {
        installForLists(apart(consumer), listSize);
        Mishaps.refuseFirstAttempts(
                MQClientManager.getInstance()
                        .getOrCreateMQClientInstance(consumer)
                        .getDefaultMQProducer(),
                refusals);
    }
}
