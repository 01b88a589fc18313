package dev.hopbound.cli;

import static dev.hopbound.cli.Samples.repeat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.hopbound.broker.StockCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.rocketmq.common.message.Message;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Messages that something other than a dotted path has filled. */
@Tag("clusters")
@Execution(ExecutionMode.CONCURRENT)
class RescueGrowthIT {
    private static StockCluster cluster;

    @BeforeAll
    static void startCluster() throws IOException {
        cluster = Scene.quick("5.5.0").start();
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @Test
    void theCommandThatARefusalPrintsFreesAnErrorHistory(@TempDir Path saved, @TempDir Path home) throws Exception {
        String key = "it's $HOME; 错误";
        try (Scene scene = new Scene(cluster, "history", saved)) {
            Message message = scene.small("stuck");
            message.putUserProperty("order", repeat("o", 2_000));
            scene.stickOn(withHistory(message, key), scene.small("after"));

            Jar refusal = new Jar(
                    home,
                    "rescue",
                    "-n",
                    cluster.nameServerAddress(),
                    "-g",
                    scene.group,
                    "--watch",
                    "0",
                    "--save-dir",
                    saved.toString(),
                    "--apply");
            assertThat(refusal.out).as(refusal.err).contains("REFUSED", "Next: if you accept the cuts");
            assertThat(refusal.exitCode).isEqualTo(1);
            assertThat(scene.copies()).isEmpty();

            assertThat(scene.rescue("--trim", "IT'S*=2048").out)
                    .contains("PLANNED", "to 2,048 bytes", "'\\''S*=2048' --apply");
            assertThat(scene.copies()).isEmpty();

            String report = inShell(refusal.out.substring(refusal.out.trim().lastIndexOf('\n')), home);

            assertThat(report).contains("RESCUED").containsOnlyOnce("  Cut  ");
            Map<String, String> copy = scene.awaitProcessed("stuck").getProperties();
            assertThat(copy.get(key))
                    .startsWith("first")
                    .contains("bytes cut")
                    .endsWith("last")
                    .hasSize(1_024);
            assertThat(copy.get("order")).isEqualTo(repeat("o", 2_000));
            scene.assertEachProcessedOnce(2);
            JsonObject original = JsonParser.parseString(new String(
                            Files.readAllBytes(saved.toFile().listFiles()[0].toPath()), UTF_8))
                    .getAsJsonObject();
            assertThat(original.getAsJsonObject("properties").get(key).getAsString())
                    .isEqualTo(message.getProperty(key));
        }
    }

    @Test
    void aCopyIsFoundAgainUnderOtherRules(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "retrimmed", saved)) {
            Message message = scene.small("stuck");
            message.putUserProperty("error-cause", repeat("c", 500));
            scene.stickOn(withHistory(message, "error-details"), scene.small("after"));
            assertThatThrownBy(() -> scene.apply(Death.after("Read the copy"), "--trim", "error*=100"))
                    .isInstanceOf(Death.class);

            RescueContract.free(scene, "--trim", "error-details=1024");

            assertThat(scene.copies()).hasSize(1);
            scene.assertEachProcessedOnce(2);
        }
    }

    @Test
    void everyTracersGrowthIsBoundedByDefaultAndNothingElseChanges(@TempDir Path saved) throws Exception {
        try (Scene scene = new Scene(cluster, "tracers", saved)) {
            Message message = scene.small("stuck");
            Map<String, String> own = Samples.map("error-details", repeat("locked,", 500), "ids", "a,a,a");
            own.forEach(message::putUserProperty);
            Samples.map(
                            "sw8", repeat("1-b2xk,", 500) + "1-bmV3",
                            "baggage", repeat("tenant=old,", 1_000) + "user=1,tenant=new",
                            "Correlation-Context", repeat("a=1,", 500) + "a=2",
                            "Request-Id", "|7d20aa41-03c9.1." + repeat("5e0d19b7_1.", 80),
                            "X-B3-TraceId", "0a0fe8ec15628574390011001",
                            "X-B3-ParentSpanId", "0." + Samples.path(3_000))
                    .forEach(message::putUserProperty);
            scene.stickOn(Scene.filled(message, "X-B3-SpanId"), scene.small("after"));

            JsonObject plan = RescueContract.free(scene).first("stuck");

            Map<String, String> copy = scene.awaitProcessed("stuck").getProperties();
            assertThat(copy)
                    .containsAllEntriesOf(own)
                    .containsEntry("sw8", "1-bmV3")
                    .containsEntry("baggage", "tenant=new,user=1")
                    .containsEntry("Correlation-Context", "a=2");
            assertThat(copy.get("Request-Id")).startsWith("|7d20aa41-03c9.").hasSizeLessThan(128);
            assertThat(copy.get("X-B3-SpanId")).hasSizeLessThan(49);
            assertThat(copy.get("X-B3-ParentSpanId")).hasSizeLessThan(49);
            assertThat(plan.get("messages").toString()).contains("\"cuts\":[]");
        }
    }

    @Test
    void aScanSaysOfAMessageWhatInspectSays(@TempDir Path saved) throws Exception {
        Map<String, String> growths = Samples.map(
                "baggage",
                repeat("a=1,", 2_000) + "b=2",
                "error-details",
                repeat("locked; ", 3_800),
                "Request-Id",
                "|7d20aa41-03c9.1." + repeat("5e0d19b7_1.", 60),
                "X-B3-TraceId",
                "4bf92f3577b34da6,4bf92f3577b34da6");
        for (Map.Entry<String, String> growth : growths.entrySet()) {
            try (Scene scene = new Scene(cluster, "agree-" + growth.getKey(), saved)) {
                Message message = scene.small("grown");
                message.putUserProperty(growth.getKey(), growth.getValue());
                scene.send(message);

                Run scan =
                        Run.of("scan", "-n", cluster.nameServerAddress(), "-t", scene.topic, "--watch", "0", "--json");
                JsonObject inspected = Run.inspectAsJson(cluster.broker()
                                .storedMessages(scene.topic)
                                .get(0)
                                .toString())
                        .first("messages");

                assertThat(scan.exitCode).as("%s", scan).isEqualTo(1);
                assertThat(scan.first("topics").get("risk")).isEqualTo(inspected.get("risk"));
                assertThat(scan.first("topics").get("advice")).isEqualTo(inspected.get("advice"));
                assertThat(inspected.get("advice").toString()).contains(growth.getKey());
            }
        }
    }

    private static Message withHistory(Message message, String key) {
        int length = Scene.filled(message, key).getProperty(key).length();
        message.putUserProperty(key, ("first" + repeat("locked; ", length)).substring(0, length - 8) + "last");
        return message;
    }

    /** Runs a printed command as an operator would, in the C locale, and returns all that it says. */
    private static String inShell(String command, Path home) throws Exception {
        Path output = home.resolve("shell");
        ProcessBuilder shell = Jar.command(home, Collections.emptyList()).command("sh", "-c", "exec " + command.trim());
        shell.environment().put("PATH", System.getProperty("java.home") + "/bin:" + System.getenv("PATH"));
        Process process =
                shell.redirectErrorStream(true).redirectOutput(output.toFile()).start();
        try {
            assertThat(process.waitFor(3, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroy();
        }
        String said = new String(Files.readAllBytes(output), UTF_8);
        assertThat(process.exitValue()).as(said).isZero();
        return said;
    }
}
