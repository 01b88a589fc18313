package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.hopbound.broker.EmbeddedBroker;
import dev.hopbound.broker.Wait;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.common.TlsMode;
import org.apache.rocketmq.remoting.netty.TlsSystemConfig;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a real broker, with a consumer that really is stuck: the broker refuses to take its failed message back. */
@Tag("clusters")
class ScanIT {
    /** A retry carries the group's name, so a long one leaves a wide margin on every broker version. */
    private static final String GROUP = Samples.repeat("g", 110);

    private static final String BODY = "confidential-body";
    /** Leaves room for what a broker adds on a send, but not for what it adds on a retry. */
    private static final int STUCK_LEVELS = 16_280;

    private static SelfSigned certificate;
    private static String stuckId;
    private static EmbeddedBroker broker;
    private static DefaultMQProducer producer;
    private static final List<DefaultMQPushConsumer> consumers = new ArrayList<>();
    private static final AtomicBoolean retriedLocally = new AtomicBoolean();

    @BeforeAll
    static void stickAQueue(@TempDir Path folder) throws Exception {
        certificate = new SelfSigned(folder);
        TlsSystemConfig.tlsMode = TlsMode.PERMISSIVE;
        TlsSystemConfig.tlsTestModeEnable = false;
        TlsSystemConfig.tlsServerCertPath = certificate.pem.toString();
        TlsSystemConfig.tlsServerKeyPath = certificate.key.toString();
        TlsSystemConfig.tlsServerNeedClientAuth = "require";
        TlsSystemConfig.tlsServerAuthClient = true;
        TlsSystemConfig.tlsServerTrustCertPath = certificate.pem.toString();
        broker = EmbeddedBroker.start();
        for (String topic : new String[] {
            "alerts", "billing", "chat", "empty", "x_buried", "x_twice", "x_loop", "x_ORDER_REPLY_TOPIC"
        }) {
            broker.createTopic(topic, 2);
        }
        producer = broker.connect(new DefaultMQProducer("senders"));
        producer.setSendMsgTimeout(Scene.TIMEOUT_MILLIS);
        producer.start();
        send("alerts", 0, 3);
        send("alerts", 1, 3);
        stuckId = send("alerts", 1, STUCK_LEVELS);
        send("alerts", 1, 3);
        send("x_buried", 0, 5_000);
        for (int i = 0; i < 50; i++) {
            send("x_buried", 0, 3);
        }
        for (int i = 0; i < 16; i++) {
            send("chat", 0, 3);
        }
        send("x_loop", 0, "rpcId", "1.0.1763123.4201336.2168578.100016204");
        send("x_ORDER_REPLY_TOPIC", 0, "ourId", Samples.path(100));
        for (int round = 0; round < 10; round++) {
            Message message = new Message("x_twice", "", "order-7", BODY.getBytes(UTF_8));
            message.putUserProperty("reqId", "R-17");
            message.putUserProperty("rpcId", Samples.path(200 + 2 * round));
            producer.send(message);
            for (int healthy = 0; healthy < 20; healthy++) {
                send("x_twice", healthy % 2, "reqId", "R-" + round + "-" + healthy);
            }
        }
        send("billing", 1, 500);
        Wait.until("the last message", () -> !broker.storedMessages("billing").isEmpty());
        consume(GROUP, (messages, context) -> {
            if (messages.get(0).getProperty("rpcId").length() < 100) {
                return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
            }
            // Only a message that the broker would not take back comes again from the same queue and offset.
            retriedLocally.compareAndSet(
                    false,
                    messages.get(0).getReconsumeTimes() > 0 && messages.get(0).getQueueOffset() == 1);
            return ConsumeConcurrentlyStatus.RECONSUME_LATER;
        });
        Wait.until("the consumer to retry on its own", retriedLocally::get);
        Wait.until("the offsets to be committed", () -> committed(GROUP, 0) == 1 && committed(GROUP, 1) == 1);
    }

    @AfterAll
    static void stop() throws Exception {
        consumers.forEach(DefaultMQPushConsumer::shutdown);
        producer.shutdown();
        broker.close();
    }

    @Test
    void theJarNamesTheStuckQueueAndLeavesNoTrace(@TempDir Path folder) throws Exception {
        Jar run = new Jar(folder, "scan", "--namesrv", broker.nameServerAddress(), "--group", GROUP, "--watch", "1");

        assertThat(run.out)
                .startsWith("STUCK: 1 of ")
                .contains("topic alerts, broker embedded, queue 1, offset 1", "rpcId");
        assertThat(run.err).contains("Watching 1 queue", "] alerts").doesNotContain("error", "WARN");
        assertThat(run.out + run.err).doesNotContain(BODY);
        assertThat(run.exitCode).isEqualTo(1);
        assertThat(run.home).isEmptyDirectory();
        for (int queue = 0; queue < 2; queue++) {
            assertThat(committed(GROUP, queue)).isEqualTo(1);
            assertThat(committed("TOOLS_CONSUMER", queue)).isEqualTo(-1);
        }
    }

    @Test
    void ranksTopicsByHowNearTheLimitTheyAre() {
        Run run = scan("--json");

        List<String> ranking = new ArrayList<>();
        for (JsonElement topic : run.json().getAsJsonArray("topics")) {
            ranking.add(topic.getAsJsonObject().get("topic").getAsString() + " "
                    + topic.getAsJsonObject().get("risk"));
        }
        assertThat(ranking)
                .filteredOn(topic -> !topic.startsWith("%") && !topic.startsWith("x_"))
                .containsExactly("alerts \"near_limit\"", "billing \"growing\"", "chat \"ok\"", "empty null");
        assertThat(run.json().getAsJsonArray("errors")).isEmpty();
        assertThat(run.out).doesNotContain(BODY);
        assertThat(scan().out)
                .containsSubsequence("AT RISK: 5 of", "NEAR LIMIT", "alerts (rpcId)", "GROWING", "billing");
    }

    @Test
    void countsBytesAsTheBrokerStoredThem() {
        MessageExt stored = broker.storedMessages("billing").get(0);
        String encoded = MessageDecoder.messageProperties2String(stored.getProperties());

        JsonObject largest =
                scan("--json", "--topic", "billing").first("topics").getAsJsonObject("largest");

        // 4.9 leaves out the last separator.
        assertThat(largest.get("bytes").getAsInt()).isEqualTo(encoded.length() + (encoded.endsWith("\2") ? 0 : 1));
    }

    @Test
    void findsAPathFiftyMessagesBackUnlessToldToReadFewer() {
        Run newest = scan("--topic", "x_buried", "--samples", "50");
        Run all = scan("--topic", "x_buried");

        assertThat(newest.out)
                .startsWith("OK: 0 of 1 topic at risk, judged by 50 messages: the newest in each of 2 queues");
        assertThat(newest.exitCode).isZero();
        assertThat(all.out).contains("GROWING", "1/51");
        assertThat(all.exitCode).isEqualTo(1);
    }

    @Test
    void aGroupThatGetsPastTheMessageIsNotStuck() throws Exception {
        consume("healthy", (messages, context) -> ConsumeConcurrentlyStatus.CONSUME_SUCCESS);
        Wait.until("the group to catch up", () -> committed("healthy", 1) == 3);
        assertThat(scan("--group", "healthy").out).startsWith("OK: 0 of ");
    }

    @Test
    void aGroupThatPassesTheMessageWhileWatchedIsNotStuck() throws Exception {
        Scene.commit(producer, "slow", new MessageQueue("alerts", "embedded", 0), 1);
        commit("slow", 1);

        Run run = new Run(
                new ByteArrayInputStream(new byte[0]),
                UTF_8,
                Samples.map(),
                line -> {
                    if (line.startsWith("Watching")) {
                        commit("slow", 2);
                    }
                },
                "scan",
                "-n",
                broker.nameServerAddress(),
                "-g",
                "slow",
                "--watch",
                "1");

        assertThat(run.out).startsWith("OK: 0 of ").contains("Not counted: 1 message at risk in alerts");
        assertThat(run.exitCode).isZero();
    }

    @Test
    @SuppressWarnings("deprecation")
    void givesTheVerdictThatInspectGivesOnWhatAClientShows() throws Exception {
        MessageExt shown = producer.getDefaultMQProducerImpl()
                .getMqClientFactory()
                .getMQAdminImpl()
                .viewMessage("alerts", stuckId);
        MessageAccessor.putProperty(shown, "MIN_OFFSET", "0");
        MessageAccessor.putProperty(shown, "MAX_OFFSET", "3");

        JsonObject inspected = Run.inspectAsJson(shown.toString()).first("messages");
        JsonObject scanned = scan("--json", "--group", GROUP, "--watch", "0").first("stuck");

        assertThat(scanned.get("risk")).isEqualTo(inspected.get("risk"));
        assertThat(scanned.get("resendsLeft")).isEqualTo(inspected.get("resendsLeft"));
        assertThat(scanned.get("resendsLeft").getAsInt()).isZero();
        assertThat(scanned.get("bytesAsDelivered")).isEqualTo(inspected.get("bytes"));
    }

    @Test
    void aScanEndsWithACommandOnlyIfThatGetsFurther() {
        for (String topic : new String[] {"billing", "chat", "alrets"}) {
            assertThat(scan("--topic", topic).out).doesNotContain("Next");
            assertThat(scan("--topic", topic, "--json").json().getAsJsonArray("next"))
                    .isEmpty();
        }
        assertThat(scan("--topic", "billing").out)
                .startsWith("AT RISK")
                .contains("\nQueues: 0 of")
                .doesNotContain("OK:");
        assertThat(scan("--topic", "alerts").out)
                .contains("rescue --namesrv " + broker.nameServerAddress() + " --group " + GROUP);
        assertThat(scan("--group", GROUP, "--watch", "0").next())
                .containsExactly("rescue", "--namesrv", broker.nameServerAddress(), "--group", GROUP);
    }

    @Test
    void onlyTheClustersOwnReplyTopicIsSkippedAndThatIsSaid() {
        Run run = scan("--json");

        assertThat(run.json().get("topics").toString()).contains("x_ORDER_REPLY_TOPIC");
        assertThat(run.json().get("skippedTopics").toString())
                .contains("DefaultCluster_REPLY_TOPIC", "SCHEDULE_TOPIC_XXXX")
                .doesNotContain("ORDER");
        assertThat(scan().out).contains("Not read: ");
    }

    @Test
    void aLongPathIsSpottedUnderAnyKey() {
        assertThat(scan("--topic", "x_ORDER_REPLY_TOPIC").out)
                .contains("GROWING", "'ourId'", "otel.hopbound.path.keys");
    }

    @Test
    void aLoopStandsOutByItsHopsThoughItsMessagesAreSmall() {
        Run run = scan("--topic", "x_loop");

        assertThat(run.out).startsWith("OK").contains("Chains: 0 chains growing, and 1 more", "Hops            16,204");
        assertThat(scan("--topic", "chat").out).contains("Hops").doesNotContain("Runaway", "Chain");
        assertThat(scan("--topic", "x_buried").out).contains("Runaway loop? A chain in x_buried has made 5,000 hops");
    }

    @Test
    void theResendsLeftOfALoopAmongHealthyTrafficAreMeasured() {
        Run run = scan("--topic", "x_twice", "--json");

        JsonObject largest = run.first("topics").getAsJsonObject("largest");
        int left = (32_767 - largest.get("bytesAsDelivered").getAsInt()) / 4;
        assertThat(largest.get("resendsLeft").getAsInt()).isEqualTo(left);
        assertThat(run.json().getAsJsonArray("chains")).hasSize(1);
        assertThat(run.first("chains").get("roundsLeft").getAsInt()).isEqualTo(left);
        assertThat(run.first("chains").get("messagesRead").getAsInt()).isEqualTo(10);
        assertThat(run.exitCode).isEqualTo(1);
        assertThat(scan("--topic", "x_twice").out)
                .startsWith("GROWING: 1 chain")
                .contains("Chain R-17, growing", "keys order-7", "in rpcId, by 4 bytes a round")
                .doesNotContain("OK:", BODY);
    }

    @Test
    void speaksTlsAndShowsAClientCertificate() {
        String ca = certificate.pem.toString();
        try {
            assertThat(scan("--topic", "chat", "--tls-ca", ca).exitCode)
                    .as("with no client certificate")
                    .isEqualTo(2);
            System.setProperty("javax.net.ssl.keyStore", certificate.keyStore.toString());
            System.setProperty("javax.net.ssl.keyStorePassword", SelfSigned.PASSWORD);

            Run run = scan("--topic", "chat", "--tls-ca", ca);

            assertThat(run.out).as(run.err).startsWith("OK: 0 of 1 topic at risk, judged by 16");
            assertThat(scan("--topic", "alerts", "--tls-ca", ca).next()).containsSequence("--tls-ca", ca);
            assertThat(scan("--topic", "chat", "--tls-unverified").exitCode).isZero();
            assertThat(scan("--topic", "chat", "--tls").err).contains("does --tls-ca name its authority");
        } finally {
            System.clearProperty("javax.net.ssl.keyStore");
            System.clearProperty("javax.net.ssl.keyStorePassword");
        }
    }

    @Test
    void aMistypedNameIsAnErrorAndCreatesNothing() {
        Run topic = scan("--topic", "alrets");
        Run group = scan("--group", "nobody");

        assertThat(topic.err).contains("Topic alrets", "no such topic");
        assertThat(topic.out).startsWith("INCOMPLETE");
        assertThat(topic.exitCode).isEqualTo(2);
        assertThat(group.err).contains("The group nobody has no committed offset");
        assertThat(group.exitCode).isEqualTo(2);
        assertThat(scan("--json").out).doesNotContain("alrets", "nobody", "TOOLS_CONSUMER");
        assertThat(committed("nobody", 0)).isEqualTo(-1);
    }

    @Test
    void saysHowFarItGotWhenTimeRunsOut() {
        // The watch uses up the time, unless the scan is still connecting when it ends.
        Run run = Run.withShortTimeout(2, "reached after", seconds -> scan("--watch", "600", "--timeout", seconds));

        assertThat(run.err).containsPattern("The time limit was reached after 0 of \\d+ topics. Raise --timeout");
        assertThat(run.out).startsWith("INCOMPLETE");
        assertThat(run.exitCode).isEqualTo(2);
    }

    private static Run scan(String... options) {
        List<String> args = new ArrayList<>();
        Collections.addAll(args, "scan", "--namesrv", broker.nameServerAddress());
        if (!Arrays.asList(options).contains("--watch")) {
            Collections.addAll(args, "--watch", "0");
        }
        Collections.addAll(args, options);
        return Run.of(args.toArray(new String[0]));
    }

    private static long committed(String group, int queue) {
        consumers.forEach(Scene::commitNow);
        return broker.committedOffset(group, "alerts", queue);
    }

    private static void commit(String group, long offset) {
        Scene.commit(producer, group, new MessageQueue("alerts", "embedded", 1), offset);
    }

    private static String send(String topic, int queue, int levels) throws Exception {
        return send(topic, queue, "rpcId", Samples.path(levels));
    }

    private static String send(String topic, int queue, String key, String value) throws Exception {
        Message message = new Message(topic, BODY.getBytes(StandardCharsets.UTF_8));
        message.putUserProperty(key, value);
        return producer.send(message, (queues, sent, argument) -> queues.get(queue), null)
                .getOffsetMsgId();
    }

    private static void consume(String group, MessageListenerConcurrently listener) throws Exception {
        DefaultMQPushConsumer consumer = broker.connect(new DefaultMQPushConsumer(group));
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.subscribe("alerts", "*");
        consumer.registerMessageListener(listener);
        consumers.add(consumer);
        consumer.start();
    }
}
