package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.broker.StockCluster;
import dev.hopbound.broker.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the runbook's commands as they are written, with the built jar, on a broker that holds pulls as usual. */
@Tag("clusters")
class RunbookIT {
    private static final String PREFIX = "java -jar hopbound.jar ";

    @Test
    void fromTopToBottom(@TempDir Path folder) throws Exception {
        try (StockCluster cluster = StockCluster.builder("5.5.0").start();
                Scene scene = new Scene(cluster, "alerts", folder)) {
            scene.stickOn(scene.small("before"), scene.large("stuck"), scene.small("after"));

            List<String> results = new ArrayList<>();
            for (String line : Files.readAllLines(Paths.get("../docs/runbook.md"), UTF_8)) {
                if (line.startsWith(PREFIX)) {
                    String command = line.substring(PREFIX.length())
                            .replace("127.0.0.1:9876", cluster.nameServerAddress())
                            .replace("alert_service", scene.group);
                    Jar run = new Jar(folder, command.split(" ", -1));
                    assertThat(run.err).doesNotContainIgnoringCase("error", "WARN", "Exception");
                    results.add(run.exitCode + " " + run.out.split(":", 2)[0]);
                }
            }

            assertThat(results).containsExactly("1 STUCK", "1 STUCK", "0 RESCUED", "0 OK");
            scene.awaitProcessed("stuck");
            Wait.until("the queue to drain", () -> scene.committed() == 3);
        }
    }
}
