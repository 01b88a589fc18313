package dev.hopbound.adoption;

import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_CONSUMER;
import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_PRODUCER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.adoption.OtlpReceiver.Exported;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.rocketmq.common.message.MessageExt;

/** A legacy message with a long path that a service has resent again and again, and what must hold of it. */
final class ResendChain {
    static final int DEPTH_CAP = 5;
    static final int LEVELS = 2_000;
    static final String CHAIN_ID = "7c1d52e09ab34f6688d0c4a1f2e3b597";
    static final String LEGACY_SPAN_ID = "19f4c2aa07d3e6b1";
    static final String ANCHOR = "1\\.0(\\.\\d{7}){3}\\.\\d{9}";

    /** Enough for three traces, and for the queue's offsets to gain a digit. */
    static final int RESENDS = 13;

    private final Service service;
    private final List<MessageExt> stored;
    private final int levels;

    private ResendChain(Service service, int levels) {
        this.levels = levels;
        this.service = service;
        this.stored = service.stored();
    }

    static ResendChain through(Service service) throws Exception {
        return through(service, LEVELS);
    }

    static ResendChain through(Service service, int levels) throws Exception {
        service.shared.send(service.topic, String.format(Locale.ROOT, "%03d", RESENDS), legacyProperties(levels));
        service.start();
        service.await("the last resend", () -> service.stored().size() > RESENDS);
        return new ResendChain(service, levels);
    }

    static Map<String, String> legacyProperties(int levels) {
        return Map.of(
                "uber-trace-id", CHAIN_ID + "%3A" + LEGACY_SPAN_ID + "%3A0%3A1",
                "uberctx-us_app", "AlertService",
                "rpcId", "1" + ".1".repeat(levels - 1));
    }

    /** Checks that a message has an anchor, and the lineage of this chain after so many hops. */
    static void assertCarries(MessageExt message, int hops) {
        assertThat(message.getProperty("rpcId")).matches(ANCHOR);
        assertInChain(message, hops);
    }

    static void assertInChain(MessageExt message, int hops) {
        assertThat(message.getProperty("tracestate"))
                .matches(String.format(Locale.ROOT, "hb=1.-%08d-\\d{5}-%s-.{8}", hops, CHAIN_ID));
    }

    /** Returns the span that sent a message, as a trace id, a dash and a span id. */
    static String senderOf(MessageExt message) {
        String traceparent = message.getProperty("traceparent");
        return traceparent == null ? CHAIN_ID + "-" + LEGACY_SPAN_ID : traceparent.substring(3, 52);
    }

    List<MessageExt> resent() {
        return stored.subList(1, stored.size());
    }

    ResendChain isBounded() {
        assertThat(resent()).hasSize(RESENDS);
        for (int hop = 1; hop <= RESENDS; hop++) {
            MessageExt message = stored.get(hop);
            assertCarries(message, levels + hop);
            assertThat(message.getProperty("uberctx-us_app")).isEqualTo("AlertService");
            assertThat(message.getStoreSize()).isLessThan(1_024);
        }
        return this;
    }

    ResendChain neverGrows() {
        assertThat(stored.stream().map(MessageExt::getStoreSize).toList())
                .isSortedAccordingTo(Comparator.reverseOrder());
        return isBounded();
    }

    /** Checks every span that arrived: one for each send and delivery, in a new, linked trace at each depth cap. */
    void isTraced() throws InterruptedException {
        int expected = 2 * RESENDS + 1;
        service.await(expected + " spans", () -> service.receiver.spans().size() >= expected);
        service.stop();
        List<Exported> spans = service.receiver.spans();
        assertThat(spans).hasSize(expected).extracting(Exported::chainId).containsOnly(CHAIN_ID);

        Map<String, Exported> byId = spans.stream().collect(Collectors.toMap(Exported::id, Function.identity()));
        for (int hop = 0; hop < RESENDS; hop++) {
            String sender = senderOf(stored.get(hop));
            assertThat(byId).containsKey(senderOf(stored.get(hop + 1)));
            Exported send = byId.get(senderOf(stored.get(hop + 1)));
            assertThat(byId).containsKey(send.parent());
            Exported delivery = byId.get(send.parent());
            assertThat(send.kind()).isEqualTo(SPAN_KIND_PRODUCER);
            assertThat(delivery.kind()).isEqualTo(SPAN_KIND_CONSUMER);
            boolean rollsOver = hop % DEPTH_CAP == 0;
            assertThat(delivery.parent()).as("parent of delivery %d", hop).isEqualTo(rollsOver ? "" : sender);
            assertThat(delivery.links())
                    .as("links of delivery %d", hop)
                    .isEqualTo(rollsOver ? List.of(sender) : List.of());
        }
        assertThat(spans.stream().map(Exported::traceId).distinct()).hasSize(RESENDS / DEPTH_CAP + 1);
    }
}
