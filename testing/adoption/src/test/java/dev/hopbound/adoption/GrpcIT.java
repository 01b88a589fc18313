package dev.hopbound.adoption;

import static io.opentelemetry.proto.trace.v1.Span.SpanKind.SPAN_KIND_PRODUCER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hopbound.adoption.OtlpReceiver.Exported;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(SharedProxy.Resolver.class)
class GrpcIT {
    private static final int LEVELS_IN_30_KB = 15_000;
    private static final String AGENTS_OWN = "otel.instrumentation.rocketmq-client-5.0.enabled";
    private static final String SENT = "SendReceiptImpl SendReceiptImpl";
    private static final String TOO_LARGE = "RequestHeaderFieldsTooLargeException RequestHeaderFieldsTooLargeException";

    @ParameterizedTest
    @CsvSource({
        "newest, simple,       transaction, TRANSACTION, __transactionId__",
        "newest, simple-async, fifo,        FIFO,        __SHARDINGKEY",
        "oldest, push,         transaction, TRANSACTION, __transactionId__",
        "oldest, simple-async, async,       NORMAL,      __BORNHOST"
    })
    void aLongPathFromARemotingProducerIsResentFlatAndTraced(
            String client, String consume, String send, String topicType, String leftBySend, SharedProxy proxy)
            throws Exception {
        try (Service service = service(proxy, client, "GrpcResender")) {
            proxy.shared.setMessageType(service.topic, topicType);

            ResendChain chain =
                    ResendChain.through(service.set("consume", consume).set("send", send), LEVELS_IN_30_KB);

            chain.neverGrows().isTraced();
            assertThat(chain.resent())
                    .allSatisfy(message -> assertThat(message.getProperties())
                            .containsEntry("TAGS", "resent")
                            .containsEntry("KEYS", "order-1")
                            .containsKey(leftBySend));
            assertThat(service.output().lines().filter(line -> line.contains("WARNING")))
                    .singleElement()
                    .asString()
                    .contains("runaway loop: 15000 hops");
        }
    }

    @Test
    void delayedResendsStayFlat(SharedProxy proxy) throws Exception {
        try (Service service = service(proxy, "newest", "GrpcResender")) {
            proxy.shared.setMessageType(service.topic, "DELAY");

            ResendChain chain =
                    ResendChain.through(service.set("consume", "push").set("send", "delay"), LEVELS_IN_30_KB);

            chain.isBounded().isTraced();
            // On a busy machine a message can be due as it arrives. It then lacks the notes of the broker's timer.
            assertThat(chain.resent().stream()
                            .filter(message -> message.getProperty("TIMER_OUT_MS") != null)
                            .map(message -> message.getStoreSize() - lateTimerMark(message)))
                    .isNotEmpty()
                    .isSortedAccordingTo(Comparator.reverseOrder());
        }
    }

    /** The count would add up along the chain, until the broker drops a half message without asking about it. */
    @Test
    void aResendDoesNotInheritTheCountOfCheckBacks(SharedProxy proxy) throws Exception {
        try (Service service = service(proxy, "newest", "GrpcResender")) {
            proxy.shared.setMessageType(service.topic, "TRANSACTION");
            proxy.shared.sendCheckedBack(service.topic, "001");

            service.set("consume", "push").set("send", "transaction").start();

            service.await("the resend", () -> findLast(service, "000").isPresent());
            assertThat(service.stored().get(0).getProperties()).containsKey("TRANSACTION_CHECK_TIMES");
            assertThat(last(service, "000").getProperties()).doesNotContainKey("TRANSACTION_CHECK_TIMES");
        }
    }

    @Test
    void underTheAgentsOwnGrpcInstrumentationTheChainGoesOn(SharedProxy proxy) throws Exception {
        try (Service service = service(proxy, "newest", "GrpcResender").underAgent()) {
            service.set("consume", "push").set("send", "sync");

            List<MessageExt> resent =
                    ResendChain.through(service, LEVELS_IN_30_KB).resent();

            assertThat(resent).extracting(MessageExt::getStoreSize).isSortedAccordingTo(Comparator.reverseOrder());
            for (int earlier = 0; earlier < ResendChain.RESENDS; earlier++) {
                ResendChain.assertCarries(resent.get(earlier), LEVELS_IN_30_KB + earlier + 1);
            }
            String agents = ResendChain.senderOf(resent.get(0));
            service.await(
                    "the wrapper's send as the parent of the agent's",
                    () -> spanOf(service, agents)
                            .flatMap(span -> spanOf(service, span.parent()))
                            .filter(parent -> parent.kind() == SPAN_KIND_PRODUCER)
                            .isPresent());
        }
    }

    @Test
    void withThatInstrumentationOffNoSpanIsDoubled(SharedProxy proxy) throws Exception {
        try (Service service =
                service(proxy, "newest", "GrpcResender").underAgent().withAgentExtension()) {
            service.set("consume", "push").set("send", "sync").set(AGENTS_OWN, false);

            ResendChain.through(service, LEVELS_IN_30_KB).neverGrows().isTraced();

            assertThat(service.output()).contains("does not hook RocketMQ's gRPC client", AGENTS_OWN + "=false");
        }
    }

    @Test
    void observeModeNamesThePathAndLeavesTheServiceStuck(SharedProxy proxy) throws Exception {
        try (Service service = service(proxy, "newest", "GrpcResender")) {
            proxy.shared.send(service.topic, "001", ResendChain.legacyProperties(LEVELS_IN_30_KB));
            service.set("consume", "push").set("send", "sync").set("otel.hopbound.rocketmq.mode", "observe");
            service.start();

            service.await("the resend to fail", () -> service.output().contains("RequestHeaderFieldsTooLarge"));
            service.stop();

            assertThat(service.output()).contains("rpcId on topic " + service.topic + " holds a long path");
            assertThat(service.stored()).hasSize(1);
            assertThat(service.receiver.spans()).isEmpty();
        }
    }

    @Test
    void atTheProxysLimitsACallerGetsWhatItWouldWithoutHopbound(SharedProxy proxy) throws Exception {
        try (Service service = service(proxy, "newest", "Twins")) {
            service.start();
            service.awaitExit();

            for (String name : List.of(
                    "all-bytes",
                    "bytes-in-keys",
                    "126-properties",
                    "128-properties",
                    "map-helper",
                    "control-character")) {
                assertResults(service, name, SENT, SENT);
            }
            assertResults(service, "too-many-bytes", TOO_LARGE, TOO_LARGE);
            assertResults(service, "129-properties", TOO_LARGE, TOO_LARGE);
            assertResults(
                    service,
                    "system-property",
                    "BadRequestException BadRequestException",
                    "BadRequestException BadRequestException");
            assertResults(service, "long-path", TOO_LARGE, SENT);

            await().until(() -> service.stored().size() == 26);
            assertThat(last(service, "all-bytes").getProperty("p")).hasSize(16 * 1024 - 1);
            assertThat(last(service, "126-properties").getProperties())
                    .containsKeys("p125", "traceparent", "tracestate");
            assertThat(last(service, "128-properties").getProperties())
                    .containsKey("p127")
                    .doesNotContainKey("traceparent");
            assertThat(last(service, "long-path").getProperty("rpcId")).matches(ResendChain.ANCHOR);
            assertThat(last(service, "control-character").getProperties())
                    .containsKey("EagleEye-RpcID")
                    .doesNotContainKey("EagleEye-UserData");
            assertThat(service.output())
                    .contains("proxy allows 16384", "Tracing fields were left off")
                    .doesNotContain("goes on without it");
        }
    }

    @ParameterizedTest
    @CsvSource({"newest, 5.2.2", "oldest, 5.0.8"})
    void theServicesHaveNoRemotingClient(String client, String version) throws Exception {
        assertThat(Projects.jars("grpc", client))
                .filteredOn(jar -> jar.startsWith("rocketmq-"))
                .containsExactly("rocketmq-client-java-" + version + ".jar");
    }

    private static Service service(SharedProxy proxy, String client, String main) throws Exception {
        return new Service(proxy.shared, "grpc", client)
                .running(main)
                .autoconfigured("hopbound")
                .set("endpoint", proxy.endpoint);
    }

    private static void assertResults(Service service, String name, String plain, String wrapped) {
        assertThat(service.output()).contains(name + " plain " + plain, name + " wrapped " + wrapped);
    }

    private static Optional<Exported> spanOf(Service service, String id) {
        return service.receiver.spans().stream()
                .filter(span -> span.id().equals(id))
                .findAny();
    }

    private static MessageExt last(Service service, String body) {
        return findLast(service, body).orElseThrow();
    }

    private static Optional<MessageExt> findLast(Service service, String body) {
        return service.stored().stream()
                .filter(message -> new String(message.getBody(), UTF_8).equals(body))
                .reduce((earlier, later) -> later);
    }

    /** A broker that is late for a timer notes 19 digits in place of the time's 13, whatever the client sent. */
    private static int lateTimerMark(MessageExt message) {
        return String.valueOf(Long.MAX_VALUE).equals(message.getProperty("TIMER_ENQUEUE_MS")) ? 6 : 0;
    }
}
