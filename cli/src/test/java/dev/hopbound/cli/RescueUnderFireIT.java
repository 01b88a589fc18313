package dev.hopbound.cli;

import dev.hopbound.broker.StockCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tries to make a rescue lose or repeat a message. Properties choose the version and the number of {@link Trial}s. */
@Tag("clusters")
class RescueUnderFireIT {
    private static StockCluster cluster;

    @BeforeAll
    static void startCluster() throws IOException {
        cluster = StockCluster.builder(System.getProperty("trials.version", "5.5.0"))
                .setting("flushConsumerOffsetInterval", 1_000)
                // Or the run after a killed one could wait a minute.
                .everyBroker(broker -> broker.jvmOption("-Drocketmq.broker.rebalance.lockMaxLiveTime=10000"))
                .start();
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    static IntStream seeds() {
        int first = Integer.getInteger("trials.first", 1);
        return IntStream.range(first, first + Integer.getInteger("trials", 4));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nothingIsLostAndNothingCopiedTwice(int seed, @TempDir Path folder) throws Exception {
        Trial.Mishap[] mishaps = Trial.Mishap.values();
        try (Trial trial = new Trial(cluster, "trial-" + seed, folder)) {
            trial.run(mishaps[seed % mishaps.length], seed);
        }
    }
}
