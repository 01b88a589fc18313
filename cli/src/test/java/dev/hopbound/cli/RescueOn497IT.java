package dev.hopbound.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hopbound.broker.Wait;
import java.nio.file.Path;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The main cases on 4.9.7, and the rest of what a rescue does where consumers must be stopped. */
@Tag("clusters")
class RescueOn497IT extends RescueContract {
    @Override
    String version() {
        return "4.9.7";
    }

    @ParameterizedTest
    @ValueSource(strings = {"Stop the consumers", "Sent", "Moved"})
    void aRunThatDiesAfterTheStopIsFinishedByTheNext(String step, @TempDir Path saved) throws Exception {
        try (Scene scene = stuckScene("dies-" + step.replace(' ', '-'), saved)) {
            assertThatThrownBy(() -> scene.apply(Death.after(step))).isInstanceOf(Death.class);

            free(scene);

            scene.assertEachProcessedOnce(3);
            assertThat(saved.toFile().list()).singleElement().asString().endsWith(".json");
        }
    }

    @ParameterizedTest
    @CsvSource({"3, 0", "0, 1"})
    void anOffsetThatChangesMeanwhileIsLeftAlone(long changedTo, int exitCode, @TempDir Path saved) throws Exception {
        try (Scene scene = stuckScene("changes-" + changedTo, saved)) {
            Run run = scene.apply(line -> {
                if (line.startsWith("Read the copy")) {
                    scene.commit(changedTo);
                }
            });

            assertThat(run.exitCode).as("%s", run).isEqualTo(exitCode);
            assertThat(scene.committed()).isEqualTo(changedTo);
        }
    }

    @Test
    void whereAConsumerStoppedPullingIsUnknownSoItNeedsTheFlag(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "stalled", saved)) {
            scene.send(scene.large("first"));
            scene.sendSmall("between-", 2_000);
            scene.send(scene.large("second"));
            scene.sendSmall("after-", 100);
            scene.startConsumer();
            scene.awaitStuck("second", 0);

            Run refused = scene.apply();
            assertThat(refused.out).contains("REFUSED", "stopped pulling", "up to 31 messages");
            assertThat(scene.follow(refused).out).startsWith("RESCUED");
            scene.resume();

            Wait.until("the queue to drain", () -> scene.committed() == 2_102);
            scene.awaitProcessed("first");
            scene.awaitProcessed("second");
            assertThat(scene.processed.stream()
                            .map(MessageExt::getKeys)
                            .distinct()
                            .count())
                    .isEqualTo(2_102);
            assertThat(scene.processed.size()).isLessThanOrEqualTo(2_102 + 31);
        }
    }

    private Scene stuckScene(String name, Path saved) throws Exception {
        Scene scene = new Scene(cluster, name, saved);
        return scene.stickOn(scene.small("before"), scene.large("stuck"), scene.small("after"));
    }
}
