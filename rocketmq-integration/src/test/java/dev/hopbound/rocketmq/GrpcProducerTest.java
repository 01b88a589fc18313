package dev.hopbound.rocketmq;

import static dev.hopbound.rocketmq.GrpcStubs.TOPIC;
import static dev.hopbound.rocketmq.GrpcStubs.stub;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hopbound.Chain;
import dev.hopbound.rocketmq.internal.core.Semconv;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.rocketmq.client.apis.ClientException;
import org.apache.rocketmq.client.apis.ClientServiceProvider;
import org.apache.rocketmq.client.apis.message.Message;
import org.apache.rocketmq.client.apis.message.MessageBuilder;
import org.apache.rocketmq.client.apis.message.MessageId;
import org.apache.rocketmq.client.apis.producer.Producer;
import org.apache.rocketmq.client.apis.producer.SendReceipt;
import org.apache.rocketmq.client.apis.producer.Transaction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrpcProducerTest {
    private static final String LONG_PATH = "1" + repeat(".1", 15_000);
    private static final String CHECK_BACKS = "TRANSACTION_CHECK_TIMES";

    @RegisterExtension
    final Telemetry telemetry = new Telemetry();

    private final List<Message> sent = new ArrayList<>();
    private final CompletableFuture<SendReceipt> pending = new CompletableFuture<>();
    private final SendReceipt receipt =
            stub(SendReceipt.class, (method, arguments) -> stub(MessageId.class, (name, none) -> "id-1"));
    private final Producer client = stub(Producer.class, (method, arguments) -> {
        sent.add((Message) arguments[0]);
        return method.equals("sendAsync") ? pending : receipt;
    });
    private final GrpcTracing tracing = GrpcTracing.create(telemetry.sdk);

    @Test
    void theClientGetsOtherPropertiesAndTheCallersMessageStaysAsItIs() throws Exception {
        Message message = message()
                .setTag("paid")
                .setKeys("a", "b")
                .setDeliveryTimestamp(1_234)
                .addProperty("rpcId", LONG_PATH)
                .build();

        assertThat(tracing.wrap(client).send(message) == receipt).isTrue();

        assertThat(message.getProperties()).isEqualTo(Collections.singletonMap("rpcId", LONG_PATH));
        assertThat(sent.get(0).getProperties()).containsOnlyKeys("rpcId", "traceparent", "tracestate");
        assertThat(sent.get(0).getBody()).isEqualTo(ByteBuffer.wrap(new byte[] {7}));
        assertThat(sent.get(0).getDeliveryTimestamp()).contains(1_234L);
        Attributes span = telemetry.spans().get(0).getAttributes();
        assertThat(span.get(Semconv.MESSAGE_ID)).isEqualTo("id-1");
        assertThat(span.get(Semconv.TAG)).isEqualTo("paid");
        assertThat(span.get(Semconv.KEYS)).containsExactly("a", "b");
        assertThat(span.get(Semconv.MESSAGE_TYPE)).isEqualTo("delay");
        assertThat(span.get(Semconv.DELIVERY_TIMESTAMP)).isEqualTo(1_234L);
        assertThat(telemetry.metrics())
                .containsKeys("hopbound.compactions", "hopbound.chain.hops", "messaging.client.sent.messages");
    }

    @Test
    void aSendInATransactionSaysSo() throws Exception {
        tracing.wrap(client).send(message().build(), stub(Transaction.class, (method, arguments) -> null));

        assertThat(telemetry.spans().get(0).getAttributes().get(Semconv.MESSAGE_TYPE))
                .isEqualTo("transaction");
    }

    @Test
    void aFailureReachesTheCallerAndTheSpan() {
        ClientException failure = new ClientException("refused");
        Producer failing = tracing.wrap(stub(Producer.class, (method, arguments) -> {
            throw failure;
        }));

        assertThatThrownBy(() -> failing.send(message().build())).isSameAs(failure);
        assertThat(tracing.wrap(client).sendAsync(message().build())).isSameAs(pending);
        assertThat(telemetry.spans()).hasSize(1);
        pending.completeExceptionally(new IllegalStateException());

        assertThat(telemetry.errorTypes())
                .containsExactly(ClientException.class.getName(), IllegalStateException.class.getName());
    }

    @Test
    void theModeChangesFromTheNextMessageOn() throws Exception {
        Producer producer = tracing.wrap(client);
        Message message = message().addProperty("rpcId", LONG_PATH).build();

        tracing.setMode(Mode.OFF);
        producer.send(message);
        assertThat(telemetry.metrics()).isEmpty();
        tracing.setMode(TOPIC, Mode.OBSERVE);
        producer.send(message);

        assertThat(sent).containsExactly(message, message);
        assertThat(telemetry.spans()).isEmpty();
        assertThat(telemetry.metrics()).containsKey("hopbound.messages.near_limit");
        assertThat(telemetry.log).anyMatch(line -> line.contains("holds a long path"));
    }

    @Test
    void boundOnlyFoldsWithNoSpan() throws Exception {
        Producer producer = GrpcTracing.builder(telemetry.sdk)
                .applySettings(Collections.singletonMap("otel.hopbound.rocketmq.bound.only", "true")::get)
                .build()
                .wrap(client);

        producer.send(message().addProperty("rpcId", LONG_PATH).build());

        assertThat(sent.get(0).getProperties()).containsOnlyKeys("rpcId");
        assertThat(sent.get(0).getProperties().get("rpcId")).hasSizeLessThan(50);
        assertThat(telemetry.spans()).isEmpty();
    }

    @Test
    void strictRefusesOnlyWhatTheApplicationHasFilled() throws Exception {
        Producer producer =
                GrpcTracing.builder(telemetry.sdk).setStrict(true).build().wrap(client);
        Message full = message().addProperty("bulk", repeat("x", 15_400)).build();

        assertThatThrownBy(() -> producer.send(full))
                .isInstanceOf(ClientException.class)
                .hasMessageContainingAll("proxy allows 16384", "bulk (15406 bytes)");
        assertThatThrownBy(producer.sendAsync(full)::join).hasCauseInstanceOf(ClientException.class);
        producer.send(message().addProperty("rpcId", LONG_PATH).build());

        assertThat(sent).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "15000, 15002"})
    void aTracerInsideTheClientContinuesTheChainAndAddsNoHop(int levels, int hops) throws Exception {
        Map<String, String> stored = new HashMap<>();
        Producer tracedClient = stub(Producer.class, (method, arguments) -> {
            stored.putAll(((Message) arguments[0]).getProperties());
            Span own = SdkTracerProvider.builder()
                    .addSpanProcessor(SimpleSpanProcessor.create(InMemorySpanExporter.create()))
                    .build()
                    .get("another tracer")
                    .spanBuilder("send")
                    .startSpan();
            W3CTraceContextPropagator.getInstance().inject(Context.root().with(own), stored, Map::put);
            return receipt;
        });
        MessageBuilder message = levels == 0 ? message() : message().addProperty("rpcId", "1" + repeat(".1", levels));

        tracing.wrap(tracedClient).send(message.build());

        SpanData wrappers = telemetry.spans().get(0);
        Chain chain = Chain.fromContext(GrpcPropagation.create(telemetry.sdk).extract(stored));
        assertThat(stored.get("traceparent")).contains(wrappers.getTraceId()).doesNotContain(wrappers.getSpanId());
        assertThat(chain.getId()).isEqualTo(wrappers.getAttributes().get(AttributeKey.stringKey("hopbound.chain.id")));
        assertThat(chain.getHops()).isEqualTo(hops);
        assertThat(Context.current()).isSameAs(Context.root());
    }

    @Test
    void onlyADeliveredCountOfCheckBacksIsStale() {
        GrpcPropagation propagation = GrpcPropagation.create(telemetry.sdk);
        Map<String, String> applications = new HashMap<>();
        applications.put(CHECK_BACKS, new String(new char[] {'3'}));
        Map<String, String> delivered = new HashMap<>();
        delivered.put("__transactionId__", "id-1");
        delivered.put(CHECK_BACKS, new String(new char[] {'3'}));
        Map<String, String> setAgain = new HashMap<>(delivered);
        setAgain.put(CHECK_BACKS, "3");
        propagation.extract(applications);

        Context context = propagation.extract(delivered);

        assertThat(propagation.inject(context, delivered))
                .containsKey("__transactionId__")
                .doesNotContainKey(CHECK_BACKS);
        assertThat(propagation.inject(context, setAgain)).containsAllEntriesOf(setAgain);
        assertThat(propagation.inject(context, applications)).containsAllEntriesOf(applications);
    }

    @Test
    void wrappingTwiceDoublesNothing() throws Exception {
        Producer wrapped = tracing.wrap(client);
        Producer decorated = stub(Producer.class, (method, arguments) -> wrapped.send((Message) arguments[0]));

        tracing.wrap(decorated).send(message().build());

        assertThat(telemetry.spans()).hasSize(1);
        assertThat(tracing.wrap(wrapped).equals(wrapped)).isTrue();
    }

    private static MessageBuilder message() {
        return ClientServiceProvider.loadService()
                .newMessageBuilder()
                .setTopic(TOPIC)
                .setBody(new byte[] {7});
    }

    private static String repeat(String text, int times) {
        return String.join("", Collections.nCopies(times, text));
    }
}
