package dev.hopbound.rocketmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final Path SOURCES = Paths.get("src/main/java/dev/hopbound/rocketmq");

    @Test
    void thePublicPackageHoldsPublicTypesAlone() throws IOException {
        assertThat(sourcesOf("")).allMatch(source -> source.contains("\npublic "));
    }

    /** The two enums are values, and need nothing themselves. */
    @ParameterizedTest
    @CsvSource({
        "internal, ''",
        "internal/core, ''",
        "internal/runaway, core",
        "internal/remoting, core|runaway",
        "internal/grpc, core|runaway"
    })
    void eachPackageUsesOnlyThoseBeforeIt(String name, String allowed) throws IOException {
        String own = "dev\\.hopbound\\.rocketmq\\.";
        assertThat(sourcesOf(name))
                .allSatisfy(source -> assertThat(source)
                        .doesNotContainPattern(
                                "import " + own + "(?!Mode;|RunawayAction;|internal\\.([A-Z]|(" + allowed + ")\\.))"));
    }

    @ParameterizedTest
    @CsvSource({
        "internal/core, org.apache.rocketmq",
        "internal/remoting, org.apache.rocketmq.client.apis",
        "internal/grpc, org.apache.rocketmq.(?!client.apis)"
    })
    void neitherClientNeedsTheOther(String name, String forbidden) throws IOException {
        assertThat(sourcesOf(name)).allSatisfy(source -> assertThat(source).doesNotContainPattern(forbidden));
    }

    private static List<String> sourcesOf(String name) throws IOException {
        List<String> sources = new ArrayList<>();
        for (File file : SOURCES.resolve(name).toFile().listFiles((dir, each) -> each.matches("[A-Z].*\\.java"))) {
            sources.add(new String(Files.readAllBytes(file.toPath()), UTF_8));
        }
        assertThat(sources).isNotEmpty();
        return sources;
    }
}
