package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A queue that starts with a message stored at the limit, with and without Hopbound. */
class RescueIT extends BrokerScenario {
    private static final String HUGE = Loop.firstBody("huge");
    private static final String NEXT = Loop.firstBody("next");

    @Test
    void aFailingConcurrentListenerIsStuckUntilTheConsumerIsUpgraded() throws Exception {
        storeHugeThenNext();
        Inbox<Seen> beforeUpgrade = new Inbox<>();
        DefaultMQPushConsumer old = consumer(Listening.CONCURRENT, RescueIT::retryTwice, failingOnHuge(beforeUpgrade));
        // The third call is the client's own retry, once the broker has refused to take the message back.
        beforeUpgrade.await(3);
        old.shutdown();
        assertThat(BROKER.committedOffset(group, topic, 0)).isLessThan(1);
        assertThat(BROKER.storedMessages("%RETRY%" + group)).isEmpty();
        assertThat(BROKER.storedMessages("%DLQ%" + group)).isEmpty();

        consumer(Listening.CONCURRENT, this::upgradeAndRetryTwice, failingOnHuge(seen));

        Messages.assertCompacted(stored("%RETRY%" + group, 1).get(0).getProperties());
        assertDeadLetteredAndDrained();
    }

    @Test
    void aFailingOrderlyListenerBlocksItsQueueUntilTheConsumerIsUpgraded() throws Exception {
        storeHugeThenNext();
        Inbox<Seen> beforeUpgrade = new Inbox<>();
        DefaultMQPushConsumer old = consumer(Listening.ORDERLY, RescueIT::retryTwice, failingOnHuge(beforeUpgrade));
        assertBlocked(beforeUpgrade);
        old.shutdown();

        consumer(Listening.ORDERLY, this::upgradeAndRetryTwice, failingOnHuge(seen));

        assertDeadLetteredAndDrained();
    }

    @Test
    void anOrderlyListenerWithNoMaximumStaysBlockedAsItWouldOnAnyMessage() throws Exception {
        storeHugeThenNext();

        tracedConsumer(Listening.ORDERLY, failingOnHuge(seen));

        assertBlocked(seen);
    }

    @Test
    void aFailedPopMessageIsNotRedeliveredBecauseTheBrokerRetriesItsOwnCopy() throws Exception {
        Version.assume5("pop");
        storeHugeThenNext();

        tracedConsumer(Listening.POP, Seen.into(seen, message -> message.getReconsumeTimes() > 1));

        // The small message failed later than the huge one, and has come back twice.
        assertThat(seen.await(4)).extracting(delivery -> delivery.body).containsExactly(HUGE, NEXT, NEXT, NEXT);
    }

    @ParameterizedTest
    @EnumSource(Listening.class)
    void withoutHopboundAResendIsRefused(Listening how) throws Exception {
        storeAtTheLimit(HUGE);
        Loop loop = new Loop(producer(LegacyTracer::install), Resend.COPIED_PROPERTIES, Delay.LEVEL, 3);

        consumer(how, LegacyTracer::install, loop);

        assertThat(loop.refusals.first()).hasMessageContaining("CODE: 13");
        assertThat(BROKER.storedMessages(topic)).hasSize(1);
    }

    static Stream<Arguments> listenersAndResends() {
        return Arrays.stream(Listening.values())
                .flatMap(how -> Arrays.stream(Resend.values()).map(resend -> arguments(how, resend)));
    }

    @ParameterizedTest
    @MethodSource("listenersAndResends")
    void withHopboundAResendSucceeds(Listening how, Resend resend) throws Exception {
        storeAtTheLimit(HUGE);
        Loop loop = new Loop(tracedProducer(), resend, Delay.LEVEL, 3);

        tracedConsumer(how, loop);

        List<MessageExt> stored = stored(topic, 3);
        Messages.assertNeverLarger(stored);
        assertThat(stored.get(1).getStoreSize()).isLessThan(1_024);
        assertThat(loop.refusals.all()).isEmpty();
    }

    @Test
    void aRetryThatTheBrokerAcceptsKeepsItsLongPathButIsSmallWhenConsumed() throws Exception {
        untracedProducer().send(Messages.legacy(topic, HUGE, 32_000, false));

        tracedConsumer(Listening.CONCURRENT, Seen.into(seen, message -> message.getReconsumeTimes() > 0));

        Seen retry = seen.await(2).get(1);
        assertThat(retry.reconsumeTimes).isEqualTo(1);
        Messages.assertCompacted(retry.properties);
        assertThat(stored("%RETRY%" + group, 1).get(0).getStoreSize()).isGreaterThan(32_000);
    }

    private void storeHugeThenNext() throws Exception {
        storeAtTheLimit(HUGE);
        untracedProducer().send(Messages.plain(topic, NEXT));
    }

    private static void retryTwice(DefaultMQPushConsumer consumer) {
        consumer.setMaxReconsumeTimes(2);
    }

    private void upgradeAndRetryTwice(DefaultMQPushConsumer consumer) {
        retryTwice(consumer);
        tracing.install(consumer);
    }

    private static Listening.Listener failingOnHuge(Inbox<Seen> inbox) {
        return Seen.into(inbox, message -> !Messages.bodyOf(message).equals(HUGE));
    }

    private void assertBlocked(Inbox<Seen> calls) throws InterruptedException {
        assertThat(calls.await(20)).extracting(call -> call.body).containsOnly(HUGE);
        assertThat(BROKER.storedMessages("%DLQ%" + group)).isEmpty();
    }

    private void assertDeadLetteredAndDrained() throws InterruptedException {
        MessageExt deadLetter = stored("%DLQ%" + group, 1).get(0);
        assertThat(Messages.bodyOf(deadLetter)).isEqualTo(HUGE);
        assertThat(deadLetter.getProperty("reqId")).isEqualTo(Messages.REQUEST_ID);
        Messages.assertCompacted(deadLetter.getProperties());
        awaitCommitted(2);
    }
}
