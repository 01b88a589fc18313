package dev.hopbound.rocketmq;

import static dev.hopbound.rocketmq.Hooks.GROUP;
import static dev.hopbound.rocketmq.Hooks.TRACE;
import static dev.hopbound.rocketmq.Hooks.TRACEPARENT;
import static dev.hopbound.rocketmq.Hooks.delivered;
import static dev.hopbound.rocketmq.Hooks.message;
import static dev.hopbound.rocketmq.Hooks.properties;
import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.apis.message.Message;
import org.apache.rocketmq.client.apis.producer.Producer;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One delivery is current while a message of another is handled, as in a reactive pipeline. */
class OtherDeliveryTest {
    private static final String OTHER_TRACE = "7c1d52e09ab34f6688d0c4a1f2e3b597";
    private static final ContextKey<String> OWN = ContextKey.named("own");

    @RegisterExtension
    final Telemetry telemetry = new Telemetry();

    private final Hooks hooks = telemetry.hooks(builder -> builder);
    private final Map<String, String> first = properties(
            "traceparent",
            TRACEPARENT,
            "tracestate",
            "hb=10-00000500-00005-" + TRACE + "-0ba902b7",
            "baggage",
            "tenant=first,secret=1",
            "p-pradar-cluster-test",
            "1");

    @ParameterizedTest
    @CsvSource({TRACE + ", tenant=second", OTHER_TRACE + ", tenant=second", TRACE + ","})
    void aCopyContinuesItsOwnChainWithItsOwnBaggage(String trace, String baggage) {
        Map<String, String> second = properties("traceparent", "00-" + trace + "-19f4c2aa07d3e6b1-01");
        second.compute("baggage", (key, none) -> baggage);

        Map<String, String> sent = hooks.resend(first, consumed -> message(second));

        assertThat(sent.get("baggage")).isEqualTo(baggage);
        assertThat(sent.get("tracestate")).startsWith("hb=10-00000002-00002-" + trace);
        assertThat(sent).doesNotContainKey("p-pradar-cluster-test");
    }

    @Test
    void soDoesACopyOfALegacyDelivery() {
        MessageExt second = delivered(properties(
                "uber-trace-id", String.join(":", OTHER_TRACE, "19f4c2aa07d3e6b1", "0", "1"),
                "uberctx-tenant", String.join("", "sec", "ond")));
        hooks.consume(() -> true, second);

        Map<String, String> sent = hooks.resend(first, consumed -> message(second.getProperties()));

        assertThat(sent).containsEntry("baggage", "tenant=second");
        assertThat(sent.get("traceparent")).contains(OTHER_TRACE);
    }

    @Test
    void aCopyOfAnUntracedDeliveryStartsAChainOfItsOwn() {
        first.putAll(properties("UNIQ_KEY", "A", "MIN_OFFSET", "0", "MAX_OFFSET", Long.toString(9)));
        Map<String, String> untraced = properties("UNIQ_KEY", "B", "MIN_OFFSET", "0", "MAX_OFFSET", Long.toString(9));

        Map<String, String> sent = hooks.resend(first, consumed -> message(untraced));
        Map<String, String> stripped = hooks.resend(first, consumed -> {
            consumed.getProperties().keySet().retainAll(Arrays.asList("MIN_OFFSET", "MAX_OFFSET"));
            return consumed;
        });

        assertThat(sent).containsOnlyKeys("UNIQ_KEY", "traceparent", "tracestate");
        assertThat(sent.get("traceparent")).doesNotContain(TRACE);
        assertThat(stripped.get("traceparent"))
                .as("the current one, less its tracing fields")
                .contains(TRACE);
    }

    @Test
    void aNewMessageThatALegacyTracerHasWrittenOnStaysInTheCurrentChain() {
        Map<String, String> sent =
                hooks.resend(first, consumed -> message(properties("rpcId", "1.1.77", "reqId", "r77")));

        assertThat(sent).containsEntry("baggage", "tenant=first,secret=1");
        assertThat(sent.get("tracestate")).startsWith("hb=10-00000501-");
    }

    @Test
    void whatTheListenerHasAddedToTheBaggageGoesAlong() {
        Map<String, String> second = properties("traceparent", "00-" + OTHER_TRACE + "-19f4c2aa07d3e6b1-01");
        try (ProcessScope scope = hooks.tracing.process(GROUP, delivered(first));
                Scope added = Baggage.current().toBuilder()
                        .put("lane", "blue")
                        .build()
                        .makeCurrent()) {
            assertThat(hooks.send(message(second))).containsEntry("baggage", "lane=blue");
        }
    }

    @Test
    void soDoesAnEntryThatTheThreadHadBeforeTheDeliveryBroughtItToo() {
        Map<String, String> second = properties("traceparent", "00-" + OTHER_TRACE + "-19f4c2aa07d3e6b1-01");
        try (Scope own = Baggage.builder().put("tenant", "first").build().makeCurrent()) {
            assertThat(hooks.resend(first, consumed -> message(second))).containsEntry("baggage", "tenant=first");
        }
    }

    @Test
    void aDeliveryInsideAnotherHasNothingOfIt() {
        ProcessScope outer = hooks.tracing.process(GROUP, delivered(first));
        ProcessScope inner = hooks.tracing.process(GROUP, delivered(properties()));
        Map<String, String> sent = hooks.send(message(properties()));
        outer.close();
        inner.close();

        assertThat(sent).containsOnlyKeys("traceparent", "tracestate");
        assertThat(sent.get("traceparent")).doesNotContain(TRACE);
        assertThat(Context.current()).as("after they were closed out of turn").isSameAs(Context.root());
    }

    @Test
    void theGrpcWrappersDoTheSameAndKeepTheCallersKeys() throws Exception {
        GrpcTracing grpc = GrpcTracing.create(telemetry.sdk);
        List<Map<String, String>> sent = new ArrayList<>();
        List<String> keys = new ArrayList<>();
        Producer producer = grpc.wrap(GrpcStubs.stub(Producer.class, (method, arguments) -> {
            sent.add(((Message) arguments[0]).getProperties());
            keys.add(Context.current().get(OWN));
            return null;
        }));
        Map<String, String> second =
                properties("traceparent", "00-" + OTHER_TRACE + "-19f4c2aa07d3e6b1-01", "baggage", "tenant=second");

        try (Scope own = Context.root().with(OWN, "mine").makeCurrent();
                ProcessScope scope = grpc.process(GROUP, GrpcStubs.view(first))) {
            keys.add(Context.current().get(OWN));
            producer.send(GrpcStubs.message(second));
        }
        GrpcPropagation plain = GrpcPropagation.create(telemetry.sdk);
        try (Scope own = Context.root().with(OWN, "mine").makeCurrent()) {
            keys.add(plain.extract(first).get(OWN));
            sent.add(plain.inject(plain.extract(first), second));
        }

        assertThat(keys).containsExactly("mine", "mine", "mine");
        assertThat(sent).hasSize(2).allSatisfy(each -> {
            assertThat(each).containsEntry("baggage", "tenant=second");
            assertThat(each.get("tracestate")).startsWith("hb=10-00000002-00002-" + OTHER_TRACE);
        });
    }
}
