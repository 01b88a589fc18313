package dev.hopbound.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SavedOriginalTest {
    @Test
    void oneThatRelease020SavedOpensInInspect() {
        Run run = Run.of("inspect", Samples.file("saved-by-0.2.0.json").toString());

        assertThat(run.out).as(run.err).startsWith("NEAR LIMIT").contains("topic alerts", "rpcId");
        assertThat(run.exitCode).isEqualTo(1);
    }
}
