package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.broker.StockCluster;
import dev.hopbound.broker.Wait;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The one broker test of the default build. The {@code cli-clusters} profile has the rest. */
class ScanAndRescueIT {
    @Test
    void aScanFindsTheStuckQueueAndARescueFreesIt(@TempDir Path saved) throws Exception {
        try (StockCluster cluster = Scene.quick("5.5.0").start();
                Scene scene = new Scene(cluster, "alerts", saved)) {
            scene.stickOn(scene.small("before"), scene.large("stuck"), scene.small("after"));

            Run scan = scene.scan();
            assertThat(scan.out)
                    .as(scan.err)
                    .startsWith("STUCK: 1 of")
                    .contains("queue 0, offset 1")
                    .containsPattern("; \\d{3} bytes after Hopbound");
            assertThat(scan.exitCode).isEqualTo(1);

            Run rescue = scene.rescue("--apply");

            assertThat(rescue.out).as(rescue.err).startsWith("RESCUED");
            assertThat(rescue.exitCode).isZero();
            assertThat(scene.awaitProcessed("stuck").getBody()).asString(UTF_8).isEqualTo("body of stuck");
            Wait.until("the queue to drain", () -> scene.committed() == 3);
            Wait.until("the copy to be committed", () -> scene.scan().exitCode == 0);
        }
    }
}
