package dev.hopbound;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.internal.SettingNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingNamesTest {
    private static final String PREFIX = "otel.hopbound.";

    @ParameterizedTest
    @CsvSource({
        "depth.cup, depth.cap",
        "depthCap, depth.cap",
        "path.key, path.keys",
        "dialect, dialects",
        "mode, rocketmq.mode",
        "rocketmq.topic.mode, rocketmq.topic.modes",
        "kafka.max.bytes, kafka.max.serialized.bytes",
        "dialect.acme.pathkey, dialect.acme.path.key",
        "dialects.acme.root, dialect.acme.root"
    })
    void aMisspeltNameGetsOneWarningWithTheNearest(String typed, String meant) {
        System.setProperty(PREFIX + typed, "1");
        try (Records log = new Records("dev.hopbound.HopboundPropagator")) {
            HopboundPropagator.create();
            HopboundPropagator.create();

            assertThat(log.messages)
                    .containsExactly(
                            "WARNING " + PREFIX + typed + " is not a setting. The nearest is " + PREFIX + meant);
        } finally {
            System.clearProperty(PREFIX + typed);
        }
    }

    @Test
    void aMisspeltVariableIsNamedAsOne(@TempDir Path folder) throws Exception {
        Path output = folder.resolve("output");
        ProcessBuilder service = new ProcessBuilder(
                        Paths.get(System.getProperty("java.home"), "bin", "java")
                                .toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Service.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        service.environment().put("OTEL_HOPBOUND_DEPTHCAP", "5");
        service.environment().put("OTEL_HOPBOUND_ROCKETMQ_MODE", "observe");
        service.environment().put("OTEL_HOPBOUND_DIALECT_ACME_BAGGAGE_KEYS_0_", "a");

        assertThat(service.start().waitFor()).isZero();
        assertThat(Files.readAllLines(output))
                .filteredOn(line -> line.contains("is not a setting"))
                .singleElement()
                .asString()
                .endsWith("OTEL_HOPBOUND_DEPTHCAP is not a setting. The nearest is OTEL_HOPBOUND_DEPTH_CAP");
    }

    @Test
    void noSettingOfAnyModuleIsTakenForMisspelt() throws IOException {
        Set<String> names = new TreeSet<>();
        Pattern constant = Pattern.compile("= \"(otel\\.hopbound\\.[a-z.]*[a-z])\";");
        for (Path source : sources()) {
            for (Matcher name = constant.matcher(new String(Files.readAllBytes(source), UTF_8)); name.find(); ) {
                names.add(name.group(1));
            }
        }
        HopboundPropagator.builder().applySettings(name -> {
            names.add(name);
            return name.endsWith("custom.dialects") ? "acme" : name.endsWith("acme.path.key") ? "Acme-Path" : null;
        });

        assertThat(names)
                .contains(PREFIX + "rocketmq.mode", PREFIX + "kafka.max.serialized.bytes", PREFIX + "dialect.acme.root")
                .noneMatch(SettingNames::isMisspelt);
        assertThat(Arrays.asList("otel.service.name", PREFIX + "path.keys[0]")).noneMatch(SettingNames::isMisspelt);
    }

    private static List<Path> sources() throws IOException {
        List<Path> sources = new ArrayList<>();
        for (String module :
                Arrays.asList("rocketmq-integration", "kafka-integration", "spring-boot-starter", "java-agent")) {
            try (Stream<Path> files = Files.walk(Paths.get("..", module, "src/main/java"))) {
                files.filter(Files::isRegularFile).forEach(sources::add);
            }
        }
        return sources;
    }

    static final class Service {
        public static void main(String[] args) {
            HopboundPropagator.create();
        }
    }
}
