package dev.hopbound.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The whole resend chain under {@code hopbound-agent.jar}. Each case costs a start of the agent, so it checks much. */
@ExtendWith(SharedBroker.Resolver.class)
class AgentExtensionIT {
    static final String HOPBOUNDS = "dev.hopbound.rocketmq";
    static final String AGENTS = "io.opentelemetry.rocketmq-client-4.8";

    @Test
    void aServiceWithNoHopboundGetsThePromisesAndMetricsBesideTheAgentsInstrumentation(SharedBroker broker)
            throws Exception {
        try (Service service = extended(broker, "alone", "hopbound").onJava8()) {
            assertThat(Projects.jars("agent", "alone")).noneMatch(jar -> jar.startsWith("hopbound"));
            capOnlyInTheAgentsFile(service).set("otel.metrics.exporter", "otlp");

            ResendChain.through(service).neverGrows().isTraced();

            assertSpansAreBy(HOPBOUNDS, service);
            assertThat(counted(service, "messaging.client.sent.messages")).isEqualTo(13);
            assertThat(counted(service, "messaging.client.consumed.messages")).isEqualTo(14);
            assertThat(counted(service, "hopbound.rollovers")).isEqualTo(3);
            assertThat(counted(service, "hopbound.compactions")).isEqualTo(1);
            assertThat(service.receiver
                            .metric("hopbound.chain.hops")
                            .getHistogram()
                            .getDataPointsList())
                    .extracting(HistogramDataPoint::getMax)
                    .contains(ResendChain.LEVELS + 13.0);
            assertThat(hopboundsLog(service, "INFO"))
                    .anyMatch(line -> line.endsWith("producer " + service.topic + " has Hopbound's hooks"))
                    .anyMatch(line -> line.endsWith("consumer " + service.topic + " has Hopbound's hooks"));
            assertThat(hopboundsLog(service, "WARN")).isEmpty();
        }
    }

    @Test
    void asyncResendsOnTheOldestClientNeedNeitherTheAgentsInstrumentationsNorThePropagator(SharedBroker broker)
            throws Exception {
        try (Service service =
                extended(broker, "oldest", "tracecontext,baggage").adopting("AsyncResend")) {
            assertThat(Projects.jars("agent", "oldest")).contains("rocketmq-client-4.7.0.jar");
            capOnlyInTheAgentsFile(service).openingNio().set("otel.instrumentation.common.default-enabled", false);

            ResendChain.through(service).neverGrows().isTraced();

            assertSpansAreBy(HOPBOUNDS, service);
            assertThat(service.output()).contains("Pool size 3");
            assertThat(hopboundsLog(service, "WARN")).singleElement().asString().contains("do not include hopbound");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"2.3.0", "2.20.1", "2.26.1"})
    void anOlderAgentInstallsTheHooksToo(String version, SharedBroker broker) throws Exception {
        try (Service service = extended(broker, "alone", "hopbound").withAgentVersion(version)) {
            ResendChain.through(capOnlyInTheAgentsFile(service)).neverGrows().isTraced();

            assertSpansAreBy(HOPBOUNDS, service);
            assertThat(service.output()).contains("opentelemetry-javaagent - version: " + version);
            assertThat(hopboundsLog(service, "WARN")).isEmpty();
            assertThat(hopboundsLog(service, "ERROR")).isEmpty();
        }
    }

    @Test
    void aChainThatIsParkedOverJmxEndsInTheDeadLetterQueue(SharedBroker broker) throws Exception {
        try (Service service = extended(broker, "alone", "hopbound").adopting("ParksOverJmx")) {
            broker.send(service.topic, "009", ResendChain.legacyProperties(3));
            service.set("chain", ResendChain.CHAIN_ID).start();

            service.await("the dead letter", () -> broker.broker.storedCount("%DLQ%" + service.topic) > 0);

            assertThat(broker.broker
                            .storedMessages("%DLQ%" + service.topic)
                            .get(0)
                            .getProperty("HOPBOUND_DEAD_LETTER"))
                    .isEqualTo("parked chain: 3 hops");
            assertThat(broker.broker.storedCount(service.topic)).isOne();
        }
    }

    @Test
    void anAgentThatIsTooOldIsToldTheVersionNeeded(SharedBroker broker) throws Exception {
        try (Service service = extended(broker, "alone", "hopbound").withAgentVersion("2.2.0")) {
            ResendChain.through(service).neverGrows();

            assertThat(hopboundsLog(service, "ERROR"))
                    .singleElement()
                    .asString()
                    .contains("needs version 2.3.0");
        }
    }

    /** The depth cap is in the agent's file alone, so the application's hooks have read it through the bridge. */
    @Test
    void anApplicationsOwnHooksRunOnceWithTheAgentsSettings(SharedBroker broker) throws Exception {
        try (Service service = extended(broker, "hooks", "hopbound").adopting("OwnHooks")) {
            ResendChain.through(capOnlyInTheAgentsFile(service)).neverGrows().isTraced();

            assertSpansAreBy(HOPBOUNDS, service);
            assertThat(service.output().lines()).containsOnlyOnce("Hop " + (ResendChain.LEVELS + 13));
            assertThat(hopboundsLog(service, "WARN")).isEmpty();
        }
    }

    @Test
    void anApplicationsBoundOnlyHooksKeepTheAgentsSpans(SharedBroker broker) throws Exception {
        try (Service service = extended(broker, "hooks", "hopbound").adopting("BoundOnly")) {
            ResendChain.through(service).neverGrows().isTraced();

            assertSpansAreBy(AGENTS, service);
        }
    }

    @Test
    void aFormatThatOnlyTheAgentWritesKeepsTheAgentsSpans(SharedBroker broker) throws Exception {
        try (Service service = extended(broker, "alone", "b3,hopbound")) {
            ResendChain chain = ResendChain.through(service).neverGrows();

            chain.isTraced();
            assertSpansAreBy(AGENTS, service);
            assertThat(chain.resent())
                    .allMatch(message -> message.getProperty("b3").startsWith(ResendChain.senderOf(message)));
        }
    }

    /** The file samples no root, so the later traces are there only if its sampler sees what the hooks extracted. */
    @Test
    @DisabledIfSystemProperty(
            named = "agent.version",
            matches = ".+",
            disabledReason = "An older agent cannot read this format of the file")
    void onsClientUnderADeclarativeConfiguration(SharedBroker broker) throws Exception {
        try (Service service = new Service(broker, "agent", "ons").running("OnsService")) {
            ResendChain.through(service.underAgent().withAgentExtension().configuredByAFile())
                    .neverGrows()
                    .isTraced();

            assertSpansAreBy(HOPBOUNDS, service);
            assertThat(hopboundsLog(service, "WARN")).isEmpty();
        }
    }

    static Service extended(SharedBroker broker, String variant, String propagators) throws Exception {
        return new Service(broker, "agent", variant).underAgent(propagators).withAgentExtension();
    }

    private static Service capOnlyInTheAgentsFile(Service service) {
        return service.unset("otel.hopbound.depth.cap")
                .set(
                        "otel.javaagent.configuration-file",
                        Path.of("src/test/resources/agent.properties").toAbsolutePath());
    }

    private static void assertSpansAreBy(String scope, Service service) {
        assertThat(service.receiver.spans())
                .extracting(service.receiver::scopeOf)
                .containsOnly(scope);
    }

    private static long counted(Service service, String metric) {
        return service.receiver.metric(metric).getSum().getDataPointsList().stream()
                .mapToLong(NumberDataPoint::getAsInt)
                .sum();
    }

    private static List<String> hopboundsLog(Service service, String level) {
        return service.output()
                .lines()
                .filter(line -> line.contains(level) && line.contains("dev.hopbound"))
                .toList();
    }
}
