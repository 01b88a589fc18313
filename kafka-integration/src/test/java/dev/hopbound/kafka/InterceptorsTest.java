package dev.hopbound.kafka;

import static dev.hopbound.kafka.Records.ANCHOR;
import static dev.hopbound.kafka.Records.headers;
import static dev.hopbound.kafka.Records.path;
import static dev.hopbound.kafka.Records.traceparent;
import static dev.hopbound.kafka.Records.values;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.Collections.singletonMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InterceptorsTest {
    private static final String OTHER_TRACE = "7c1d52e09ab34f6688d0c4a1f2e3b597";
    private static final String SPAN = "19f4c2aa07d3e6b1";
    private static final Context TRACED = Context.root()
            .with(Span.wrap(SpanContext.create(OTHER_TRACE, SPAN, TraceFlags.getSampled(), TraceState.getDefault())))
            .with(Baggage.builder().put("tenant", "a").build());

    private final HopboundProducerInterceptor<String, String> interceptor = new HopboundProducerInterceptor<>();

    @BeforeEach
    void configure() {
        interceptor.configure(Clients.textProducerConfig());
    }

    @Test
    void withNothingToDoTheRecordIsTheSameObject() {
        ProducerRecord<String, String> record = recordWith(headers("order", "7"));

        assertThat(interceptor.onSend(record)).isSameAs(record);
    }

    @Test
    void theCurrentContextReplacesCopiedOnes() {
        Headers sent = send(TRACED, headers("traceparent", traceparent(1), "traceparent", traceparent(2)));

        assertThat(values(sent, "traceparent")).containsExactly("00-" + OTHER_TRACE + "-" + SPAN + "-01");
        assertThat(values(sent, "baggage")).containsExactly("tenant=a");
    }

    @Test
    void theApplicationsRecordIsNotChangedAndItsCopyHasAllItsParts() {
        ProducerRecord<String, String> record =
                new ProducerRecord<>("topic", 3, 17L, "key", "value", headers("rpcId", path(100)));

        ProducerRecord<String, String> sent = interceptor.onSend(record);

        assertThat(values(record.headers(), "rpcId")).containsExactly(path(100));
        assertThat(values(sent.headers(), "rpcId").get(0)).matches(ANCHOR);
        assertThat(sent).isEqualTo(new ProducerRecord<>("topic", 3, 17L, "key", "value", sent.headers()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theApplicationsHeadersStayInTheirOrderWhateverTheirKeysAndBytes(boolean traced) {
        Header[] own = headers("attempt", "1", "attempt", "2", "tlogSpanId", "42", "tlogSpanId", "43")
                .add("empty", null)
                .add("baggage", new byte[] {'a', '=', (byte) 0xff})
                .add("EagleEye-RpcID", new byte[] {0, (byte) 0xc3, 0x28})
                .add("p-pradar-rpcid", null)
                .toArray();
        Headers headers = headers("rpcId", path(100));
        Arrays.stream(own).forEach(headers::add);

        Headers sent = send(traced ? TRACED : Context.root(), headers);

        assertThat(values(sent, "rpcId").get(0)).matches(ANCHOR);
        assertThat(sent.toArray())
                .filteredOn(header -> !header.key().matches("rpcId|traceparent|tracestate"))
                .containsExactly(own);
    }

    @Test
    void aRecordOfUnknownSizeGainsNoByteButIsBounded() {
        Headers earlier = headers("traceparent", traceparent(1), "rpcId", path(200));
        Map<String, Object> config = Clients.textProducerConfig();
        config.put("value.serializer", Typed.class);
        interceptor.configure(config);

        assertThat(send(TRACED, headers())).isEmpty();
        assertThat(values(send(TRACED, headers("rpcId", "1.1")), "rpcId")).containsExactly("1.1");
        assertThat(values(send(TRACED, headers("rpcId", path(30))), "rpcId").get(0))
                .matches(ANCHOR);
        assertThat(values(send(TRACED, earlier), "traceparent").get(0)).contains(SPAN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"many", "-1"})
    void aBadSizeStopsTheClientAndIsNamed(String size) {
        String name = "otel.hopbound.kafka.max.serialized.bytes";

        assertThatThrownBy(() -> interceptor.configure(singletonMap(name, size)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(name);
    }

    @Test
    void settingsComeFromTheClientsConfiguration() {
        Map<String, Object> config = new HashMap<>();
        config.put("otel.hopbound.dialects", emptyList());
        config.put("otel.hopbound.custom.dialects", singletonList("acme"));
        config.put("otel.hopbound.dialect.acme.path.key", "Acme-Path");
        config.put("otel.hopbound.depth.cap", 5);
        interceptor.configure(config);

        Headers sent = send(Context.root(), headers("Acme-Path", path(100), "rpcId", path(100)));

        assertThat(values(sent, "Acme-Path").get(0)).matches(ANCHOR);
        assertThat(values(sent, "rpcId")).containsExactly(path(100));
    }

    @Test
    void valuesMayStandInQuotesAndAMisspeltNameGetsOneWarning() throws Exception {
        Map<String, Object> config = new HashMap<>();
        config.put("otel.hopbound.path.keys", "'a,b'");
        config.put("otel.hopbound.kafka.max.serialized.bytes", "'1000'");
        config.put("otel.hopbound.kafka.max.serialised.bytes", "1000");
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        StreamHandler handler = new StreamHandler(log, new SimpleFormatter());
        Logger logger = Logger.getLogger("dev.hopbound.HopboundPropagator");
        logger.addHandler(handler);
        try {
            interceptor.configure(config);
            new HopboundConsumerInterceptor<>().configure(config);
        } finally {
            logger.removeHandler(handler);
            handler.close();
        }

        assertThat(values(send(Context.root(), headers("a", path(100))), "a").get(0))
                .matches(ANCHOR);
        assertThat(log.toString("UTF-8"))
                .containsOnlyOnce("is not a setting")
                .contains("serialised.bytes is not a setting. The nearest is otel.hopbound.kafka.max.serialized.bytes");
    }

    @Test
    void aBadSettingStopsTheClientAndIsNamed() {
        Map<String, ?> config = singletonMap("otel.hopbound.depth.cap", "many");

        assertThatThrownBy(() -> interceptor.configure(config))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("otel.hopbound.depth.cap");
        assertThatThrownBy(() -> new HopboundConsumerInterceptor<>().configure(config))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("otel.hopbound.depth.cap");
    }

    @Test
    void theClientsSettingOverridesABadOneOfTheSystem() {
        Map<String, ?> config = singletonMap("otel.hopbound.depth.cap", 5);
        System.setProperty("otel.hopbound.depth.cap", "many");
        try {
            assertThatCode(() -> new HopboundProducerInterceptor<>().configure(config))
                    .doesNotThrowAnyException();
            assertThatCode(() -> new HopboundConsumerInterceptor<>().configure(config))
                    .doesNotThrowAnyException();
            assertThatThrownBy(() -> new HopboundProducerInterceptor<>().configure(new HashMap<>()))
                    .hasMessageContaining("otel.hopbound.depth.cap");
        } finally {
            System.clearProperty("otel.hopbound.depth.cap");
        }
    }

    @Test
    void anInterceptorThatNoClientHasConfiguredFolds() {
        ProducerRecord<String, String> record = recordWith(headers("rpcId", path(100)));

        Headers sent =
                new HopboundProducerInterceptor<String, String>().onSend(record).headers();

        assertThat(values(sent, "rpcId").get(0)).matches(ANCHOR);
    }

    private Headers send(Context context, Headers headers) {
        try (Scope scope = context.makeCurrent()) {
            return interceptor.onSend(recordWith(headers)).headers();
        }
    }

    private static ProducerRecord<String, String> recordWith(Headers headers) {
        return new ProducerRecord<>("topic", null, "key", "value", headers);
    }
}
