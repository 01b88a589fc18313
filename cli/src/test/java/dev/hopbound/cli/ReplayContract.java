package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.hopbound.broker.StockCluster;
import dev.hopbound.broker.Wait;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.api.OpenTelemetry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Replays letters that the real hooks have parked. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Execution(ExecutionMode.CONCURRENT)
abstract class ReplayContract {
    private StockCluster cluster;

    abstract String version();

    @BeforeAll
    void startCluster() throws IOException {
        cluster = Scene.quick(version())
                // A killed run holds its lock for this long. A live one must never need longer, even on a busy machine.
                .everyBroker(broker -> broker.jvmOption("-Drocketmq.broker.rebalance.lockMaxLiveTime=20000"))
                .start();
    }

    @AfterAll
    void stopCluster() {
        cluster.close();
    }

    @Test
    void theGroupAloneGetsTheWholeMessageOnce() throws Exception {
        try (Scene scene = scene("whole")) {
            Message message = inChain("Loop-1", scene.elaborate("looping"));
            message.setDelayTimeLevel(1);
            List<String> seenByOthers = scene.startOtherGroup();
            RocketMqTracing tracing = parking(scene.consumer(scene.group), "Loop-1", "Loop-2");
            scene.send(message, inChain("Loop-2", scene.small("another")));
            awaitLetters(scene, 2);
            release(tracing);

            Run dry = scene.replay("--chain", " 'loop-1' ");
            assertThat(dry.out)
                    .as(dry.err)
                    .startsWith("PARKED")
                    .contains("1 waiting", "1 of other chains", "keys looping", "topic whole", "Loop-1")
                    .doesNotContain("compressed by", "上海");
            assertThat(dry.exitCode).isEqualTo(1);
            assertThat(scene.copies()).isEmpty();
            Run run = Run.of(dry.next());

            assertThat(run.out).as(run.err).startsWith("REPLAYED");
            assertThat(run.exitCode).isZero();
            assertThat(scene.awaitWholeCopyOf(message).getProperties())
                    .containsKey("hopbound-parked-at")
                    .doesNotContainKeys("HOPBOUND_DEAD_LETTER", "DELAY");
            scene.assertEachProcessedOnce(1);

            Run again = scene.replay("--chain", "Loop-1", "--apply");
            assertThat(again.out).startsWith("OK").contains("1 replayed before");
            assertThat(again.exitCode).isZero();
            assertThat(scene.replay("--apply").out).contains("1 replayed now, 1 replayed before");
            assertThat(scene.copies()).extracting(MessageExt::getKeys).containsExactly("looping", "another");
            Wait.until("the other group", () -> seenByOthers.size() >= 3);
            assertThat(seenByOthers).containsExactlyInAnyOrder("looping", "another", "last");
            assertThat(cluster.broker().storedMessages(scene.topic)).hasSize(3);
        }
    }

    @Test
    void aCopyHasAllItsRetriesAndRocketMqsOwnDeadLettersAreLeftAlone() throws Exception {
        try (Scene scene = scene("retries")) {
            List<Integer> attempts = new CopyOnWriteArrayList<>();
            DefaultMQPushConsumer consumer = scene.consumer(scene.group);
            consumer.setMaxReconsumeTimes(2);
            consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
                attempts.add(messages.get(0).getReconsumeTimes());
                return ConsumeConcurrentlyStatus.RECONSUME_LATER;
            });
            RocketMqTracing tracing = parking(consumer, "Loop");
            scene.send(inChain("Loop", scene.small("fails")));
            MessageExt letter = awaitLetters(scene, 1).get(0);
            release(tracing);

            assertThat(scene.replay("--apply").exitCode).isZero();
            awaitLetters(scene, 2);
            assertThat(attempts).containsExactly(0, 1, 2);
            // One that is sent on by hand still says why it was once parked.
            Message byHand = new Message(scene.topic, letter.getBody());
            MessageAccessor.setProperties(byHand, new HashMap<>(letter.getProperties()));
            scene.send(byHand);
            assertThat(awaitLetters(scene, 3).get(2).getProperties()).containsKey("HOPBOUND_DEAD_LETTER");

            assertThat(scene.replay("--apply").out)
                    .startsWith("OK")
                    .contains("0 replayed now, 1 replayed before", "2 dead letters that Hopbound did not park");
        }
    }

    @Test
    void aKilledRunAndTwoAtOnceSendOneCopyOfEach(@TempDir Path home) throws Exception {
        try (Scene scene = scene("killed")) {
            RocketMqTracing tracing = parking(scene.consumer(scene.group));
            park(scene, tracing, 0, 40);

            Process process = Jar.command(home, Collections.emptyList(), scene.replayArguments("--apply"))
                    .start();
            try (BufferedReader steps = new BufferedReader(new InputStreamReader(process.getErrorStream(), UTF_8))) {
                assertThat(steps.lines().anyMatch(step -> step.startsWith("Sent a copy")))
                        .isTrue();
                process.destroyForcibly().waitFor();
            }
            assertThat(scene.replay("--apply").exitCode).isZero();
            scene.awaitProcessed(40);
            park(scene, tracing, 40, 80);
            CompletableFuture<Run> beside =
                    CompletableFuture.supplyAsync(() -> scene.replay("--apply"), work -> new Thread(work).start());

            for (Run run : Arrays.asList(scene.replay("--apply"), beside.get())) {
                assertThat(run.exitCode).as("%s", run).isZero();
            }
            assertThat(scene.copies()).hasSize(80);
            scene.assertEachProcessedOnce(80);
        }
    }

    @Test
    void aCopyOfAChainThatIsStillParkedIsParkedAgainAndComesOnceLater() throws Exception {
        try (Scene scene = scene("early")) {
            RocketMqTracing tracing = parking(scene.consumer(scene.group), "Loop");
            scene.send(inChain("Loop", scene.small("looping")));
            awaitLetters(scene, 1);
            assertThat(scene.replay("--apply").exitCode).isZero();
            awaitLetters(scene, 2);
            release(tracing);

            assertThat(scene.replay("--apply").out).contains("1 replayed now, 1 replayed before");

            assertThat(scene.awaitProcessed("looping").getTopic()).isEqualTo(scene.topic);
            scene.assertEachProcessedOnce(1);
        }
    }

    @Test
    void anOrderedGroupGetsItAndOnRocketMq5MustBeStoppedFirst() throws Exception {
        try (Scene scene = scene("ordered")) {
            RocketMqTracing tracing = parking(scene.orderlyConsumer(1), "Loop");
            scene.send(inChain("Loop", scene.small("looping")));
            awaitLetters(scene, 1);
            release(tracing);

            Run run = scene.replay("--apply");
            if (version().startsWith("5.")) {
                assertThat(run.out).contains("REFUSED", "Stop its consumers");
                assertThat(run.exitCode).isEqualTo(1);
                assertThat(scene.copies()).isEmpty();
                Wait.until("the letter's offset to be committed", () -> scene.committed() == 1);
                scene.stopConsumers();
                Wait.until("the consumer to be gone", () -> scene.replay().err.contains("no consumer running"));
                run = Run.of(run.next());
                scene.orderlyConsumer(1).start();
            }

            assertThat(run.exitCode).as("%s", run).isZero();
            assertThat(scene.awaitProcessed("looping").getTopic()).isEqualTo(scene.topic);
            assertThat(scene.copies()).hasSize(1);
        }
    }

    @Test
    void aPushConsumerThatPopsGetsIt() throws Exception {
        assumeTrue(version().startsWith("5."), "RocketMQ 4 has no pop");
        try (Scene scene = scene("popping")) {
            scene.send(inChain("Loop", scene.small("looping")));
            RocketMqTracing tracing = parking(scene.poppingConsumer(), "Loop");
            assertThat(awaitLetters(scene, 1).get(0).getProperties()).containsKey("HOPBOUND_DEAD_LETTER");
            release(tracing);

            Run run = scene.replay("--apply");

            assertThat(run.exitCode).as("%s", run).isZero();
            assertThat(scene.awaitProcessed("looping").getTopic()).isEqualTo(scene.topic);
            assertThat(scene.replay("--apply").out).startsWith("OK");
        }
    }

    @Test
    void aGroupThatNowPullsIsRefused() throws Exception {
        try (Scene scene = scene("pulling")) {
            parking(scene.consumer(scene.group), "Loop");
            scene.send(inChain("Loop", scene.small("looping")));
            awaitLetters(scene, 1);
            scene.stopConsumers();
            Wait.until("the consumer to be gone", () -> scene.replay().err.contains("no consumer running"));
            DefaultLitePullConsumer puller = cluster.connect(new DefaultLitePullConsumer(scene.group));
            puller.subscribe(scene.topic, "*");
            puller.start();
            try {
                Wait.until("the pull consumer", () -> scene.replay().out.contains("REFUSED"));

                Run run = scene.replay("--apply");

                assertThat(run.out).contains("would never get a copy", "with a push consumer");
                assertThat(run.exitCode).isEqualTo(1);
                assertThat(scene.copies()).isEmpty();
            } finally {
                puller.shutdown();
            }
        }
    }

    @Test
    @SuppressWarnings("deprecation") // It is the namespace that every version has.
    void aLetterThatVersion020ParkedInANamespaceIsReplayed() throws Exception {
        try (Scene scene = scene("space%orders")) {
            scene.parkAsVersion020();
            assertThat(awaitLetters(scene, 1).get(0).getProperties()).containsEntry("RETRY_TOPIC", "orders");

            Run run = scene.replay("--apply", "--chain", "b81e44f0c7a2469d9a35d17e60fc2b13");
            DefaultMQPushConsumer consumer = scene.consumer(scene.group);
            consumer.setNamespace("space");
            consumer.start();

            assertThat(run.out).as(run.err).startsWith("REPLAYED").contains("runaway loop: ");
            assertThat(scene.awaitProcessed("order-7").getTopic()).isEqualTo("orders");
        }
    }

    @Test
    void aMistypedGroupIsAnErrorAndOneWithNoLettersIsFine() throws Exception {
        try (Scene scene = scene("none")) {
            Run mistyped = Run.of("replay", "-n", cluster.nameServerAddress(), "-g", "nobody", "--apply");

            assertThat(mistyped.err).contains("Check its name");
            assertThat(mistyped.exitCode).isEqualTo(2);
            assertThat(scene.replay("--json").json().get("status").getAsString())
                    .isEqualTo("ok");
            assertThat(scene.replay("--chain", " ", "--apply").exitCode).isEqualTo(2);
        }
    }

    private void park(Scene scene, RocketMqTracing tracing, int from, int to) throws Exception {
        tracing.parkChain("Loop");
        for (int i = from; i < to; i++) {
            scene.producer.send(inChain("Loop", scene.small("m" + i)), scene.queue(cluster.broker(), 0));
        }
        awaitLetters(scene, to);
        release(tracing);
    }

    private Scene scene(String name) throws Exception {
        Scene scene = new Scene(cluster, name, null);
        // A consumer would commit this only after its first pull has waited in vain.
        scene.commitRetries();
        return scene;
    }

    private static Message inChain(String id, Message message) {
        message.putUserProperty("reqId", id);
        message.putUserProperty("rpcId", Samples.path(100));
        return message;
    }

    private static RocketMqTracing parking(DefaultMQPushConsumer consumer, String... chains) throws Exception {
        RocketMqTracing tracing = RocketMqTracing.create(OpenTelemetry.noop());
        Arrays.stream(chains).forEach(tracing::parkChain);
        tracing.install(consumer);
        consumer.start();
        return tracing;
    }

    private static void release(RocketMqTracing tracing) {
        tracing.getParkedChains().forEach(tracing::releaseChain);
    }

    /** Where the broker has made their topic write-only, it first does as the tool says. */
    private List<MessageExt> awaitLetters(Scene scene, int count) throws Exception {
        String topic = scene.deadLetterTopic();
        Wait.until(
                count + " dead letters",
                () -> cluster.broker().storedMessages(topic).size() >= count);
        Wait.until("their route", () -> !scene.replay().out.startsWith("OK: group " + scene.group + " has 0"));
        Run run = scene.replay();
        if (run.exitCode == 2) {
            assertThat(version()).as("%s", run).isEqualTo("4.7.0");
            assertThat(run.out).startsWith("INCOMPLETE");
            assertThat(run.err).contains("mqadmin updateTopicPerm", "-t " + topic + " -p 6");
            scene.makeDeadLettersReadable();
            Wait.until("the topic to be readable", () -> scene.replay().exitCode != 2);
        }
        return cluster.broker().storedMessages(topic);
    }
}
