package dev.hopbound.plugin;

import static dev.hopbound.plugin.Messages.DEEP;
import static dev.hopbound.plugin.Messages.PATH_KEY;
import static dev.hopbound.plugin.Messages.TOO_DEEP;
import static dev.hopbound.plugin.Messages.assertFolded;
import static dev.hopbound.plugin.Messages.hopsOf;
import static dev.hopbound.plugin.Messages.path;
import static dev.hopbound.plugin.Messages.pathOf;
import static dev.hopbound.plugin.Messages.traced;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.broker.Wait;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.context.propagation.ContextPropagators;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.rocketmq.acl.common.AclClientRPCHook;
import org.apache.rocketmq.acl.common.SessionCredentials;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.utils.MessageUtil;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageBatch;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Each way into a broker's store, on a broker with the jar and on its twin without. */
@ParameterizedClass
@MethodSource("twins")
class TwinBrokersIT {
    private final Twins twins;
    private final Site with;
    private final Site without;

    TwinBrokersIT(Twins twins) {
        this.twins = twins;
        with = twins.with;
        without = twins.without;
    }

    static Stream<Twins> twins() {
        return Plugin.versions().map(Twins::new);
    }

    @Scenario
    void saysThatItIsActiveAndHow() {
        assertThat(with.logged("INFO RocketmqBroker - Hopbound", "is active"))
                .singleElement()
                .asString()
                .containsPattern("Hopbound \\d\\S+ is active on RocketMQ " + twins.version)
                .contains(twins.isRocketmq5() ? "put hook" : "wrapper", "service file");
        assertThat(without.logged("Hopbound")).isEmpty();
    }

    @Scenario
    void foldsEveryDialectIntoTheAnchorThatBoundOnlyHooksWrite() throws Exception {
        String topic = twins.topic("dialects");
        DefaultMQProducer boundOnly = new DefaultMQProducer(Site.newGroup(), Site.signer());
        RocketMqTracing.builder(propagating()).setBoundOnly(true).build().install(boundOnly);
        without.start(boundOnly);

        Map<String, String> paths = new LinkedHashMap<>();
        Stream.of(PATH_KEY, "EagleEye-RpcID", "p-pradar-rpcid", "tlogSpanId", "RPCID")
                .forEach(key -> paths.put(key, "app|" + path(TOO_DEEP)));
        paths.put("SOFA_TRACER_CONTEXT", "tcid=0a0fe8&spid=" + path(TOO_DEEP) + "&pspid=0.1&sample=true&user=7&");
        int count = 0;
        for (Map.Entry<String, String> field : paths.entrySet()) {
            for (String sender : Arrays.asList("unreadable", "7c1d52e09ab34f66:19f4c2aa07d3e6b1:0:1")) {
                Supplier<Message> message = () -> {
                    Message next = Messages.with(topic, field.getKey(), field.getValue());
                    next.putUserProperty("uber-trace-id", sender);
                    return next;
                };
                assertThat(without.accepts(message.get())).isFalse();
                assertThat(with.accepts(message.get())).isTrue();
                boundOnly.send(message.get());

                count++;
                MessageExt folded = with.stored(topic, count).get(count - 1);
                MessageExt expected = without.stored(topic, count).get(count - 1);
                assertThat(withoutId(folded)).isEqualTo(withoutId(expected));
                assertThat(folded.getBody()).isEqualTo(expected.getBody());
                assertThat(hopsOf(folded)).isEqualTo(TOO_DEEP);
            }
        }
    }

    @Scenario
    void boundsWhatOtherTracersPileUp() throws Exception {
        String topic = twins.topic("repeats");
        List<Message> piled = Arrays.asList(
                Messages.with(topic, "X-B3-TraceId", String.join(",", Collections.nCopies(2_500, "463ac35c9f6413ad"))),
                Messages.with(topic, "baggage", String.join(",", Collections.nCopies(2_500, "sentry-release=1.7"))),
                Messages.with(topic, "Request-Id", "|7d20aa41." + path(TOO_DEEP) + "."));

        for (Message message : piled) {
            assertThat(without.accepts(message)).isFalse();
            assertThat(with.accepts(message)).isTrue();
        }

        List<MessageExt> stored = with.stored(topic, 3);
        assertThat(stored.get(0).getProperty("X-B3-TraceId")).isEqualTo("463ac35c9f6413ad");
        assertThat(stored.get(1).getProperty("baggage")).isEqualTo("sentry-release=1.7");
        assertThat(stored.get(2).getProperty("Request-Id")).matches("\\|7d20aa41\\.[\\d.]{1,48}\\.");
    }

    @Scenario
    void trimsThePropertyThatARuleNames() throws Exception {
        String topic = twins.topic("history");
        Message message = Messages.with(topic, "errors", "first " + path(TOO_DEEP) + " newest");
        assertThat(with.accepts(message)).isFalse();

        with.setTrim("errors=1024");

        assertThat(with.accepts(message)).isTrue();
        assertThat(with.first(topic).getProperty("errors"))
                .hasSizeLessThanOrEqualTo(1_024)
                .matches("first .* bytes cut.* newest");
        with.awaitLog("Hopbound trimmed a property: topic=history", "key=errors");
    }

    @Scenario
    void anUpgradedServiceCarriesTheChainOn() throws Exception {
        String topic = twins.topic("upgrade");
        String next = with.topic("upgraded");
        assertThat(without.accepts(traced(topic, TOO_DEEP))).isFalse();
        with.producer.send(traced(topic, TOO_DEEP));

        RocketMqTracing tracing = RocketMqTracing.create(propagating());
        DefaultMQProducer producer = new DefaultMQProducer(Site.newGroup(), Site.signer());
        DefaultMQPushConsumer consumer = with.consumer(topic);
        tracing.install(producer);
        tracing.install(consumer);
        with.start(producer);
        consume(consumer, message -> producer.send(new Message(next, message.getBody())));

        assertThat(with.first(next).getProperty("tracestate")).contains("-00020001-");
        assertFolded(with.first(next), TOO_DEEP + 1);
    }

    @Scenario
    void foldsTheMembersOfABatchThatNeedIt() throws Exception {
        String topic = twins.topic("batch");
        for (Site site : twins.both()) {
            site.producer.send(Arrays.asList(traced(topic, DEEP), traced(topic, 3), traced(topic, DEEP + 1)));
        }

        assertThat(without.stored(topic, 3)).map(Messages::pathOf).containsExactly(path(DEEP), path(3), path(DEEP + 1));
        List<MessageExt> members = with.stored(topic, 3);
        assertFolded(members.get(0), DEEP);
        assertThat(pathOf(members.get(1))).isEqualTo(path(3));
        assertFolded(members.get(2), DEEP + 1);
    }

    @Scenario
    void foldsAPathThatASendHookPutOnTheBatchItself() throws Exception {
        assumeTrue(twins.version.matches("4\\.9\\..*|5\\.[01]\\..*"), "The others drop a batch's own properties");
        String topic = twins.topic("wrapper");
        for (Site site : twins.both()) {
            MessageBatch batch = MessageBatch.generateFromList(Arrays.asList(traced(topic, 3), traced(topic, 3)));
            batch.setBody(batch.encode());
            batch.putUserProperty(PATH_KEY, path(DEEP));
            site.producer.send(batch);
        }

        assertThat(without.stored(topic, 2)).map(Messages::pathOf).containsOnly(path(DEEP));
        with.stored(topic, 2).forEach(member -> assertFolded(member, DEEP));
    }

    @Scenario
    void aDelayedMessageIsFoldedOnce() throws Exception {
        assertFoldedOnce("level", message -> message.setDelayTimeLevel(2));
    }

    @Scenario
    void aTimedMessageIsFoldedOnce() throws Exception {
        assumeTrue(twins.isRocketmq5());
        assertFoldedOnce("timer", message -> message.setDelayTimeMs(1_000));
    }

    @Scenario
    void aTransactionIsCheckedBackAndCommitted() throws Exception {
        String topic = twins.topic("transaction");
        assertThatThrownBy(() -> new CommitOnCheckBack()
                        .producerAt(without)
                        .sendMessageInTransaction(traced(topic, TOO_DEEP), null))
                .isInstanceOf(MQClientException.class)
                .rootCause()
                .hasMessageContaining("CODE: 13");

        CommitOnCheckBack listener = new CommitOnCheckBack();
        listener.producerAt(with).sendMessageInTransaction(traced(topic, TOO_DEEP), null);

        assertFolded(with.first(topic), TOO_DEEP);
        assertFolded(listener.checked.get(0), TOO_DEEP);
        assertThat(with.logged("Hopbound"))
                .anyMatch(line -> line.matches(".*folded a path: topic=transaction .* count=1"));
    }

    @Scenario
    void aReplyIsFoldedForTheRequesterAndInTheStore() throws Exception {
        if (twins.version.equals("5.2.0")) {
            // With ACL on, that version refuses every reply, also without the plug-in.
            try (Site open = Site.open(twins.version, broker -> broker.jar(Plugin.JAR))) {
                assertReplyIsFolded(open, open.topic("request"));
            }
            return;
        }
        String topic = twins.topic("request");
        assertThat(pathOf(replyTo(without, topic))).isEqualTo(path(TOO_DEEP));
        assertReplyIsFolded(with, topic);
    }

    @Scenario
    void aQueueThatIsStuckOnAResendComesFree() throws Exception {
        String topic = twins.topic("resend");
        String next = twins.topic("resent");
        int levels = twins.storeAtTheLimit(topic);
        LegacyConsumer stuck = new LegacyConsumer(without, topic).resendingTo(next);
        LegacyConsumer freed = new LegacyConsumer(with, topic).resendingTo(next);

        freed.awaitOffsetPastTheFirstMessage();
        assertFolded(with.first(next), levels + 1);
        assertStuck(stuck, 2);
    }

    @Scenario
    void aResendInABatchThatTheClientRefusesSucceedsOnItsRetry() throws Exception {
        String topic = twins.topic("rebatch");
        String next = twins.topic("rebatched");
        int levels = twins.storeAtTheLimit(topic);
        LegacyConsumer stuck = new LegacyConsumer(without, topic).resendingInABatchTo(next);
        LegacyConsumer freed = new LegacyConsumer(with, topic).resendingInABatchTo(next);

        assertThat(hopsOf(with.first(next))).isEqualTo(levels + 200);
        freed.awaitDeliveries(2);
        assertFolded(freed.deliveries.get(1), levels);
        assertStuck(stuck, 2);
    }

    @Scenario
    void aMessageThatFailsIsSentBackAndThenDeadLettered() throws Exception {
        String topic = twins.topic("failing");
        int levels = twins.storeAtTheLimit(topic);
        LegacyConsumer stuck = new LegacyConsumer(without, topic).failing();
        LegacyConsumer freed = new LegacyConsumer(with, topic).failing();

        freed.awaitOffsetPastTheFirstMessage();
        MessageExt dead = with.first(freed.deadLetterTopic());
        assertFolded(dead, levels);
        // The Java client's own resend, which other languages' clients may lack, would come from another connection.
        // 5.0.0 takes no retry back, whatever its size.
        MessageExt takenBack = twins.version.equals("5.0.0") ? freed.deliveries.get(1) : dead;
        assertFolded(takenBack, levels);
        assertThat(takenBack.getBornHost()).isEqualTo(with.first(topic).getBornHost());
        assertStuck(stuck, 2);
    }

    @Scenario
    void anOrderlyQueueDrainsToTheDeadLetters() throws Exception {
        String topic = twins.topic("orderly");
        int levels = twins.storeAtTheLimit(topic);
        LegacyConsumer stuck = new LegacyConsumer(without, topic).failingInOrder();
        LegacyConsumer freed = new LegacyConsumer(with, topic).failingInOrder();

        freed.awaitOffsetPastTheFirstMessage();
        assertFolded(with.first(freed.deadLetterTopic()), levels);
        assertStuck(stuck, 4);
    }

    @Scenario
    void aFailedPopMessageIsRevived() throws Exception {
        assumeTrue(twins.isRocketmq5());
        String topic = twins.topic("pop_orders");
        int levels = twins.storeAtTheLimit(topic);
        LegacyConsumer lost = new LegacyConsumer(without, topic).poppingAndFailingOnce();
        LegacyConsumer revived = new LegacyConsumer(with, topic).poppingAndFailingOnce();

        revived.awaitDeliveries(2);
        assertFolded(revived.deliveries.get(1), levels);
        assertThat(with.logged("Hopbound")).anyMatch(line -> line.contains("folded a path: topic=pop_orders "));
        without.awaitLog("revive error");
        assertThat(lost.deliveries).hasSize(1);
    }

    @Scenario
    void aMessageWithNothingToFoldIsStoredByteForByte() throws Exception {
        String topic = twins.topic("healthy");
        for (Site site : twins.both()) {
            for (Message message : healthy(topic)) {
                site.producer.send(message);
            }
            MessageBatch batch = MessageBatch.generateFromList(healthy(topic));
            batch.setBody(batch.encode());
            MessageAccessor.putProperty(batch, MessageConst.PROPERTY_UNIQ_CLIENT_MESSAGE_ID_KEYIDX, "BATCH");
            site.producer.send(batch);
            site.stored(topic, 2 * healthy(topic).size());
        }

        assertThat(timeless(with.broker.storedRecords(topic))).isEqualTo(timeless(without.broker.storedRecords(topic)));
        assertThat(with.logged("Hopbound", "topic=healthy")).isEmpty();
    }

    @Scenario
    void aBadSignatureIsStillRefused() throws Exception {
        String topic = with.topic("signed");
        SessionCredentials wrong = new SessionCredentials(Site.ACCOUNT.name(), "not-the-secret");
        DefaultMQProducer stranger = with.start(new DefaultMQProducer(Site.newGroup(), new AclClientRPCHook(wrong)));

        assertThatThrownBy(() -> stranger.send(traced(topic, TOO_DEEP)))
                .hasStackTraceContaining("heck signature failed");
        assertThat(with.logged("Hopbound", "topic=signed")).isEmpty();
    }

    @Scenario
    void theBrokersStatusAndDelayOffsetsAreStillServed() throws Exception {
        for (Site site : twins.both()) {
            // A RocketMQ 4 broker has no status until it has taken its first sample, a second after its start.
            Wait.until("a status", () -> catchThrowable(() -> statusNames(site)) == null);
        }
        assertThat(statusNames(with)).isEqualTo(statusNames(without)).contains("remainHowManyDataToFlush");
        RemotingCommand request = RemotingCommand.createRequestCommand(RequestCode.GET_ALL_DELAY_OFFSET, null);
        RemotingCommand offsets =
                with.admin().getRemotingClient().invokeSync(with.broker.address(), request, Site.TIMEOUT_MILLIS);
        assertThat(offsets.getCode()).as(offsets.getRemark()).isZero();
        assertThat(offsets.getBody()).asString(UTF_8).contains("offsetTable");
    }

    @Scenario
    void observingNamesTheCulpritAndChangesNothing() throws Exception {
        String topic = with.topic("observed");
        with.setMode(topic, "observe");
        Message delayed = traced(topic, DEEP);
        delayed.setDelayTimeLevel(1);
        String id = with.producer.send(delayed).getMsgId();

        assertThat(with.accepts(traced(topic, TOO_DEEP))).isFalse();
        assertThat(pathOf(with.first(topic))).isEqualTo(path(DEEP));
        assertThat(with.logged("Hopbound", "topic=observed"))
                .first()
                .asString()
                .containsPattern("WARN RocketmqBroker - Hopbound would fold a path: topic=observed"
                        + " producer=127\\.0\\.0\\.1:\\d+ key=rpcId depth=5000 hops=5000 length=9999 digest=[0-9a-f]{16}"
                        + " msgId=" + id + " count=1$");
    }

    private static void assertReplyIsFolded(Site site, String topic) throws Exception {
        assertFolded(replyTo(site, topic), TOO_DEEP);
        assertFolded(site.first("DefaultCluster_REPLY_TOPIC"), TOO_DEEP);
    }

    private void assertFoldedOnce(String name, Step<Message> delay) throws Exception {
        String topic = twins.topic(name);
        Message delayed = traced(topic, TOO_DEEP);
        delay.take(delayed);
        assertThat(without.accepts(delayed)).isFalse();
        with.producer.send(delayed);
        with.producer.send(traced(topic, TOO_DEEP));

        List<MessageExt> stored = with.stored(topic, 2);
        assertFolded(stored.get(0), TOO_DEEP);
        assertThat(pathOf(stored.get(1))).isEqualTo(pathOf(stored.get(0)));
    }

    /** Had the broker taken the message back, a later delivery would come from the retry topic, or not at all. */
    private static void assertStuck(LegacyConsumer consumer, int deliveries) throws InterruptedException {
        consumer.awaitDeliveries(deliveries);
        assertThat(consumer.deliveries)
                .map(MessageExt::getCommitLogOffset)
                .containsOnly(consumer.deliveries.get(0).getCommitLogOffset());
        assertThat(consumer.offset()).isLessThan(1);
    }

    private static List<Message> healthy(String topic) {
        String atTheThreshold = path(512) + "1";
        List<Message> messages = Arrays.asList(
                new Message(topic, new byte[] {1}),
                traced(topic, 3),
                Messages.with(topic, PATH_KEY, atTheThreshold),
                Messages.with(topic, "notAPathKey", path(DEEP)),
                Messages.with(topic, "sftc_head", "tcid=0a0fe8&spid=0.1&note=" + path(1_000) + "&"),
                Messages.with(topic, "odd", "a\u0001b\u0002\u0002c"));
        messages.forEach(message ->
                MessageAccessor.putProperty(message, MessageConst.PROPERTY_UNIQ_CLIENT_MESSAGE_ID_KEYIDX, "SAME"));
        return messages;
    }

    /** Leaves out what two runs cannot share: the place in the log, the two times and the two addresses. */
    private static List<ByteBuffer> timeless(List<byte[]> records) {
        List<ByteBuffer> comparable = new ArrayList<>();
        for (byte[] record : records) {
            Arrays.fill(record, 28, 36, (byte) 0);
            Arrays.fill(record, 40, 72, (byte) 0);
            comparable.add(ByteBuffer.wrap(record));
        }
        return comparable;
    }

    private static Map<String, String> withoutId(Message message) {
        return message.getProperties().entrySet().stream()
                .filter(entry -> !entry.getKey().equals(MessageConst.PROPERTY_UNIQ_CLIENT_MESSAGE_ID_KEYIDX))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Leaves out the names that end in a folder, or in a delay level that has been used so far. */
    private static Set<String> statusNames(Site site) throws Exception {
        return site
                .admin()
                .getBrokerRuntimeInfo(site.broker.address(), Site.TIMEOUT_MILLIS)
                .getTable()
                .keySet()
                .stream()
                .filter(name -> !name.contains("_"))
                .collect(Collectors.toSet());
    }

    private static Message replyTo(Site site, String topic) throws Exception {
        DefaultMQProducer requester = site.start(new DefaultMQProducer(Site.newGroup(), Site.signer()));
        consume(site.consumer(topic), request -> {
            // RocketMQ 4.7.0 forgets to store this, and the reply's topic is named after it.
            MessageAccessor.putProperty(request, MessageConst.PROPERTY_CLUSTER, "DefaultCluster");
            Message reply = MessageUtil.createReplyMessage(request, "reply".getBytes(UTF_8));
            reply.putUserProperty(PATH_KEY, path(TOO_DEEP));
            site.producer.send(reply);
        });
        return requester.request(traced(topic, 3), 2L * Site.TIMEOUT_MILLIS);
    }

    private static void consume(DefaultMQPushConsumer consumer, Step<MessageExt> step) throws Exception {
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            try {
                step.take(messages.get(0));
                return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
            } catch (Exception e) {
                return ConsumeConcurrentlyStatus.RECONSUME_LATER;
            }
        });
        consumer.start();
    }

    private static OpenTelemetry propagating() {
        return OpenTelemetry.propagating(ContextPropagators.create(HopboundPropagator.create()));
    }

    private interface Step<T> {
        void take(T message) throws Exception;
    }
}
