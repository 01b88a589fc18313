package dev.hopbound.kafka;

import static dev.hopbound.kafka.Clients.HOPBOUND_PRODUCER;
import static dev.hopbound.kafka.Clients.PLAIN;
import static dev.hopbound.kafka.Records.asMap;
import static dev.hopbound.kafka.Records.headers;
import static dev.hopbound.kafka.Records.values;
import static org.assertj.core.api.Assertions.assertThat;

import brave.Tracing;
import brave.kafka.clients.KafkaTracing;
import brave.propagation.B3Propagation;
import brave.propagation.TraceContext;
import com.alipay.common.tracer.core.SofaTracer;
import com.alipay.common.tracer.core.context.span.SofaTracerSpanContext;
import com.alipay.common.tracer.core.registry.ExtendFormat;
import com.alipay.common.tracer.core.utils.TracerUtils;
import com.sofa.alipay.tracer.plugins.kafkamq.carrier.KafkaMqExtractCarrier;
import com.sofa.alipay.tracer.plugins.kafkamq.carrier.KafkaMqInjectCarrier;
import dev.hopbound.HeaderCarrier;
import dev.hopbound.HeaderEditor;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.SizeLimits;
import dev.hopbound.Transport;
import io.opentracing.propagation.Format;
import io.opentracing.propagation.TextMap;
import io.opentracing.propagation.TextMapExtractAdapter;
import io.opentracing.propagation.TextMapInjectAdapter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The real SOFATracer and the real Brave, beside Hopbound. */
class OtherTracersIT {
    private static final String SOFA_TRACE = "0a0f61eb16700000000001001";
    private static final String AWKWARD = "a b&d=100% \u4e2d";
    private static final int RESENDS = 90;

    private static KafkaBroker broker;
    private static SofaTracer sofa;

    private final Clients clients =
            new Clients(broker.address, UUID.randomUUID().toString());
    private final HeaderEditor<Map<String, String>> editor =
            HopboundPropagator.create().editor(HeaderCarrier.ofMap(), SizeLimits.none());

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        broker = new KafkaBroker(home);
        // It would find its process id through a look-up of the host's name.
        TracerUtils.P_ID_CACHE = "1";
        sofa = new SofaTracer.Builder("peer").build();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void aloneSofaTracerGrowsOnKafka() throws Exception {
        List<Headers> stored = sofaLoop(PLAIN);
        assertThat(Records.sizeOf(stored.get(RESENDS))).isGreaterThan(20_000);
    }

    @Test
    void withHopboundSofaTracerStaysFlatAndReadsAll() throws Exception {
        List<Headers> stored = sofaLoop(HOPBOUND_PRODUCER);

        assertThat(stored).extracting(Records::sizeOf).containsOnly(Records.sizeOf(stored.get(0)));
        SofaTracerSpanContext last = readBySofa(stored.get(RESENDS));
        assertIsOrigins(last);
        assertThat(Records.hopsOf(last.getSpanId())).isEqualTo(3 + RESENDS);
    }

    @ParameterizedTest
    @EnumSource
    void sofaTracerOnAnyTransportReadsWhatItSentOnAnother(Transport from) {
        for (Transport to : Transport.values()) {
            Map<String, String> sent = new HashMap<>();
            editor.withTransport(to).inject(editor.extract(writtenBySofa(from)), sent);

            SofaTracerSpanContext read = readBySofa(to, sent);
            assertIsOrigins(read);
            assertThat(Records.hopsOf(read.getSpanId()))
                    .as("from %s to %s", from, to)
                    .isEqualTo(4);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"HTTP", "ROCKETMQ"})
    void thePropagatorServesSofaTracerOnHttpAndRocketMq(Transport from) {
        Map<String, String> sent = new HashMap<>();
        HopboundPropagator.create().inject(editor.extract(writtenBySofa(from)), sent, Map::put);

        assertIsOrigins(readBySofa(Transport.HTTP, sent));
        assertIsOrigins(readBySofa(Transport.ROCKETMQ, sent));
    }

    @Test
    void bravesRecordsAreStoredAsItWroteThem() throws Exception {
        try (Tracing brave = Tracing.newBuilder().localIp("127.0.0.1").build();
                Producer<String, String> producer =
                        KafkaTracing.create(brave).producer(clients.producer(HOPBOUND_PRODUCER));
                Consumer<String, String> consumer = clients.consumer(PLAIN)) {
            ProducerRecord<String, String> record = clients.record(headers("order", "7"));
            producer.send(record).get();

            assertThat(asMap(Clients.next(consumer))).containsKey("b3").isEqualTo(asMap(record.headers()));
        }
    }

    @Test
    void braveReadsTheNewestOfThirtyContexts() throws Exception {
        Headers piled = headers();
        TraceContext newest = null;
        for (int i = 1; i <= 30; i++) {
            // Ids of digits alone are the nearest that B3 comes to a path.
            newest = TraceContext.newBuilder()
                    .traceId(1)
                    .parentId(i)
                    .spanId(i + 1L)
                    .sampled(true)
                    .build();
            B3Propagation.get().<Headers>injector(Records::add).inject(newest, piled);
        }

        try (Producer<String, String> producer = clients.producer(HOPBOUND_PRODUCER);
                Consumer<String, String> consumer = clients.consumer(PLAIN)) {
            producer.send(clients.record(piled)).get();

            Map<String, String> stored = asMap(Clients.next(consumer));
            stored.forEach((key, value) -> assertThat(values(piled, key)).endsWith(value));
            assertThat(B3Propagation.get()
                            .<Map<String, String>>extractor(Map::get)
                            .extract(stored)
                            .context())
                    .isEqualTo(newest);
        }
    }

    @Test
    void aSofaChainDoesNotWriteOverBravesHeaders() {
        Map<String, String> braves = new HashMap<>();
        B3Propagation.get()
                .<Map<String, String>>injector(Map::put)
                .inject(TraceContext.newBuilder().traceId(7).spanId(8).build(), braves);
        Map<String, String> sent = new HashMap<>(braves);

        editor.withTransport(Transport.HTTP).inject(editor.extract(writtenBySofa(Transport.HTTP)), sent);

        sent.keySet().removeIf(key -> !key.startsWith("X-B3-"));
        assertThat(sent).isEqualTo(braves);
    }

    /** Each round resends a copy of the record, to which SOFATracer's Kafka plug-in adds its headers once more. */
    private List<Headers> sofaLoop(Map<String, ?> producerConfig) throws Exception {
        List<Headers> stored = new ArrayList<>();
        try (Consumer<String, String> consumer = clients.consumer(PLAIN);
                Producer<String, String> producer = clients.producer(producerConfig)) {
            Headers copy = headers();
            SofaTracerSpanContext span = origin();
            while (stored.size() <= RESENDS) {
                sofa.inject(span, ExtendFormat.Builtin.B3_TEXT_MAP, new KafkaMqInjectCarrier(copy));
                producer.send(clients.record(copy)).get();
                Headers received = Clients.next(consumer);
                stored.add(received);
                copy = new RecordHeaders(received.toArray());
                span = (SofaTracerSpanContext) sofa.buildSpan("resend")
                        .asChildOf(readBySofa(received))
                        .start()
                        .context();
            }
        }
        return stored;
    }

    private static SofaTracerSpanContext origin() {
        return new SofaTracerSpanContext(SOFA_TRACE, "0.1.2", "0.1", true)
                .setBizBaggageItem("note", AWKWARD)
                .setSysBaggageItem("mark", "T");
    }

    private static void assertIsOrigins(SofaTracerSpanContext read) {
        assertThat(read.getTraceId()).isEqualTo(SOFA_TRACE);
        assertThat(read.isSampled()).isTrue();
        assertThat(read.getSpanId()).startsWith(read.getParentId() + ".");
        assertThat(read.getBizBaggage()).containsEntry("note", AWKWARD);
        assertThat(read.getSysBaggage()).containsEntry("mark", "T");
    }

    private static Map<String, String> writtenBySofa(Transport transport) {
        Map<String, String> message = new HashMap<>();
        if (packedKeyOn(transport) != null) {
            message.put(packedKeyOn(transport), origin().serializeSpanContext());
        } else {
            sofa.inject(origin(), formatOn(transport), new TextMapInjectAdapter(message));
        }
        return message;
    }

    private static SofaTracerSpanContext readBySofa(Transport transport, Map<String, String> message) {
        return packedKeyOn(transport) != null
                ? SofaTracerSpanContext.deserializeFromString(message.get(packedKeyOn(transport)))
                : (SofaTracerSpanContext) sofa.extract(formatOn(transport), new TextMapExtractAdapter(message));
    }

    private static SofaTracerSpanContext readBySofa(Headers headers) {
        return (SofaTracerSpanContext)
                sofa.extract(ExtendFormat.Builtin.B3_TEXT_MAP, new KafkaMqExtractCarrier(headers));
    }

    private static String packedKeyOn(Transport transport) {
        return transport == Transport.ROCKETMQ
                ? "SOFA_TRACER_CONTEXT"
                : transport == Transport.DUBBO ? "dubbo.rpc.sofa.tracer" : null;
    }

    private static Format<TextMap> formatOn(Transport transport) {
        return transport == Transport.HTTP ? ExtendFormat.Builtin.B3_HTTP_HEADERS : ExtendFormat.Builtin.B3_TEXT_MAP;
    }
}
