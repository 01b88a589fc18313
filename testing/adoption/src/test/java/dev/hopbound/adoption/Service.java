package dev.hopbound.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.rocketmq.common.message.MessageExt;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.TerminalFailureException;

/** One project's service in a JVM of its own, with a topic and an OTLP receiver to itself. */
final class Service implements AutoCloseable {
    private static final AtomicInteger RUNS = new AtomicInteger();
    /** On a busy machine the agent takes minutes to start. */
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    final SharedBroker shared;
    final String topic;
    final OtlpReceiver receiver = new OtlpReceiver();

    private final List<String> options = new ArrayList<>();
    private final Path home;
    private List<String> main = List.of(Resender.class.getName());
    private String javaHome = System.getProperty("java8.home");
    private Process process;

    Service(SharedBroker shared, String project, String variant) throws Exception {
        this.shared = shared;
        topic = project + "-" + variant.replace('.', '_') + "-" + RUNS.incrementAndGet();
        home = Files.createDirectories(Path.of("target/services", topic).toAbsolutePath());
        shared.broker.createTopic(topic, 1);
        options.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m", "-cp"));
        options.add(String.join(
                File.pathSeparator,
                Path.of("target/classes").toAbsolutePath().toString(),
                Projects.file(project, "classes").toString(),
                Projects.dependencies(project, variant)));
        set("user.home", home);
        set("topic", topic);
        set("rocketmq.name-server", shared.broker.nameServerAddress());
        set("rocketmq.namesrv.addr", shared.broker.nameServerAddress());
        set("rocketmq.client.rebalance.waitInterval", 500);
    }

    Service set(String property, Object value) {
        options.add("-D" + property + "=" + value);
        return this;
    }

    /** Hands the resender's clients to this class of the project. */
    Service adopting(String className) {
        main = List.of(Resender.class.getName(), "com.example." + className);
        return this;
    }

    /** Runs the project's own main class in place of the resender. */
    Service running(String className) {
        main = List.of("com.example." + className);
        return this;
    }

    /** Has another JDK compile and run one source file, which may then use what the build's JDK lacks. */
    Service runningSource(String file, String jdk) {
        main = List.of(Path.of(file).toAbsolutePath().toString());
        javaHome = jdk;
        return this;
    }

    Service onJava17() {
        javaHome = System.getProperty("java.home");
        return this;
    }

    Service onJava8() {
        javaHome = System.getProperty("java8.home");
        return this;
    }

    /** Sends traces to the receiver and nothing anywhere else, and lets no detector look for a cloud. */
    Service autoconfigured(String propagators) {
        return set("otel.propagators", propagators)
                .set("otel.exporter.otlp.endpoint", receiver.address())
                .set("otel.exporter.otlp.protocol", "http/protobuf")
                .set("otel.metrics.exporter", "none")
                .set("otel.logs.exporter", "none")
                .set(
                        "otel.java.enabled.resource.providers",
                        "io.opentelemetry.sdk.autoconfigure.EnvironmentResourceProvider")
                .set("otel.resource.providers.aws.enabled", false)
                .set("otel.resource.providers.azure.enabled", false)
                .set("otel.resource.providers.gcp.enabled", false)
                .set("otel.bsp.schedule.delay", 50)
                .set("otel.hopbound.depth.cap", ResendChain.DEPTH_CAP);
    }

    /** The same with a configuration file, which names no detector and no exporter but the receiver's. */
    Service configuredByAFile() {
        return set("otel.config.file", Path.of("src/test/resources/otel.yaml").toAbsolutePath())
                .set("traces.endpoint", receiver.address() + "/v1/traces");
    }

    Service underAgent(String propagators) {
        return underAgent().autoconfigured(propagators);
    }

    /** On Java 17, since on Java 8 the agent takes four times as long to start. */
    Service underAgent() {
        onJava17();
        options.add("-javaagent:" + Projects.file("agent", "dependency/opentelemetry-javaagent.jar"));
        return set("otel.javaagent.extensions", Projects.file("agent", "dependency/hopbound-propagation.jar"));
    }

    /** Gives the agent the extension that installs the hooks, in place of the propagation jar. */
    Service withAgentExtension() {
        return set("otel.javaagent.extensions", Projects.file("agent", "dependency/hopbound-agent.jar"));
    }

    /** Takes an older agent in place of the newest. The project {@code agent} must fetch it. */
    Service withAgentVersion(String version) {
        Path agent = Projects.file("agent", "dependency/agent-" + version + ".jar");
        options.replaceAll(option -> option.startsWith("-javaagent:") ? "-javaagent:" + agent : option);
        return this;
    }

    /** RocketMQ 4.7's Netty needs this on Java 17, and Java 8 does not know the option. */
    Service openingNio() {
        options.addAll(List.of("-XX:+IgnoreUnrecognizedVMOptions", "--add-opens=java.base/java.nio=ALL-UNNAMED"));
        return this;
    }

    Service unset(String property) {
        options.removeIf(option -> option.startsWith("-D" + property + "="));
        return this;
    }

    /** Does nothing the second time. */
    void start() throws IOException {
        if (process != null) {
            return;
        }
        List<String> command = new ArrayList<>();
        command.add(Path.of(javaHome, "bin", "java").toString());
        command.addAll(options);
        command.addAll(main);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("output.log").toFile());
        // The caller's OTEL_* or proxy variables could send the service elsewhere.
        builder.environment().keySet().retainAll(List.of("SystemRoot", "TEMP"));
        process = builder.start();
    }

    List<MessageExt> stored() {
        return shared.broker.storedMessages(topic);
    }

    String output() {
        try {
            return new String(Files.readAllBytes(home.resolve("output.log")), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits while the service runs, and shows its output if the condition does not come. */
    void await(String what, Callable<Boolean> condition) {
        try {
            Awaitility.await(what)
                    .atMost(PATIENCE)
                    .failFast("The service ended", () -> !process.isAlive())
                    .until(condition);
        } catch (ConditionTimeoutException | TerminalFailureException e) {
            throw new AssertionError("Waited in vain for " + what + ". The service wrote:\n" + output(), e);
        }
    }

    /** Asks the service to end, which makes its SDK send the spans that it still has. */
    void stop() throws InterruptedException {
        process.destroy();
        awaitExit();
    }

    void awaitExit() throws InterruptedException {
        if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new AssertionError("The service did not stop. It wrote:\n" + output());
        }
    }

    @Override
    public void close() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
        receiver.close();
    }
}
