package dev.hopbound.kafka;

import static dev.hopbound.kafka.Records.TRACE;
import static dev.hopbound.kafka.RetryLoops.RESENDS;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.header.Headers;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Retry loops under the Java agent with {@code hopbound-agent.jar}, with the interceptors and without. */
@EnabledIfSystemProperty(named = "agent.extension", matches = ".+", disabledReason = "It needs -Dagent.extension=JAR")
class AgentExtensionIT {
    private static final int LEVELS = 2_000;
    private static final int DEPTH_CAP = 5;
    private static final List<String> WAYS = Arrays.asList(
            "plain-copy",
            "plain-new",
            "plain-afterwards",
            "plain-doubled",
            "intercepted-copy",
            "intercepted-new",
            "intercepted-afterwards",
            "intercepted-doubled");

    private static final Map<String, List<Headers>> resent = new HashMap<>();
    private static List<String> output;

    @BeforeAll
    static void runTheLoops(@TempDir Path home) throws Exception {
        try (KafkaBroker broker = new KafkaBroker(home)) {
            for (String way : WAYS) {
                Clients clients = new Clients(broker.address, way);
                try (Producer<String, String> legacy = clients.producer(Clients.PLAIN)) {
                    legacy.send(clients.record(legacyHeaders(way))).get();
                }
            }
            output = ClientJvm.withTheNewestClient()
                    .underTheAgent(
                            "-Dotel.javaagent.extensions=" + System.getProperty("agent.extension"),
                            "-Dotel.propagators=hopbound",
                            "-Dotel.hopbound.depth.cap=" + DEPTH_CAP)
                    .run(
                            home,
                            RetryLoops.class,
                            Stream.concat(Stream.of(broker.address), WAYS.stream())
                                    .toArray(String[]::new));
            WAYS.forEach(way -> resent.put(way, allButTheFirst(new Clients(broker.address, way))));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain-copy", "plain-new", "intercepted-copy", "intercepted-new", "intercepted-doubled"})
    void aResendInTheConsumersLoopIsOneHopOfItsChainAndNoLarger(String way) {
        List<Headers> records = resent.get(way);

        assertThat(records).extracting(Records::sizeOf).containsOnly(Records.sizeOf(records.get(0)));
        for (int round = 1; round <= RESENDS; round++) {
            Map<String, String> headers = Records.asMap(records.get(round - 1));
            assertThat(headers.get("tracestate"))
                    .matches(String.format(Locale.ROOT, "hb=1.-%08d-\\d{5}-%s-.{8}", LEVELS + round, TRACE));
            assertThat(headers.get("rpcId")).matches(Records.ANCHOR);
            assertThat(Records.hopsOf(headers.get("rpcId"))).isEqualTo(LEVELS + round);
            assertThat(headers).containsEntry("baggage", "tenant=7");
            // The span that travels is the agent's own for this send.
            String ids = headers.get("traceparent").substring(3, 52).replace('-', ' ');
            assertThat(spansOn(way, "PRODUCER")).anyMatch(span -> span.contains(ids));
        }
        assertThat(records.stream()
                        .map(headers ->
                                Records.asMap(headers).get("traceparent").substring(3, 35))
                        .distinct())
                .hasSize(RESENDS / DEPTH_CAP + 1);
        for (String kind : Arrays.asList("CONSUMER", "PRODUCER")) {
            assertThat(spansOn(way, kind))
                    .hasSize(RESENDS)
                    .allMatch(span -> span.contains("hopbound.chain.id=" + TRACE));
        }
    }

    /** The agent takes a send's context from its thread alone, and a propagator cannot see what a record has. */
    @Test
    void aCopyThatIsSentOutsideTheLoopStartsANewChainAndOnlyTheInterceptorsFoldIt() {
        assertThat(resent.get("plain-afterwards"))
                .allMatch(headers -> Records.values(headers, "rpcId").contains(Records.path(LEVELS)));
        List<Headers> folded = resent.get("intercepted-afterwards");
        assertThat(folded)
                .allMatch(headers -> Records.asMap(headers).get("rpcId").matches(Records.ANCHOR));
        assertThat(folded)
                .allMatch(headers -> Records.asMap(headers).get("tracestate").matches("hb=1.-00000001-.*"));
        assertThat(folded).extracting(Records::sizeOf).containsOnly(Records.sizeOf(folded.get(0)));
    }

    /** A propagator cannot tell a record from an HTTP request, where W3C has two of that header count as none. */
    @Test
    void withoutTheConsumersInterceptorARecordWithTwoTraceparentsKeepsItsHopsInANewChain() {
        Map<String, String> first = Records.asMap(resent.get("plain-doubled").get(0));

        assertThat(Records.hopsOf(first.get("rpcId"))).isEqualTo(LEVELS + 1);
        assertThat(first.get("tracestate")).startsWith("hb=").doesNotContain(TRACE);
    }

    @Test
    void hopboundHasNothingToWarnOf() {
        assertThat(output).noneMatch(line -> line.matches(".*(WARN|ERROR).*[Hh]opbound.*|WARNING: .*Kafka.*"));
    }

    private static Headers legacyHeaders(String way) {
        Headers headers = Records.headers(
                "traceparent", Records.traceparent(1), "baggage", "tenant=7", "rpcId", Records.path(LEVELS));
        if (way.endsWith("doubled")) {
            Records.add(headers, "traceparent", Records.traceparent(2));
        }
        return headers;
    }

    private static List<Headers> allButTheFirst(Clients clients) {
        List<Headers> all = new ArrayList<>();
        try (Consumer<String, String> consumer = clients.consumer(Clients.PLAIN)) {
            while (all.size() <= RESENDS) {
                all.add(Clients.next(consumer));
            }
        }
        return all.subList(1, all.size());
    }

    private static List<String> spansOn(String topic, String kind) {
        return output.stream()
                .filter(line -> line.contains(" " + kind + " ") && line.contains("destination.name=" + topic))
                .collect(toList());
    }
}
