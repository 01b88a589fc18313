package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import dev.hopbound.broker.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.client.impl.consumer.ProcessQueue;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.body.LockBatchRequestBody;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The main cases on 5.5.0, and the rest of what a rescue does while consumers run. */
@Tag("clusters")
class RescueIT extends RescueContract {
    @Override
    String version() {
        return "5.5.0";
    }

    @ParameterizedTest
    @ValueSource(strings = {"Saved", "Sent", "Read the copy", "Moved"})
    void aRunThatDiesAfterAnyStepIsFinishedByTheNext(String step, @TempDir Path saved) throws Exception {
        try (Scene scene = stuckScene("dies-" + step.replace(' ', '-'), saved)) {
            assertThatThrownBy(() -> scene.apply(Death.after(step))).isInstanceOf(Death.class);
            if (step.equals("Moved")) {
                scene.assertEachProcessedOnce(2);
                assertThat(scene.apply().out).startsWith("OK");
            } else {
                free(scene);
                scene.assertEachProcessedOnce(2);
            }
            assertThat(scene.copies()).hasSize(1);
            assertThat(saved.toFile().list()).hasSize(1);
        }
    }

    @Test
    void twoRunsAtOnceSendOneCopy(@TempDir Path saved) throws Exception {
        try (Scene scene = stuckScene("twice", saved)) {
            CountDownLatch bothReady = new CountDownLatch(2);
            Supplier<Run> run = () -> scene.apply(line -> {
                if (line.startsWith("Saved")) {
                    bothReady.countDown();
                    assertThat(Scene.unchecked(() -> bothReady.await(1, TimeUnit.MINUTES)))
                            .isTrue();
                }
            });
            CompletableFuture<Run> other = CompletableFuture.supplyAsync(run, task -> new Thread(task).start());

            assertThat(Arrays.asList(run.get(), other.get())).allMatch(each -> each.exitCode == 0);

            assertThat(scene.copies()).hasSize(1);
            scene.assertEachProcessedOnce(2);
        }
    }

    @Test
    void aSlowListenerIsLeftAloneWhateverTheFlags(@TempDir Path saved) throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        try (Scene scene = new Scene(cluster, "slow", saved)) {
            scene.send(scene.large("slow"), scene.small("after"));
            scene.consumerHangingOn("slow", release).start();
            scene.awaitStuck("slow", 0);

            Run scan = Run.withShortTimeout(10, "\"cause\"", seconds -> scene.scan("--json", "--timeout", seconds));
            Run run = Run.withShortTimeout(
                    30, "Why not", seconds -> scene.apply("--allow-repeats", "--timeout", seconds));

            assertThat(scan.first("stuck").get("cause").getAsString()).isEqualTo("size_or_listener");
            assertThat(run.out)
                    .as(run.err)
                    .contains("REFUSED", "may only be slow", "Next: once the listener has returned");
            assertThat(run.exitCode).isEqualTo(1);
            release.countDown();
            scene.assertEachProcessedOnce(2);
            assertThat(scene.copies()).isEmpty();
        }
    }

    @Test
    void aLargeMessageThatTheBrokerCouldTakeBackIsLeftAlone(@TempDir Path saved) throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        try (Scene scene = new Scene(cluster, "roomy", saved)) {
            scene.send(Scene.filled(scene.small("slow"), "rpcId", 32_000));
            scene.consumerHangingOn("slow", release).start();
            scene.awaitStuck("slow", 0);

            assertThat(scene.apply("--allow-repeats").out)
                    .contains("REFUSED", "Size is not the cause", "leaves it alone")
                    .doesNotContain("Next");

            release.countDown();
            scene.assertEachProcessedOnce(1);
        }
    }

    @Test
    void aScanDoesNotBlameSizeForASlowOrderlyListener(@TempDir Path saved) throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        try (Scene scene = new Scene(cluster, "slow-orderly", saved)) {
            scene.send(Scene.filled(scene.small("slow"), "rpcId", 32_000));
            DefaultMQPushConsumer consumer = scene.consumer(scene.group);
            consumer.registerMessageListener((MessageListenerOrderly) (messages, context) -> {
                scene.failedKeys.add("slow");
                Scene.unchecked(() -> release.await(5, TimeUnit.MINUTES));
                return ConsumeOrderlyStatus.SUCCESS;
            });
            consumer.start();
            Wait.until("the listener to be called", () -> scene.failedKeys.contains("slow"));

            Run run = Run.withShortTimeout(10, "Cause", seconds -> scene.scan("--timeout", seconds));
            release.countDown();

            assertThat(run.out)
                    .as(run.err)
                    .startsWith("STUCK")
                    .contains("may only be slow")
                    .doesNotContain("too large");
        }
    }

    @Test
    void aScanDoesNotCallAMessageStuckThatIsFinishedWhileItAsks(@TempDir Path saved) throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        try (Scene scene = new Scene(cluster, "finishes", saved)) {
            scene.send(scene.large("slow"));
            scene.consumerHangingOn("slow", release).start();
            scene.awaitStuck("slow", 0);

            Run run = scene.run("scan", Samples.map(), line -> {
                if (line.startsWith("Asking the consumers")) {
                    release.countDown();
                    Scene.await("the listener to return", () -> scene.committed() == 1);
                }
            });

            assertThat(run.out).as(run.err).startsWith("OK");
        }
    }

    @Test
    void aScanAndTheSavedOriginalGetOneVerdict(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "verdict", saved)) {
            scene.sendAtLimit("stuck");
            scene.startConsumer();
            scene.awaitStuck("stuck", 0);

            JsonObject scanned =
                    scene.untilSizeIsBlamed(() -> scene.scan("--json")).first("stuck");
            String file =
                    free(scene).first("stuck").getAsJsonArray("saved").get(0).getAsString();
            JsonObject inspected = Run.of("inspect", "--json", file).first("messages");

            assertThat(scanned.get("cause").getAsString()).isEqualTo("size");
            assertThat(scanned.get("risk").getAsString()).isEqualTo("over_limit");
            assertThat(inspected.get("risk")).isEqualTo(scanned.get("risk"));
            assertThat(inspected.get("bytes")).isEqualTo(scanned.get("bytesAsDelivered"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"first", "second", "first second"})
    void aMessageWhoseListenerRecoversJustBeforeTheCopyIsNotCopied(String keys, @TempDir Path saved) throws Exception {
        List<String> recovering = Arrays.asList(keys.split(" ", -1));
        try (Scene scene = new Scene(cluster, "recovers-" + String.join("-", recovering), saved)) {
            scene.send(scene.large("first"), scene.large("second"));
            DefaultMQPushConsumer consumer = scene.consumer(scene.group);
            consumer.start();
            scene.awaitStuck("second", 0);
            ProcessQueue held = heldBy(consumer, scene);

            Run run = scene.apply(line -> {
                if (line.startsWith("Saved")) {
                    scene.recovered.addAll(recovering);
                    Scene.await(
                            "the listener to recover", () -> held.getMsgCount().get() == 2 - recovering.size());
                }
            });

            assertThat(scene.copies()).isEmpty();
            if (recovering.size() == 1) {
                assertThat(run.out).as(run.err).startsWith("STUCK").contains("finished some of these messages");
                run = scene.follow(run);
            }
            assertThat(run.exitCode).as("%s", run).isZero();
            scene.assertEachProcessedOnce(2);
        }
    }

    @Test
    void aMoveThatALateCommitUndoesIsMadeAgainAndItsRepeatsAreCounted(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "undone", saved)) {
            scene.send(scene.large("stuck"), scene.small("after"));
            DefaultMQPushConsumer consumer = scene.consumer(scene.group);
            consumer.start();
            scene.awaitStuck("stuck", 0);
            scene.awaitProcessed("after");
            ProcessQueue before = heldBy(consumer, scene);

            Run run = scene.apply(line -> {
                if (line.startsWith("Waiting for the move")) {
                    // The race cannot be timed, so this leaves what it leaves: a consumer that has used up the
                    // move, and starts over from the old offset.
                    Scene.await("the consumer to follow", () -> {
                        ProcessQueue now = heldBy(consumer, scene);
                        return now != null && !now.equals(before);
                    });
                    scene.stopConsumers();
                    scene.commit(0);
                    scene.restartConsumer();
                    Scene.await("the repeat", () -> scene.processed("after").size() == 2);
                }
            });

            assertThat(run.out)
                    .as(run.err)
                    .startsWith("RESCUED")
                    .contains("and again after a late commit")
                    .containsPattern("Seen again +up to 2 messages");
            assertThat(scene.committed()).isEqualTo(2);
            assertThat(scene.copies()).hasSize(1);
            scene.awaitProcessed("stuck");
            assertThat(scene.processed)
                    .extracting(MessageExt::getKeys)
                    .containsExactlyInAnyOrder("stuck", "after", "after");
        }
    }

    /** The count fits: three are held, and three are oversized. But the one in the middle is another. */
    @Test
    void aSlowMessageBetweenStuckOnesIsNotTakenForAFinishedLargeOne(@TempDir Path saved) throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        try (Scene scene = new Scene(cluster, "hidden", saved)) {
            scene.send(scene.large("first"), scene.large("fine"), scene.small("slow"), scene.large("second"));
            scene.consumerHangingOn("slow", release).start();
            scene.awaitStuck("second", 0);
            scene.awaitProcessed("fine");

            Run run = Run.withShortTimeout(30, "Why not", seconds -> scene.apply("--timeout", seconds));
            assertThat(run.out).as(run.err).contains("REFUSED");
            assertThat(scene.committed()).isZero();
            assertThat(scene.copies()).isEmpty();

            release.countDown();
            scene.awaitProcessed("slow");
            free(scene);
            scene.assertEachProcessedOnce(4);
        }
    }

    @Test
    void whereItCannotTellWhichAreHeldItNeedsTheFlagAndGivesATrueFigure(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "unsure", saved)) {
            scene.send(
                    scene.large("first"),
                    scene.large("fine"),
                    scene.large("second"),
                    scene.large("third"),
                    scene.small("after"));
            scene.startConsumer();
            scene.awaitStuck("third", 0);
            scene.awaitProcessed(2);

            Run refused = scene.apply();
            assertThat(refused.out)
                    .contains("REFUSED", "holds 3 of 4", "up to 1 message", "Next: if you accept the repeats");
            assertThat(refused.next()).endsWith("--allow-repeats", "--apply");
            assertThat(free(scene, "--allow-repeats")
                            .first("stuck")
                            .get("mayBeSeenAgain")
                            .getAsInt())
                    .isEqualTo(1);

            scene.awaitProcessed(6);
            assertThat(scene.processed)
                    .extracting(MessageExt::getKeys)
                    .containsExactlyInAnyOrder("first", "fine", "fine", "second", "third", "after");
        }
    }

    @Test
    void aPausedConsumerIsNotMovedOverWhatItHasYetToPull(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "paused", saved)) {
            scene.send(scene.large("stuck"), scene.small("after"));
            DefaultMQPushConsumer consumer = scene.consumer(scene.group);
            consumer.start();
            scene.awaitStuck("stuck", 0);
            consumer.suspend();
            // A pull that is under way brings at most 32.
            scene.sendSmall("unpulled-", 100);
            scene.send(scene.small("shown"));

            Run run = Run.withShortTimeout(30, "unknown how far", seconds -> scene.apply("--timeout", seconds));

            assertThat(run.out).as(run.err).contains("REFUSED", "unknown how far");
            consumer.resume();
            scene.awaitProcessed(102);
            free(scene);
            scene.assertEachProcessedOnce(103);
        }
    }

    @Test
    void aConsumerThatHasStoppedPullingIsNamedAndRepeatsNothing(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "stalled", saved)) {
            scene.send(scene.large("first"));
            scene.sendSmall("between-", 2_000);
            scene.send(scene.large("second"));
            scene.sendSmall("after-", 100);
            DefaultMQPushConsumer consumer = scene.consumer(scene.group);
            consumer.start();
            scene.awaitStuck("second", 0);

            Run run = Run.withShortTimeout(30, "Restart that consumer", seconds -> scene.apply("--timeout", seconds));
            assertThat(run.out).as(run.err).contains("Restart that consumer");
            for (Run each : Arrays.asList(run, scene.rescue(), scene.scan())) {
                assertThat(each.out)
                        .as(each.err)
                        .startsWith("MOVED")
                        .contains("Next: once you have restarted the consumer " + consumer.buildMQClientId())
                        .doesNotContain("STUCK", "AT RISK");
                assertThat(each.next()).startsWith("scan");
                assertThat(each.exitCode).isEqualTo(1);
            }
            assertThat(scene.scan("--json").first("stuck").get("cause").getAsString())
                    .isEqualTo("moved");

            Run again = scene.apply(line -> {
                if (line.startsWith("Restart the consumer " + consumer.buildMQClientId())) {
                    scene.restartConsumer();
                }
            });
            assertThat(again.exitCode).as("%s", again).isZero();
            scene.assertEachProcessedOnce(2_102);
            assertThat(scene.follow(run).out).startsWith("OK");
        }
    }

    @Test
    void aMessageStuckInTheRetryTopicComesOnce(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "retried", saved)) {
            cluster.broker().createTopic("retried-other", 1);
            scene.commit(0);
            Scene.commit(scene.producer, scene.group, new MessageQueue("retried-other", "a", 0), 0);
            Message retry = scene.small("stuck");
            retry.setTopic(scene.retryTopic());
            MessageAccessor.putProperty(retry, "RETRY_TOPIC", scene.topic);
            scene.producer.send(Scene.filled(retry, "rpcId"), new MessageQueue(scene.retryTopic(), "a", 0));
            DefaultMQPushConsumer consumer = scene.consumer(scene.group);
            consumer.subscribe("retried-other", "*");
            consumer.start();
            scene.awaitStuck("stuck", 0);

            assertThat(scene.scan("--topic", scene.topic).out)
                    .startsWith("STUCK")
                    .contains(scene.retryTopic());
            assertThat(scene.scan("--topic", "mistyped").err).contains("no committed offset in the topic mistyped");
            Run other = scene.scan("--topic", "retried-other");
            assertThat(other.err).contains("a retry of the topic retried in", "without --topic");
            assertThat(other.exitCode).as("%s", other).isEqualTo(2);
            assertThat(scene.apply("--topic", "retried-other").out).contains("Nothing was changed");

            free(scene, "--topic", scene.topic);

            assertThat(scene.awaitProcessed("stuck").getTopic()).isEqualTo(scene.topic);
            scene.assertEachProcessedOnce(1);
        }
    }

    @Test
    void theNextCommandLeavesOutATopicThatIsInTheWay(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "mixed", saved)) {
            scene.commit(0);
            for (String topic : Arrays.asList(scene.topic, "other")) {
                Message retry = scene.small(topic);
                retry.setTopic(scene.retryTopic());
                MessageAccessor.putProperty(retry, "RETRY_TOPIC", topic);
                scene.producer.send(Scene.filled(retry, "rpcId"), new MessageQueue(scene.retryTopic(), "a", 0));
            }
            scene.startConsumer();
            scene.awaitStuck("other", 0);

            Run refused = scene.rescue("--topic", scene.topic);

            assertThat(refused.out).as(refused.err).contains("REFUSED", "without --topic");
            assertThat(scene.follow(refused).out).contains("PLANNED", "save 2 originals");
        }
    }

    @Test
    void aGroupThatFiltersGetsOnlyItsOwn(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "filtered", saved)) {
            Message foreign = scene.large("foreign");
            foreign.setTags("other");
            scene.send(scene.large("first"), foreign, scene.large("second"), scene.large("third"));
            scene.commit(0);
            assertThat(scene.apply("--allow-repeats").out)
                    .as("while stopped")
                    .contains("REFUSED", "Start its consumers");
            DefaultMQPushConsumer consumer = scene.consumer(scene.group);
            consumer.subscribe(scene.topic, "remind");
            consumer.start();
            scene.awaitStuck("third", 0);

            free(scene);

            assertThat(scene.copies()).extracting(MessageExt::getKeys).containsExactly("first", "second", "third");
            scene.assertEachProcessedOnce(3);
        }
    }

    @Test
    void aGroupThatWentFromPushToLitePullIsRefusedRunningOrStopped(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "pulled", saved)) {
            scene.send(scene.large("stuck"));
            scene.commit(0);
            DefaultLitePullConsumer consumer = cluster.connect(new DefaultLitePullConsumer(scene.group));
            consumer.setAutoCommit(false);
            consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
            consumer.subscribe(scene.topic, "*");
            consumer.start();
            try {
                Wait.until(
                        "the consumer to get the message",
                        () -> !consumer.poll(100).isEmpty());
                Run running = scene.apply("--allow-repeats", "--allow-reorder");
                assertThat(running.out)
                        .as(running.err)
                        .contains("REFUSED", "would never get the copy")
                        .doesNotContain("Next");
                assertThat(scene.scan("--json").first("stuck").get("cause").getAsString())
                        .isEqualTo("not_taken");
            } finally {
                consumer.shutdown();
            }
            Wait.until("the broker to see it gone", () -> scene.rescue().out.contains("No consumer is connected"));

            Run stopped = scene.apply("--allow-repeats", "--allow-reorder");

            assertThat(stopped.out).contains("REFUSED", "Start its consumers", "Next: once you have started");
            assertThat(scene.scan().out)
                    .contains("No consumer of the group reads", "also oversized")
                    .doesNotContain("Size is not the cause", "Next");
            assertThat(stopped.exitCode).isEqualTo(1);
            assertThat(scene.committed()).isZero();
            assertThat(scene.copies()).isEmpty();
        }
    }

    @Test
    void theMembersOfAStoredBatchAreFoundAndCopied(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "batches", saved)) {
            TopicConfig config = new TopicConfig("batched", 1, 1);
            config.setAttributes(Samples.map("+queue.type", "BatchCQ"));
            scene.admin().createTopic(cluster.broker().address(), "TBW102", config, Scene.TIMEOUT_MILLIS);
            List<Message> batch = Arrays.asList(scene.small("before"), scene.large("stuck"), scene.small("after"));
            batch.forEach(member -> member.setTopic("batched"));
            Wait.until(
                    "the route",
                    () -> Run.of("scan", "-n", cluster.nameServerAddress(), "-t", "batched").exitCode == 0);
            scene.producer.send(batch);
            DefaultMQPushConsumer consumer = scene.orderlyConsumer(1);
            consumer.subscribe("batched", "*");
            consumer.start();
            Wait.until("the listener to fail", () -> scene.failedKeys.contains("stuck"));
            scene.awaitReadingRetries(cluster.broker());

            assertThat(scene.scan().out).startsWith("STUCK").contains("offset 1", "1/3");
            Run run = scene.apply("--allow-reorder");

            assertThat(run.exitCode).as("%s", run).isZero();
            assertThat(scene.copies())
                    .extracting(copy -> new String(copy.getBody(), UTF_8))
                    .containsExactly("body of stuck", "body of after");
            assertThat(cluster.broker().committedOffset(scene.group, "batched", 0))
                    .isEqualTo(3);
        }
    }

    @Test
    void aDelayedMessageIsNotDelayedAgain(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "delayed", saved)) {
            Message delayed = Scene.filled(scene.small("stuck"), "rpcId", 32_590);
            delayed.setDelayTimeLevel(1);
            scene.producer.send(delayed, scene.queue(cluster.broker(), 0));
            scene.startConsumer();
            scene.awaitStuck("stuck", 0);

            free(scene);

            assertThat(scene.copies()).singleElement().matches(copy -> copy.getDelayTimeLevel() == 0);
        }
    }

    @Test
    void refusesWhatCompactionCannotMakeFit(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "unfit", saved)) {
            Message own = scene.small("own");
            own.putUserProperty("payload", Samples.repeat("x", 32_570));
            scene.send(own);
            scene.send(cluster.broker(), 1, Scene.filled(scene.small("unknown"), "ourId"));
            scene.startConsumer();
            scene.awaitStuck("own", 0);
            scene.awaitStuck(cluster.broker(), 1, "unknown", 0);

            Run run = scene.apply();

            assertThat(run.out)
                    .contains(
                            "REFUSED",
                            "would not make it fit",
                            "largest property is payload",
                            "-Dotel.hopbound.path.keys=ourId",
                            "--trim payload=1024 --apply");
            assertThat(run.exitCode).isEqualTo(1);
            assertThat(scene.committed()).isZero();
            assertThat(scene.copies()).isEmpty();
            assertThat(saved).isEmptyDirectory();
        }
    }

    @Test
    void noCommandIsSuggestedWhereNoRuleWouldBeEnough(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "hopeless", saved)) {
            Message message = scene.small("many");
            for (int i = 100; i < 600; i++) {
                message.putUserProperty("error-" + i, Samples.repeat("x", 54));
            }
            scene.send(Scene.filled(message, "rest"));
            scene.startConsumer();
            scene.awaitStuck("many", 0);

            assertThat(scene.apply().out)
                    .contains("No trim rule would be enough", "'error-*' add up")
                    .doesNotContain("Next");
        }
    }

    @Test
    void nothingIsSentIfTheOriginalCannotBeSaved(@TempDir Path saved) throws Exception {
        try (Scene scene = stuckScene("unsaved", saved)) {
            Run run = scene.apply(
                    "--save-dir", Files.createFile(saved.resolve("a-file")).toString());

            assertThat(run.err).contains("Cannot save the original");
            assertThat(run.exitCode).isEqualTo(1);
            assertThat(scene.committed()).isZero();
            assertThat(scene.copies()).isEmpty();
        }
    }

    @Test
    void aCopyThatTheBrokerPutsElsewhereLeavesTheOffsetAlone(@TempDir Path saved) throws Exception {
        try (Scene scene = stuckScene("locked", saved)) {
            // What an ordered consumer leaves behind for a minute when it is killed.
            LockBatchRequestBody lock = new LockBatchRequestBody();
            lock.setConsumerGroup(scene.group);
            lock.setClientId("killed");
            lock.getMqSet().add(scene.queue(cluster.broker(), 0));
            scene.admin().lockBatchMQ(cluster.broker().address(), lock, Scene.TIMEOUT_MILLIS);

            Run run = scene.apply();

            assertThat(run.err).contains("The broker took the copy, but it is not in", "dead letters");
            assertThat(run.exitCode).isEqualTo(1);
            assertThat(scene.committed()).isZero();
        }
    }

    @Test
    void anOrderlyConsumerIsFoundBehindFilteredMessages(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "sieved", saved)) {
            Message foreign = scene.small("foreign");
            foreign.setTags("other");
            scene.send(scene.small("before"), foreign, foreign, scene.large("stuck"));
            DefaultMQPushConsumer consumer = scene.orderlyConsumer(1);
            consumer.subscribe(scene.topic, "remind");
            consumer.start();
            scene.awaitStuck("stuck", 1);

            Run run = scene.untilSizeIsBlamed(scene::scan);

            assertThat(run.out)
                    .as(run.err)
                    .startsWith("STUCK: 1 of")
                    .contains("queue 0, offset 3", "keys stuck", "too large");
        }
    }

    @ParameterizedTest
    @CsvSource({"poison, listener", "hung, listener", "unattended, no_consumer"})
    void aQueueThatIsStuckForAnotherReasonIsNamedAndLeftAlone(String key, String cause, @TempDir Path saved)
            throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        try (Scene scene = new Scene(cluster, "other-" + key, saved)) {
            Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS);
            scene.send(scene.small("before"), scene.small(key), scene.small("after"));
            String holder = "null";
            if (key.equals("unattended")) {
                scene.commit(1);
            } else {
                DefaultMQPushConsumer consumer =
                        key.equals("poison") ? scene.orderlyConsumer(1) : scene.consumerHangingOn(key, release);
                consumer.start();
                holder = '"' + consumer.buildMQClientId() + '"';
                scene.awaitStuck(key, 1);
            }

            Run run = scene.scan("--json");

            JsonObject stuck = run.first("stuck");
            assertThat(stuck.get("keys").getAsString()).isEqualTo(key);
            assertThat(stuck.get("cause").getAsString()).isEqualTo(cause);
            assertThat(stuck.get("consumer")).hasToString(holder);
            assertThat(Instant.parse(stuck.get("since").getAsString())).isBetween(start, Instant.now());
            assertThat(run.exitCode).isEqualTo(1);
            assertThat(scene.scan().out)
                    .contains("queue 0, offset 1", "Size is not the cause", "a rescue would not help", "\nTopics: 0 of")
                    .doesNotContain("\nOK:", "Next", "after Hopbound");

            Run unnamed = Run.of("scan", "-n", cluster.nameServerAddress(), "-t", scene.topic, "--watch", "0");
            assertThat(unnamed.exitCode).as("%s", unnamed).isEqualTo(key.equals("unattended") ? 0 : 1);
            assertThat(unnamed.err.contains("note: Not judged: 1 group")).isEqualTo(key.equals("unattended"));

            assertThat(scene.apply("--allow-repeats", "--allow-reorder").out)
                    .contains("leaves it alone")
                    .doesNotContain("Next");
            assertThat(scene.committed()).isEqualTo(1);
            assertThat(scene.copies()).isEmpty();
            release.countDown();
        }
    }

    @Test
    void aMessageAtRiskThatAGroupHasYetToReachCounts(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "ahead", saved)) {
            scene.sendSmall("before-", 40);
            scene.send(scene.large("ahead"));
            scene.sendSmall("after-", 40);
            scene.send(scene.small("shown"));
            int[] offset = {0};
            scene.commit(0);
            Consumer<String> movesOn = line -> {
                if (line.startsWith("Watching")) {
                    scene.commit(++offset[0]);
                }
            };

            Run run = scene.run("scan", Samples.map(), movesOn, "--samples", "16");
            Run cut = scene.run("scan", Samples.map(), movesOn, "--samples", "16", "--backlog", "10");

            assertThat(run.out).as(run.err).startsWith("AT RISK: 1 of");
            assertThat(run.exitCode).isEqualTo(1);
            assertThat(cut.err).contains("went unread. Raise --backlog");
            assertThat(cut.exitCode).isEqualTo(2);
        }
    }

    @SuppressWarnings("deprecation")
    private ProcessQueue heldBy(DefaultMQPushConsumer consumer, Scene scene) {
        return consumer.getDefaultMQPushConsumerImpl()
                .getRebalanceImpl()
                .getProcessQueueTable()
                .get(scene.queue(cluster.broker(), 0));
    }

    private Scene stuckScene(String name, Path saved) throws Exception {
        Scene scene = new Scene(cluster, name, saved);
        return scene.stickOn(scene.large("stuck"), scene.small("after"));
    }
}
