package dev.hopbound.adoption;

import static dev.hopbound.adoption.ResendChain.LEVELS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.adoption.OtlpReceiver.Exported;
import io.opentelemetry.proto.trace.v1.Span.SpanKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageExt;

/**
 * Many legacy chains that a service of the project {@code handover} resends at once, in one of its ways. Each has its own
 * id and baggage, so a context that strays from one to another shows.
 */
final class Crowd {
    static final int CHAINS = 16;
    /** Enough to pass the depth cap twice. */
    static final int RESENDS = 11;

    private static final String BAGGAGE = "uberctx-owner";

    private final Service service;
    /** By chain id, each with its legacy message first. */
    private final Map<String, List<MessageExt>> chains;

    private Crowd(Service service, String topic) {
        this.service = service;
        chains = service.shared.broker.storedMessages(topic).stream()
                .collect(Collectors.groupingBy(message -> new String(message.getBody(), UTF_8).substring(3)));
    }

    static Service start(Service service, String... ways) throws Exception {
        for (String way : ways) {
            service.shared.broker.createTopic(service.topic + "-" + way, 1);
        }
        service.set("ways", String.join(",", ways)).start();
        service.await("the listeners", () -> service.output().contains("Ready."));
        return service;
    }

    static Crowd through(Service service, String way) throws Exception {
        String topic = service.topic + "-" + way;
        for (int chain = 0; chain < CHAINS; chain++) {
            String id = UUID.nameUUIDFromBytes((topic + chain).getBytes(UTF_8))
                    .toString()
                    .replace("-", "");
            Map<String, String> properties = new HashMap<>(ResendChain.legacyProperties(LEVELS));
            properties.compute("uber-trace-id", (key, value) -> value.replace(ResendChain.CHAIN_ID, id));
            properties.put(BAGGAGE, id);
            service.shared.send(topic, String.format(Locale.ROOT, "%03d%s", RESENDS, id), properties);
        }
        service.await(
                "the last resends on " + topic,
                () -> service.shared.broker.storedCount(topic) >= CHAINS * (RESENDS + 1));
        return new Crowd(service, topic);
    }

    /** Checks that each chain keeps its own id and baggage, counts its hops, and never grows. */
    Crowd keepsEachChain(int hopsPerRound) {
        assertThat(chains).hasSize(CHAINS).allSatisfy((id, stored) -> {
            assertThat(stored)
                    .hasSize(RESENDS + 1)
                    .extracting(MessageExt::getStoreSize)
                    .isSortedAccordingTo(Comparator.reverseOrder());
            for (int round = 1; round <= RESENDS; round++) {
                MessageExt message = stored.get(round);
                int hops = LEVELS + round * hopsPerRound;
                assertThat(message.getProperty("tracestate"))
                        .matches(String.format(Locale.ROOT, "hb=1.-%08d-\\d{5}-%s-.{8}", hops, id));
                assertThat(message.getProperty("rpcId")).matches(ResendChain.ANCHOR);
                assertThat(message.getProperty(BAGGAGE)).isEqualTo(id);
            }
        });
        return this;
    }

    /** Checks that each resend is the first hop of a new chain, and has nothing of any other. */
    void startsAnewEachTime() {
        List<MessageExt> resent = resent().toList();
        assertThat(resent).hasSize(CHAINS * RESENDS).allSatisfy(message -> {
            assertThat(message.getProperty("tracestate")).matches("hb=1.-00000001-.*");
            assertThat(message.getProperties()).doesNotContainKeys(BAGGAGE, "baggage", "rpcId");
        });
        assertThat(resent)
                .extracting(message -> ResendChain.senderOf(message).substring(0, 32))
                .doesNotHaveDuplicates();
    }

    /** Checks that each round has exactly these spans, each the child of the one before, and that all have ended. */
    void eachRoundHasTheSpans(SpanKind... kinds) {
        // The last message is not resent.
        int expected = CHAINS * ((RESENDS + 1) * kinds.length - 1);
        service.await(expected + " spans", () -> spans().size() >= expected);
        Map<String, Exported> spans = spans();
        assertThat(spans).hasSize(expected);
        resent().forEach(message -> {
            List<Exported> round = new ArrayList<>();
            for (Exported span = spans.get(ResendChain.senderOf(message));
                    span != null && round.size() < kinds.length;
                    span = spans.get(predecessorOf(span))) {
                round.add(0, span);
            }
            assertThat(round).extracting(Exported::kind).containsExactly(kinds);
        });
    }

    /** At the depth cap a link takes the parent's place. */
    private static String predecessorOf(Exported span) {
        return span.links().isEmpty() ? span.parent() : span.links().get(0);
    }

    private Stream<MessageExt> resent() {
        return chains.values().stream().flatMap(stored -> stored.stream().skip(1));
    }

    private Map<String, Exported> spans() {
        return service.receiver.spans().stream()
                .filter(span -> chains.containsKey(span.chainId()))
                .collect(Collectors.toMap(Exported::id, Function.identity()));
    }
}
