package dev.hopbound.adoption;

import static dev.hopbound.adoption.AgentExtensionIT.AGENTS;
import static dev.hopbound.adoption.AgentExtensionIT.HOPBOUNDS;
import static dev.hopbound.adoption.ResendChain.CHAIN_ID;
import static dev.hopbound.adoption.ResendChain.LEVELS;
import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_CONSUMER;
import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_INTERNAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.adoption.OtlpReceiver.Exported;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The ways to send and fail, in one service with no Hopbound, while the agent's own instrumentation is on. */
@ExtendWith(SharedBroker.Resolver.class)
class AgentExtensionPathsIT {
    /** Leaves room for the message to be stored, but not for what the broker adds to a retry. */
    private static final int LEVELS_AT_THE_LIMIT = 16_250;

    private static Service service;

    @BeforeAll
    static void start(SharedBroker broker) throws Exception {
        service = AgentExtensionIT.extended(broker, "alone", "hopbound").running("InHouseService");
        for (String way : List.of(
                "outbox",
                "batch",
                "async",
                "full",
                "nested",
                "observed",
                "watched",
                "guarded",
                "gathered",
                "fetched",
                "polled",
                "pulled")) {
            broker.broker.createTopic(service.topic + "-" + way, 1);
        }
        broker.broker.createTopic("%RETRY%" + service.topic, 1);
        service.set("otel.instrumentation.methods.include", "com.example.InHouseService[nested]")
                .set(
                        "otel.hopbound.rocketmq.topic.modes",
                        service.topic + "-watched=observe," + service.topic + "-observed=observe")
                .set("otel.hopbound.rocketmq.runaway.topic.hops", service.topic + "-guarded=50")
                .set("otel.hopbound.rocketmq.runaway.action", "dead-letter")
                .start();
        service.await("the hooks", () -> service.output().contains("consumer " + service.topic + " has Hopbound's"));
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Test
    void aStuckMessageIsRetriedAndItsQueueMovesOn() throws Exception {
        String topic = service.topic;
        service.shared.send(topic, "unreadable", ResendChain.legacyProperties(LEVELS_AT_THE_LIMIT));

        MessageExt retry = stored("%RETRY%" + topic, 1).get(0);

        assertThat(retry.getProperty("rpcId")).matches(ResendChain.ANCHOR);
        long end = service.stored().size();
        service.await("the offset", () -> service.shared.broker.committedOffset(topic, topic, 0) >= end);
    }

    @Test
    void aResendFromAThreadWithNoContextKeepsChainHopsAndBaggage() throws Exception {
        MessageExt resent = passedOn("outbox", 1).get(0);

        ResendChain.assertCarries(resent, LEVELS + 1);
        assertThat(resent.getProperty("uberctx-us_app")).isEqualTo("AlertService");
    }

    @Test
    void eachMemberOfABatchHasItsOwnSpanAndTheBatchHasNone() throws Exception {
        List<MessageExt> members = passedOn("batch", 2);

        members.forEach(member -> ResendChain.assertCarries(member, LEVELS + 1));
        Exported first = span(ResendChain.senderOf(members.get(0)));
        Exported second = span(ResendChain.senderOf(members.get(1)));
        assertThat(childrenOf(span(first.parent()))).containsExactlyInAnyOrder(first, second);
    }

    @Test
    void anExecutorOfTheApplicationsOwnClassStaysAndItsSendsKeepTheirParent() throws Exception {
        MessageExt resent = passedOn("async", 1).get(0);

        assertThat(resent.getProperty("samePool")).isEqualTo("true");
        ResendChain.assertCarries(resent, LEVELS + 1);
        Exported send = span(ResendChain.senderOf(resent));
        Exported delivery = span(send.parent());
        assertThat(delivery.kind()).isEqualTo(SPAN_KIND_CONSUMER);
        assertThat(childrenOf(delivery)).containsExactly(send);
    }

    @Test
    void aMessageWithNoRoomForTracingIsStored() throws Exception {
        MessageExt full = passedOn("full", 1).get(0);

        assertThat(full.getProperty("filler")).hasSize(32_600);
        assertThat(full.getProperties()).doesNotContainKeys("traceparent", "rpcId");
    }

    /** The delivery starts a new trace, so only what the hooks put in the context names the chain. */
    @Test
    void aSpanOfTheAgentsInsideTheListenerHasTheChainId() throws Exception {
        Exported send = span(ResendChain.senderOf(passedOn("nested", 1).get(0)));

        Exported method = span(send.parent());

        assertThat(method.kind()).isEqualTo(SPAN_KIND_INTERNAL);
        assertThat(method.traceId()).isNotEqualTo(CHAIN_ID);
        assertThat(method.chainId()).isEqualTo(CHAIN_ID);
        assertThat(service.receiver.scopeOf(send)).isEqualTo(HOPBOUNDS);
    }

    @Test
    void anObservedTopicKeepsTheAgentsSpans() throws Exception {
        service.shared.send(service.topic + "-watched", "observed", Map.of());

        Exported send =
                span(ResendChain.senderOf(stored(service.topic + "-observed", 1).get(0)));

        assertThat(List.of(send, span(send.parent())))
                .extracting(service.receiver::scopeOf)
                .containsOnly(AGENTS);
    }

    /** The listener would fail on this body, and say so. */
    @Test
    void aRunawayIsDeadLetteredAndKeptFromTheListener() throws Exception {
        service.shared.send(service.topic + "-guarded", "endless", ResendChain.legacyProperties(51));

        DeadLetter.assertIsTheOnlyOne(service, service.topic, service.topic + "-guarded", "endless");
        assertThat(service.output()).doesNotContain("IllegalArgumentException: endless");
    }

    @Test
    void bothKindsOfPullConsumerKeepTheChain() throws Exception {
        service.shared.send(service.topic + "-fetched", "body", ResendChain.legacyProperties(LEVELS));

        for (String way : List.of("polled", "pulled")) {
            MessageExt resent = stored(service.topic + "-" + way, 1).get(0);
            ResendChain.assertInChain(resent, LEVELS + 1);
            assertThat(span(span(ResendChain.senderOf(resent)).parent()).kind()).isEqualTo(SPAN_KIND_CONSUMER);
        }
    }

    @Test
    void aNewMessageThatAutoBatchSendsFromItsOwnThreadKeepsTheChain() throws Exception {
        ResendChain.assertCarries(passedOn("gathered", 1).get(0), LEVELS + 1);
    }

    private static List<MessageExt> passedOn(String way, int count) throws Exception {
        service.shared.send(service.topic, way, ResendChain.legacyProperties(LEVELS));
        return stored(service.topic + "-" + way, count);
    }

    private static List<MessageExt> stored(String topic, int count) {
        service.await("a message on " + topic, () -> service.shared.broker.storedCount(topic) >= count);
        return service.shared.broker.storedMessages(topic);
    }

    private static Exported span(String id) {
        service.await("the span " + id, () -> spansWithId(id).size() == 1);
        return spansWithId(id).get(0);
    }

    private static List<Exported> spansWithId(String id) {
        return service.receiver.spans().stream()
                .filter(span -> span.id().equals(id))
                .toList();
    }

    private static List<Exported> childrenOf(Exported parent) {
        return service.receiver.spans().stream()
                .filter(span -> span.parent().equals(parent.id()))
                .toList();
    }
}
