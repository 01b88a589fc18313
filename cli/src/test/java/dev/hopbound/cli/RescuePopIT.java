package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.broker.StockCluster;
import dev.hopbound.broker.Wait;
import dev.hopbound.cli.cluster.ReviveLog;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.rocketmq.common.filter.ExpressionType;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.filter.FilterAPI;
import org.apache.rocketmq.remoting.protocol.heartbeat.ConsumeType;
import org.apache.rocketmq.remoting.protocol.heartbeat.ConsumerData;
import org.apache.rocketmq.remoting.protocol.heartbeat.HeartbeatData;
import org.apache.rocketmq.remoting.protocol.heartbeat.MessageModel;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A popped message that fails is behind the offset, and the broker's own retry copy of it is refused. */
@Tag("clusters")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RescuePopIT {
    private static final String REVIVE_LOG = "rmq_sys_REVIVE_LOG_DefaultCluster";

    private static StockCluster cluster;

    @TempDir
    Path saved;

    @BeforeAll
    static void startCluster() throws IOException {
        cluster =
                Scene.quick("5.5.0").setting("registerNameServerPeriod", 10_000).start();
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @Test
    void aPushConsumerThatPopsGetsItOnce() throws Exception {
        try (Scene scene = new Scene(cluster, "popped", saved)) {
            scene.send(scene.large("stuck"), scene.small("after"));
            scene.poppingConsumer().start();
            awaitFailedRevival(cluster, scene);
            assertThat(scene.processed("stuck")).isEmpty();

            Run run = scene.rescue("--apply");

            assertThat(run.out).as(run.err).startsWith("RESCUED").doesNotContain("Offset");
            assertThat(scene.awaitProcessed("stuck").getTopic()).isEqualTo(scene.topic);
            assertThat(scene.committed()).isEqualTo(2);
            Wait.until("the copy to be acknowledged", () -> scene.scan().exitCode == 0);
            assertThat(scene.rescue("--apply").out).startsWith("OK");
            assertThat(scene.copies()).hasSize(1);
        }
    }

    /** With the plug-in, a later try of the broker's to put the original back would succeed. */
    @Test
    void aRescuedMessageDoesNotComeAgainOnceTheBrokerHasThePlugIn() throws Exception {
        try (StockCluster own = Scene.quick("5.5.0")
                        .setting("registerNameServerPeriod", 10_000)
                        .start();
                Scene scene = new Scene(own, "rescued", saved);
                Scene control = new Scene(own, "control", saved)) {
            control.commitRetries();
            control.send(control.large("stuck"));
            scene.commitRetries();
            scene.send(scene.large("stuck"));
            scene.popOne(1_000);
            awaitFailedRevival(own, scene);
            // After its second failure the broker has set a third try, which stays out of the tool's sight for 20 s.
            Wait.until("the second failure", () -> own.broker().log().split("revive error", -1).length > 2);
            long tried = tries(own, scene);
            Run run = scene.apply();
            assertThat(run.exitCode).as("%s", run).isZero();

            own.broker().stop();
            own.broker().startWithJars(Paths.get(System.getProperty("plugin.jar")));

            assertThat(own.broker().log()).containsPattern("Hopbound \\S+ is active");
            Wait.until("the next try to be due", Duration.ofMinutes(3), () -> tries(own, scene) > tried);
            // The broker works through its log in order, so it is done with that try when it has put this one back.
            control.popOne(1_000);
            Wait.until(
                    "the plug-in to let an original through",
                    () -> !own.broker().storedMessages(control.popRetryTopic()).isEmpty());
            assertThat(own.broker().storedMessages(scene.popRetryTopic())).hasSize(1);
            assertThat(scene.popOne(600_000).getKeys()).isEqualTo("stuck");
        }
    }

    @Test
    void aPopRetryTopicOfVersion2IsRefusedWithTheRemedy() throws Exception {
        try (StockCluster own =
                        Scene.quick("5.5.0").setting("enableRetryTopicV2", true).start();
                Scene scene = new Scene(own, "second", saved)) {
            scene.commitRetries();
            scene.send(scene.large("stuck"));
            scene.popOne(1_000);
            Wait.until("the scan to find it", () -> scene.scan().out.contains("popped and failed"));

            Run run = scene.apply();

            assertThat(run.out)
                    .as(run.err)
                    .contains("REFUSED", "enableRetryTopicV2", "Use the broker plug-in")
                    .doesNotContain("Next");
            assertThat(run.exitCode).isEqualTo(1);
        }
    }

    @Test
    void aTagIsNotCutSinceTheGroupPopsItsRetriesByIt() throws Exception {
        try (Scene scene = new Scene(cluster, "tagged", saved)) {
            Message message = scene.small("stuck");
            message.setTags(Samples.repeat("t", 32_600));
            failPop(scene, message);

            Run run = scene.apply("--trim", "TAGS=100");

            assertRefusedForTheFilter(run, scene);
        }
    }

    @Test
    void underAnSqlFilterNoPropertyIsCutAndNoCutIsSuggested() throws Exception {
        try (Scene scene = new Scene(cluster, "selected", saved)) {
            Message message = scene.small("stuck");
            message.putUserProperty("history", Samples.repeat("x", 32_580));
            failPop(scene, message);
            assertThat(scene.rescue("--trim", "history=100").out)
                    .as("with no filter")
                    .contains("PLANNED");

            subscribeAsAProxyDoes(scene, "history IS NOT NULL");

            assertRefusedForTheFilter(scene.apply("--trim", "history=100"), scene);
            assertRefusedForTheFilter(scene.apply(), scene);
        }
    }

    @Test
    void aStoppedGroupThatHasPoppedIsNotMovedPastAMessage() throws Exception {
        try (Scene scene = new Scene(cluster, "paused", saved)) {
            scene.commitRetries();
            scene.send(scene.small("before"));
            scene.popOne(1_000);
            Wait.until(
                    "the broker to log the pop",
                    () -> cluster.broker().storedMessages(REVIVE_LOG).stream()
                            .anyMatch(entry -> new String(entry.getBody(), UTF_8).contains(scene.group)));
            scene.send(scene.large("next"));

            Run run = scene.rescue("--apply");

            assertThat(run.out).as(run.err).contains("REFUSED", "No consumer is connected");
            assertThat(scene.committed()).isEqualTo(1);
            assertThat(scene.copies()).isEmpty();
        }
    }

    @Test
    void popStateThatCannotBeReadIsNotJudged() throws Exception {
        try (StockCluster own = Scene.quick("5.5.0")
                        .setting("popConsumerKVServiceInit", true)
                        .setting("popConsumerKVServiceEnable", true)
                        .start();
                Scene scene = new Scene(own, "stored", saved)) {
            scene.send(scene.large("stuck"));
            scene.commitAsPullConsumer(0);
            scene.popOne(1_000);
            // The store moves the offset in its own time.
            scene.commitAsPullConsumer(1);

            for (Run run : new Run[] {scene.scan(), scene.rescue("--apply")}) {
                assertThat(run.out).startsWith("INCOMPLETE");
                assertThat(run.err).contains("were not judged", "popConsumerKVServiceEnable");
                assertThat(run.exitCode).isEqualTo(2);
            }
            try (Scene pushed = new Scene(own, "pushed", saved)) {
                pushed.stickOn(pushed.large("stuck"));
                Run run = pushed.rescue("--apply");

                assertThat(run.exitCode).as("%s", run).isZero();
            }
        }
    }

    /** It runs last, as it leaves the log too long for the others. */
    @Test
    @Order(Integer.MAX_VALUE)
    void aLogThatIsReadOnlyInPartIsNotJudged() throws Exception {
        try (Scene scene = new Scene(cluster, "buried", saved)) {
            scene.commitAsPullConsumer(0);
            List<Message> filler = new ArrayList<>();
            for (int i = 0; i <= ReviveLog.NEWEST_READ; i++) {
                filler.add(new Message(REVIVE_LOG, new byte[1]));
            }
            scene.producer.send(
                    filler, new MessageQueue(REVIVE_LOG, cluster.broker().name(), 0));
            Wait.until("the log to be too long", () -> scene.scan().err.contains("only the newest 4,096 entries"));

            Run run = scene.scan();

            assertThat(run.out).startsWith("INCOMPLETE");
            assertThat(run.exitCode).isEqualTo(2);
        }
    }

    private static void failPop(Scene scene, Message message) throws Exception {
        scene.commitRetries();
        scene.send(message);
        scene.popOne(1_000);
        awaitFailedRevival(cluster, scene);
    }

    /** A proxy in the broker's process lists its gRPC clients with their filters, and with no retry topic. */
    private static void subscribeAsAProxyDoes(Scene scene, String sql) throws Exception {
        ConsumerData consumer = new ConsumerData();
        consumer.setGroupName(scene.group);
        consumer.setConsumeType(ConsumeType.CONSUME_PASSIVELY);
        consumer.setMessageModel(MessageModel.CLUSTERING);
        consumer.getSubscriptionDataSet().add(FilterAPI.build(scene.topic, sql, ExpressionType.SQL92));
        HeartbeatData heartbeat = new HeartbeatData();
        heartbeat.setClientID("host@1@0@grpc");
        heartbeat.getConsumerDataSet().add(consumer);
        scene.admin().sendHeartbeat(cluster.broker().address(), heartbeat, Scene.TIMEOUT_MILLIS);
    }

    private static void assertRefusedForTheFilter(Run run, Scene scene) {
        assertThat(run.out)
                .as(run.err)
                .contains("REFUSED", "The group's filter may read a property")
                .doesNotContain("Next");
        assertThat(run.exitCode).isEqualTo(1);
        assertThat(cluster.broker().storedMessages(scene.popRetryTopic())).isEmpty();
    }

    private static void awaitFailedRevival(StockCluster cluster, Scene scene) throws InterruptedException {
        Wait.until("the broker to fail to put it back", () -> tries(cluster, scene) > 0);
        // The broker creates this topic on its first try, and tells the name server only with its next registration.
        String retries = scene.popRetryTopic();
        Wait.until(
                "the pop retry topic's route",
                () -> Run.of("scan", "-n", cluster.nameServerAddress(), "-t", retries).exitCode == 0);
        assertThat(scene.scan().out).startsWith("STUCK: 1 of");
    }

    private static long tries(StockCluster cluster, Scene scene) {
        return cluster.broker().storedMessages(REVIVE_LOG).stream()
                .map(entry -> new String(entry.getBody(), UTF_8))
                .filter(checkpoint -> checkpoint.contains(scene.group) && checkpoint.contains("\"rp\""))
                .count();
    }
}
