package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.broker.StockCluster;
import dev.hopbound.broker.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A proxy in the broker's process lists its gRPC clients as consumers, but they never say what they hold. */
@Tag("clusters")
class RescueBehindProxyIT {
    @Test
    void aGrpcConsumerBehindALocalProxyGetsItsFailedMessageOnce(@TempDir Path folder) throws Exception {
        try (StockCluster cluster = StockCluster.builder("5.5.0")
                        .setting("registerNameServerPeriod", 10_000)
                        .everyBroker(LocalProxy::addTo)
                        .start();
                Scene scene = new Scene(cluster, "proxied", folder)) {
            // This also creates the group, which a proxy in local mode does not.
            scene.commitAsPullConsumer(0);
            scene.send(scene.large("stuck"), scene.small("after"));
            Path ledger = Files.createFile(folder.resolve("ledger"));
            Supplier<List<String>> results = () -> Scene.unchecked(() -> Files.readAllLines(ledger, UTF_8));
            Process consumer =
                    GrpcConsumer.start(LocalProxy.endpointOf(cluster.broker()), scene.group, scene.topic, ledger);
            try {
                Wait.until("both deliveries", () -> results.get().size() >= 2 || !consumer.isAlive());
                assertThat(results.get())
                        .as(new String(Files.readAllBytes(folder.resolve("consumer.log")), UTF_8))
                        .containsExactlyInAnyOrder("stuck FAILURE", "after SUCCESS");
                assertThat(scene.admin()
                                .getConsumerIdListByGroup(
                                        cluster.broker().address(), scene.group, Scene.TIMEOUT_MILLIS))
                        .hasSize(1);
                Wait.until(
                        "the broker to fail to put it back",
                        Duration.ofMinutes(2),
                        () -> scene.rescue().out.contains("PLANNED"));

                Run scan = Run.of("scan", "--namesrv", cluster.nameServerAddress(), "--watch", "0");
                Run rescue = scene.apply();

                assertThat(scan.out).as(scan.err).startsWith("STUCK: 1 of").contains("keys stuck", "popped and failed");
                assertThat(rescue.out).as(rescue.err).startsWith("RESCUED");
                assertThat(scan.err + rescue.err).doesNotContain("could not be asked", "error");
                Wait.until("the copy", () -> results.get().contains("stuck SUCCESS"));
                assertThat(scene.apply().out).startsWith("OK");
                assertThat(cluster.broker().storedMessages(scene.popRetryTopic()))
                        .hasSize(1);
                assertThat(results.get()).containsExactlyInAnyOrder("stuck FAILURE", "after SUCCESS", "stuck SUCCESS");
            } finally {
                consumer.destroyForcibly().waitFor();
            }
        }
    }
}
