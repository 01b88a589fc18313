package dev.hopbound.kafka;

import static dev.hopbound.kafka.Clients.HOPBOUND_CONSUMER;
import static dev.hopbound.kafka.Clients.HOPBOUND_PRODUCER;
import static dev.hopbound.kafka.Clients.PLAIN;
import static dev.hopbound.kafka.Clients.next;
import static dev.hopbound.kafka.Records.ANCHOR;
import static dev.hopbound.kafka.Records.add;
import static dev.hopbound.kafka.Records.asMap;
import static dev.hopbound.kafka.Records.headers;
import static dev.hopbound.kafka.Records.hopsOf;
import static dev.hopbound.kafka.Records.path;
import static dev.hopbound.kafka.Records.traceparent;
import static dev.hopbound.kafka.Records.values;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.sdk.HopboundSdk;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.instrumentation.kafkaclients.v2_6.KafkaTelemetry;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.OpenTelemetrySdkBuilder;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SdkTracerProviderBuilder;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.io.IOException;
import java.nio.CharBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Headers;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a real broker stores, as a consumer with no interceptor reads it. */
class BrokerIT {
    private static final int RESENDS = 12;
    private static final int LEVELS = 2_000;
    private static final int DEPTH_CAP = 5;

    private static KafkaBroker broker;

    private final String topic = UUID.randomUUID().toString();
    private final Clients clients = new Clients(broker.address, topic);
    private final InMemorySpanExporter spans = InMemorySpanExporter.create();

    @BeforeAll
    static void startTheBroker(@TempDir Path home) throws IOException {
        broker = new KafkaBroker(home);
    }

    @AfterAll
    static void stopTheBroker() {
        broker.close();
    }

    @Test
    void withoutHopboundARetryLoopGrows() throws Exception {
        assertThat(sizesOf(retryLoop(PLAIN))).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void withNoOtherInstrumentationARetryLoopStaysFlat() throws Exception {
        List<Headers> resent = retryLoop(HOPBOUND_PRODUCER);

        assertThat(sizesOf(resent)).containsOnly(Records.sizeOf(resent.get(0)));
        for (int i = 0; i < RESENDS; i++) {
            Map<String, String> stored = asMap(resent.get(i));
            assertThat(stored).containsOnlyKeys("order", "traceparent", "rpcId");
            assertThat(stored).containsEntry("order", "7").containsEntry("traceparent", traceparent(i + 2));
            assertThat(hopsOf(stored.get("rpcId"))).isEqualTo(i + 2);
        }
    }

    @ParameterizedTest
    @CsvSource({"wrapper, hopbound", "wrapper, w3c", "interceptor, hopbound", "interceptor, w3c"})
    void besideOpenTelemetrysInstrumentationItsSpanIsTheOneThatTravels(String kind, String propagator)
            throws Exception {
        boolean hopbound = propagator.equals("hopbound");
        // An upgraded service has been here before, so a stock propagator passes its member on.
        String lineage = "hb=10-00000001-00001-" + Records.TRACE + "-00000001";
        store(headers("traceparent", traceparent(1), "tracestate", lineage, "rpcId", path(LEVELS)));
        List<String> producerSpans;
        try (OpenTelemetrySdk sdk = sdk(hopbound);
                Consumer<String, String> consumer =
                        KafkaTelemetry.create(sdk).wrap(clients.consumer(HOPBOUND_CONSUMER));
                Producer<String, String> producer = instrumented(KafkaTelemetry.create(sdk), kind)) {
            for (int i = 0; i < RESENDS; i++) {
                Iterator<ConsumerRecord<String, String>> records = Clients.poll(consumer);
                producer.send(clients.record(records.next().headers())).get();
                assertThat(records.hasNext()).isFalse();
            }
            producerSpans = producerSpans();
        }

        List<Headers> resent = stored(1 + RESENDS).subList(1, 1 + RESENDS);
        assertThat(sizesOf(resent)).containsOnly(Records.sizeOf(resent.get(0)));
        assertThat(resent)
                .extracting(headers -> asMap(headers).get("traceparent").substring(3, 52))
                .isEqualTo(producerSpans);
        assertThat(resent).allMatch(headers -> asMap(headers).get("rpcId").matches(ANCHOR));
        if (hopbound) {
            for (int i = 0; i < RESENDS; i++) {
                assertThat(hopsOf(asMap(resent.get(i)).get("rpcId"))).isEqualTo(LEVELS + i + 1);
            }
            assertThat(producerSpans.stream().map(id -> id.substring(0, 32)).distinct())
                    .hasSize(RESENDS / DEPTH_CAP + 1);
        }
    }

    @Test
    void aRecordThatIsSentTwiceHasEachSendsOwnContext() throws Exception {
        ProducerRecord<String, String> record = clients.record(headers("order", "7"));
        try (Producer<String, String> plain = clients.producer(PLAIN)) {
            plain.send(record).get();
        }
        assertThatThrownBy(() -> add(record.headers(), "read", "only")).isInstanceOf(IllegalStateException.class);

        String first = sendInASpan(record);
        String second = sendInASpan(record);

        List<Headers> stored = stored(3);
        assertThat(asMap(stored.get(1)).get("traceparent")).contains(first);
        assertThat(asMap(stored.get(2)).get("traceparent")).contains(second);
        assertThat(asMap(record.headers())).containsOnlyKeys("order");
    }

    @Test
    void aPathThatTheClientWouldRefuseIsSent() throws Exception {
        ProducerRecord<String, String> record = clients.record(headers("rpcId", path(1_000_000)));
        try (Producer<String, String> plain = clients.producer(PLAIN);
                Producer<String, String> bounded = clients.producer(HOPBOUND_PRODUCER)) {
            assertThatThrownBy(() -> plain.send(record).get()).hasCauseInstanceOf(RecordTooLargeException.class);

            bounded.send(record).get();
        }

        assertThat(hopsOf(asMap(stored(1).get(0)).get("rpcId"))).isEqualTo(1_000_000);
    }

    @Test
    void aRecordThatOnlyJustFitsIsSentWithoutTracing() throws Exception {
        ProducerRecord<String, String> record =
                clients.record(String.join("", Collections.nCopies((1 << 19) - 60, "\u00e9")), headers());
        try (Producer<String, String> plain = clients.producer(PLAIN)) {
            plain.send(record).get();
        }

        sendInASpan(record);

        assertThat(stored(2).get(1)).isEmpty();
    }

    @Test
    void theConsumerHandsOverASmallRecordAndLeavesAShortPath() throws Exception {
        Headers piledUp = headers("attempt", "1", "attempt", "2", "rpcId", path(LEVELS), "tlogSpanId", "0.1");
        for (int span = 1; span <= 10_000; span++) {
            add(piledUp, "traceparent", traceparent(span));
        }
        store(piledUp);

        try (Consumer<String, String> consumer = clients.consumer(HOPBOUND_CONSUMER)) {
            Headers received = next(consumer);

            assertThat(received).hasSize(5);
            assertThat(values(received, "attempt")).containsExactly("1", "2");
            assertThat(values(received, "traceparent")).containsExactly(traceparent(10_000));
            assertThat(values(received, "tlogSpanId")).containsExactly("0.1");
            assertThat(hopsOf(values(received, "rpcId").get(0))).isEqualTo(LEVELS);
        }
    }

    @Test
    void theConsumersInterceptorLeavesOpenTelemetrysSpansToTheApplication() throws Exception {
        storeTracedRecords();
        try (OpenTelemetrySdk sdk = sdk(false)) {
            Map<String, Object> config =
                    new HashMap<>(KafkaTelemetry.create(sdk).consumerInterceptorConfigProperties());
            HOPBOUND_CONSUMER.forEach((key, ours) -> config.merge(key, ours, (first, last) -> first + "," + last));
            List<String> current = new ArrayList<>();
            try (Consumer<String, String> consumer = clients.consumer(config)) {
                for (int i = 0; i < ProcessSpans.RECORDS; i++) {
                    Clients.poll(consumer).forEachRemaining(record -> {
                        assertThat(asMap(record.headers()).get("rpcId")).matches(ANCHOR);
                        current.add(Span.current().getSpanContext().getSpanId());
                    });
                }
            }

            assertThat(spans.getFinishedSpanItems())
                    .filteredOn(span -> span.getName().contains("process"))
                    .extracting(SpanData::getSpanId)
                    .isEqualTo(current);
        }
    }

    @Test
    void underTheAgentEachRecordHasOneSpanWithTheInterceptorAsWithout(@TempDir Path folder) throws Exception {
        storeTracedRecords();

        List<String> output = ClientJvm.withTheLastClientForJava8(System.getProperty("java.home"))
                .underTheAgent(
                        "-Dotel.instrumentation.common.default-enabled=false",
                        "-Dotel.instrumentation.kafka.enabled=true",
                        "-Dotel.instrumentation.opentelemetry-api.enabled=true")
                .run(folder, ProcessSpans.class, broker.address, topic);

        assertThat(output).filteredOn(line -> line.contains(" CONSUMER ")).hasSize(2 * ProcessSpans.RECORDS);
        for (String client : Arrays.asList("plain", "hopbound")) {
            String size = client.equals("plain") ? "large" : "small";
            assertThat(output)
                    .filteredOn(line -> line.contains(" CONSUMER ") && line.contains("id=" + client))
                    .hasSize(ProcessSpans.RECORDS);
            assertThat(output)
                    .filteredOn((client + " read a " + size + " record in trace " + Records.TRACE)::equals)
                    .hasSize(ProcessSpans.RECORDS);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"serializer", "encoding", "later interceptor", "buffer"})
    void theLargestRecordThatIsSentUntracedIsSentTraced(String cause) throws Exception {
        Map<String, Object> config = new HashMap<>();
        config.put(cause.equals("buffer") ? "buffer.memory" : "max.request.size", 20_000);
        String later = cause.equals("later interceptor") ? "," + Padding.class.getName() : "";
        if (cause.equals("serializer")) {
            config.put("value.serializer", Typed.class);
        } else if (cause.equals("encoding")) {
            config.put("serializer.encoding", "UTF-32");
        }
        IntFunction<ProducerRecord<String, Object>> ofLength = length -> {
            String text = String.join("", Collections.nCopies(length, "x"));
            return new ProducerRecord<>(topic, cause.equals("serializer") ? CharBuffer.wrap(text) : text);
        };
        int fits = 1;
        config.put("interceptor.classes", later.replace(",", ""));
        try (Producer<String, Object> plain = clients.producer(config)) {
            for (int step = 1 << 14; step > 0; step /= 2) {
                try {
                    plain.send(ofLength.apply(fits + step)).get();
                    fits += step;
                } catch (ExecutionException e) {
                    assertThat(e).hasCauseInstanceOf(RecordTooLargeException.class);
                }
            }
        }
        config.put("interceptor.classes", HopboundProducerInterceptor.class.getName() + later);
        ProducerRecord<String, Object> largest = ofLength.apply(fits);

        assertThatCode(() -> sendInASpan(config, largest)).doesNotThrowAnyException();
    }

    @Test
    void aSerializersEditsReachTheCallersRecordAsTheyDoUntraced() throws Exception {
        Map<String, Object> config = new HashMap<>();
        config.put("value.serializer", Typed.class);
        config.put("otel.hopbound.kafka.max.serialized.bytes", 1_000);
        Supplier<ProducerRecord<String, Object>> fresh = () -> new ProducerRecord<>(
                topic, null, "key", 7, headers("type", "old", "draft", "1", "order", "7", "rpcId", path(100)));
        ProducerRecord<String, Object> untraced = fresh.get();
        ProducerRecord<String, Object> traced = fresh.get();
        sendInASpan(config, untraced);
        config.putAll(HOPBOUND_PRODUCER);

        String span = sendInASpan(config, traced);

        assertThat(traced.headers()).containsExactlyElementsOf(untraced.headers());
        assertThat(asMap(traced.headers())).containsOnlyKeys("order", "rpcId", "type");
        Map<String, String> stored = asMap(stored(2).get(1));
        assertThat(stored).containsEntry("type", "Integer").doesNotContainKey("draft");
        assertThat(stored.get("traceparent")).contains(span);
        for (ProducerRecord<String, Object> sent : Arrays.asList(untraced, traced)) {
            assertThatThrownBy(() -> add(sent.headers(), "read", "only")).isInstanceOf(IllegalStateException.class);
        }
    }

    @Test
    void theLastClientForJava8RunsBothInterceptors(@TempDir Path folder) throws Exception {
        store(headers("rpcId", path(LEVELS), "traceparent", traceparent(1), "traceparent", traceparent(2)));

        ClientJvm.withTheLastClientForJava8(System.getProperty("java8.home"))
                .run(folder, OldClient.class, broker.address, topic);

        Map<String, String> resent = asMap(stored(2).get(1));
        assertThat(hopsOf(resent.get("rpcId"))).isEqualTo(LEVELS + 1);
        assertThat(resent)
                .containsEntry("traceparent", traceparent(2))
                .containsEntry("java", System.getProperty("expected.java"));
        assertThat(resent.get("client")).contains("kafka-clients-3.");
    }

    private void storeTracedRecords() throws Exception {
        for (int span = 1; span <= ProcessSpans.RECORDS; span++) {
            store(headers("traceparent", traceparent(span), "rpcId", path(LEVELS)));
        }
    }

    /** Resends copies as a retry topic and a legacy tracer do: one more {@code traceparent}, and one more level. */
    private List<Headers> retryLoop(Map<String, ?> producerConfig) throws Exception {
        store(headers("order", "7", "traceparent", traceparent(1), "rpcId", "1"));
        try (Consumer<String, String> consumer = clients.consumer(PLAIN);
                Producer<String, String> producer = clients.producer(producerConfig)) {
            for (int i = 0; i < RESENDS; i++) {
                Headers copy = next(consumer);
                String path = values(copy, "rpcId").get(0);
                add(copy.remove("rpcId"), "rpcId", path + ".1");
                add(copy, "traceparent", traceparent(i + 2));
                producer.send(clients.record(copy)).get();
            }
        }
        return stored(1 + RESENDS).subList(1, 1 + RESENDS);
    }

    private Producer<String, String> instrumented(KafkaTelemetry telemetry, String kind) {
        if (kind.equals("wrapper")) {
            return telemetry.wrap(clients.producer(HOPBOUND_PRODUCER));
        }
        Map<String, Object> config = new HashMap<>(telemetry.producerInterceptorConfigProperties());
        HOPBOUND_PRODUCER.forEach((key, ours) -> config.merge(key, ours, (first, last) -> first + "," + last));
        return clients.producer(config);
    }

    private String sendInASpan(ProducerRecord<String, String> record) throws Exception {
        return sendInASpan(HOPBOUND_PRODUCER, record);
    }

    /** Returns the id of the span. */
    private <V> String sendInASpan(Map<String, ?> config, ProducerRecord<String, V> record) throws Exception {
        try (OpenTelemetrySdk sdk = sdk(false);
                Producer<String, V> producer = clients.producer(config)) {
            Span span = sdk.getTracer("test").spanBuilder("work").startSpan();
            try (Scope scope = span.makeCurrent()) {
                producer.send(record).get();
            } finally {
                span.end();
            }
            return span.getSpanContext().getSpanId();
        }
    }

    private OpenTelemetrySdk sdk(boolean withHopboundsPropagator) {
        SdkTracerProviderBuilder tracing =
                SdkTracerProvider.builder().addSpanProcessor(SimpleSpanProcessor.create(spans));
        OpenTelemetrySdkBuilder builder = withHopboundsPropagator
                ? HopboundSdk.builder(
                        tracing,
                        Sampler.alwaysOn(),
                        HopboundPropagator.builder().setDepthCap(DEPTH_CAP).build())
                : OpenTelemetrySdk.builder()
                        .setTracerProvider(tracing.build())
                        .setPropagators(ContextPropagators.create(W3CTraceContextPropagator.getInstance()));
        return builder.build();
    }

    private List<String> producerSpans() {
        return spans.getFinishedSpanItems().stream()
                .filter(span -> span.getKind() == SpanKind.PRODUCER)
                .map(span -> span.getTraceId() + "-" + span.getSpanId())
                .collect(toList());
    }

    private void store(Headers headers) throws Exception {
        try (Producer<String, String> producer = clients.producer(PLAIN)) {
            producer.send(clients.record(headers)).get();
        }
    }

    private List<Headers> stored(int count) {
        List<Headers> stored = new ArrayList<>();
        try (Consumer<String, String> consumer = clients.consumer(PLAIN)) {
            while (stored.size() < count) {
                stored.add(next(consumer));
            }
        }
        return stored;
    }

    private static List<Integer> sizesOf(List<Headers> records) {
        return records.stream().map(Records::sizeOf).collect(toList());
    }
}
