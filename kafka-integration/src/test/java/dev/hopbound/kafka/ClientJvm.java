package dev.hopbound.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A JVM with one Kafka client, the interceptors and OpenTelemetry's API, and none of the tests' other libraries. */
final class ClientJvm {
    private static final String LIBRARIES =
            "(test-)?classes|(hopbound-|slf4j-|opentelemetry-(api|context|common)-\\d).*";

    private final List<String> command = new ArrayList<>();

    private ClientJvm(String javaHome, Stream<String> client) {
        String classPath = Stream.concat(client, onClassPath(LIBRARIES)).collect(joining(File.pathSeparator));
        Collections.addAll(
                command, Paths.get(javaHome, "bin", "java").toString(), "-XX:TieredStopAtLevel=1", "-cp", classPath);
    }

    static ClientJvm withTheLastClientForJava8(String javaHome) {
        return new ClientJvm(javaHome, Stream.of(System.getProperty("java8.client")));
    }

    static ClientJvm withTheNewestClient() {
        return new ClientJvm(System.getProperty("java.home"), onClassPath("kafka-clients-\\d.*"));
    }

    /** The agent prints its spans, sends nothing anywhere, and lets no detector look for a cloud. */
    ClientJvm underTheAgent(String... options) {
        Collections.addAll(
                command,
                "-javaagent:" + System.getProperty("java.agent"),
                "-Dotel.java.enabled.resource.providers=io.opentelemetry.sdk.autoconfigure.EnvironmentResourceProvider",
                "-Dotel.traces.exporter=console",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none");
        Collections.addAll(command, options);
        return this;
    }

    /** Returns what it wrote, once it has ended well. */
    List<String> run(Path folder, Class<?> main, String... arguments) throws Exception {
        Path log = folder.resolve("output.log");
        command.add(main.getName());
        Collections.addAll(command, arguments);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> name.startsWith("OTEL_"));

        Process process =
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        try {
            // On a busy machine the agent takes minutes to start.
            assertThat(process.waitFor(5, TimeUnit.MINUTES) && process.exitValue() == 0)
                    .as("the client's success; it wrote: %s", new String(Files.readAllBytes(log), UTF_8))
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        return Files.readAllLines(log);
    }

    private static Stream<String> onClassPath(String names) {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> new File(entry).getName().matches(names));
    }
}
