package dev.hopbound.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JarIT {
    @TempDir
    Path folder;

    @Test
    void inspectsStandardInputQuietly() throws Exception {
        Jar run = new Jar(folder, "inspect");

        assertThat(run.out).startsWith("OVER LIMIT").contains("16,031 levels", "After Hopbound", "rpcId");
        assertThat(run.err).isEmpty();
        assertThat(run.exitCode).isEqualTo(1);
    }

    @Test
    void decodes() throws Exception {
        Jar run = new Jar(folder, "decode", "--json", "1.0.1763123.4201336.2168578.100016204");

        assertThat(run.out).startsWith("{\"status\":\"ok\"").contains("\"hops\":16204");
        assertThat(run.exitCode).isZero();
    }

    @Test
    void knowsItsVersion() throws Exception {
        assertThat(new Jar(folder, "--version").out).containsPattern("^hopbound \\d+\\.\\d+");
    }
}
