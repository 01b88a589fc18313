package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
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
    void readsALargeChineseLogInASmallHeap() throws Exception {
        Path log = folder.resolve("large.log");
        byte[] lines = Samples.repeat(
                        "2026-03-02 08:15:40,112 INFO 收到 the parcel and checked it against the list\r\n", 10_000)
                .getBytes(UTF_8);
        try (OutputStream out = Files.newOutputStream(log)) {
            for (int size = 0; size < 60 << 20; size += lines.length) {
                out.write(lines);
            }
            out.write(Samples.incident().getBytes(UTF_8));
        }

        Jar run = new Jar(folder, Arrays.asList("-Xmx256m", "-XX:TieredStopAtLevel=4"), "inspect", log.toString());

        assertThat(run.out).as(run.err).startsWith("OVER LIMIT: the properties take 32,776");
    }

    @Test
    void holdsOnlyTheDetectorOfIcuAndItsLicence() throws Exception {
        try (ZipFile jar = new ZipFile(System.getProperty("hopbound.jar"))) {
            assertThat(jar.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName))
                    .contains("META-INF/LICENSE-icu4j.txt")
                    .filteredOn(name -> name.startsWith("com/ibm/"))
                    .isNotEmpty()
                    .allMatch(name -> name.startsWith("com/ibm/icu/text/Charset"));
        }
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
