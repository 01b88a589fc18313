package dev.hopbound.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.singletonMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hopbound.HopboundPropagator;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.incubator.config.DeclarativeConfigException;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.declarativeconfig.DeclarativeConfiguration;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.io.ByteArrayInputStream;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeclarativeConfigurationTest {
    private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
    private static final String TRACEPARENT = "00-" + TRACE + "-00f067aa0ba902b7-01";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{composite: [hopbound: ]}",
                "{composite: [hopbound: {}, tracecontext: , baggage: ]}",
                "{composite: [tracecontext: ], composite_list: 'hopbound, baggage, none'}",
                "{composite: [hopbound: ], composite_list: hopbound}"
            })
    void theNameAloneSwitchesEverythingOn(String propagators) {
        try (OpenTelemetrySdk sdk = sdk(
                "propagator: " + propagators, "tracer_provider: {sampler: {parent_based: {root: {always_off: }}}}")) {
            Map<String, String> atTheCap = new HashMap<>();
            atTheCap.put("traceparent", TRACEPARENT);
            atTheCap.put("tracestate", "hb=10-00000100-00100-" + TRACE + "-0ba902b7");

            SpanData span = ((ReadableSpan) sdk.getTracer("test")
                            .spanBuilder("process")
                            .setParent(extract(sdk, atTheCap))
                            .startSpan())
                    .toSpanData();

            assertThat(propagator(sdk)).isInstanceOf(HopboundPropagator.class);
            assertThat(span.getTraceId()).isNotEqualTo(TRACE);
            assertThat(span.getSpanContext().isSampled()).isTrue();
            assertThat(span.getLinks()).hasSize(1);
            assertThat(span.getAttributes().get(AttributeKey.stringKey("hopbound.chain.id")))
                    .isEqualTo(TRACE);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "tracer_provider: {limits: {link_count_limit: 7}}",
                "tracer_provider: {sampler: {always_off: }}",
                "tracer_provider: {sampler: {trace_id_ratio_based: {ratio: 1}}}",
                "tracer_provider: {sampler: {parent_based: {root: {trace_id_ratio_based: {ratio: 0.25}},"
                        + " remote_parent_not_sampled: {always_on: }}}}",
                "tracer_provider: {sampler: {composite/development: {rule_based: {rules: ["
                        + "{attribute_values: {key: a, values: [b, c]}, sampler: {always_off: }},"
                        + " {sampler: {probability: {ratio: 0.5}}}]}}}}"
            })
    void theFilesTracerProviderStaysAndItsSamplerIsWrapped(String tracerProvider) {
        try (OpenTelemetrySdk without = sdk(tracerProvider);
                OpenTelemetrySdk with = sdk("propagator: {composite_list: hopbound}", tracerProvider)) {
            assertThat(with.getSdkTracerProvider().getSampler().getDescription())
                    .isEqualTo("Hopbound{"
                            + without.getSdkTracerProvider().getSampler().getDescription() + "}");
            assertThat(with.getSdkTracerProvider().getSpanLimits())
                    .isEqualTo(without.getSdkTracerProvider().getSpanLimits());
        }
    }

    @Test
    void settingsAreNumbersWordsAndLists() {
        Map<String, String> received = new HashMap<>();
        received.put("traceparent", TRACEPARENT);
        received.put("baggage", "a=1,tenant=22");
        received.put("rpcId", "1.1");
        received.put("tlogSpanId", "0.2");
        received.put("x-path", "0.3");

        Map<String, String> sent = resend(
                "{path_policy: preserve, dialects: [etrace], path_keys: [x-path], baggage_max_bytes: 10,"
                        + " baggage_protected_keys: [tenant], jaeger_always: true, depth_cap: }",
                received);

        assertThat(sent)
                .containsEntry("rpcId", "1.1.1")
                .containsEntry("x-path", "0.3.1")
                .containsEntry("baggage", "tenant=22")
                .containsKey("uber-trace-id")
                .doesNotContainKey("tlogSpanId");
    }

    @Test
    void aDialectIsAMappingUnderItsName() {
        Map<String, String> received = new HashMap<>();
        received.put("Acme-Path", "007.1.2");
        received.put("Acme-Trace", "a41f");
        received.put("Acme-Sampled", "1");
        received.put("Acme-Data", "k=v");
        received.put("Acme-Load-Test", "1");
        received.put("b-path", "0.1");

        Map<String, String> sent = resend(
                "{custom_dialects: {acme: {path_key: Acme-Path, root: 3, trace_id_key: Acme-Trace,"
                        + " sampled_key: Acme-Sampled, baggage_keys: [Acme-Data], never_shed_keys: [Acme-Load-Test]},"
                        + " b: {path_key: b-path}}}",
                received);

        assertThat(sent.get("Acme-Path")).matches("3\\.0(\\.\\d{7}){3}\\.200000004");
        assertThat(sent).containsKeys(received.keySet().toArray(new String[0]));
    }

    @Test
    void anEmptyListIsNotTheDefault() {
        assertThat(resend("{}", singletonMap("rpcId", "1.1"))).containsKey("rpcId");
        assertThat(resend("{dialects: []}", singletonMap("rpcId", "1.1"))).doesNotContainKey("rpcId");
    }

    @ParameterizedTest
    @CsvSource({"'', true", "'jaeger_always: false', false"})
    void jaegerInTheListMeansThatItsHeaderIsAlwaysWritten(String settings, boolean written) {
        try (OpenTelemetrySdk sdk = sdk("propagator: {composite: [hopbound: {" + settings + "}, jaeger: ]}")) {
            assertThat(resend(sdk, singletonMap("traceparent", TRACEPARENT)).containsKey("uber-trace-id"))
                    .isEqualTo(written);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{composite: [hopbound: , b3: ]}", "{composite_list: 'hopbound,b3'}"})
    void anotherPropagatorIsStillAskedFor(String propagators) {
        try (OpenTelemetrySdk sdk = sdk("propagator: " + propagators)) {
            assertThat(resend(sdk, singletonMap("traceparent", TRACEPARENT))).containsKeys("b3", "tracestate");
        }
    }

    @Test
    void theJarAloneChangesNothing() {
        try (OpenTelemetrySdk sdk = sdk("propagator: {composite: [tracecontext: ]}")) {
            assertThat(sdk.toString()).doesNotContain("Hopbound");
            assertThat(propagator(sdk).fields()).containsExactly("traceparent", "tracestate");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{depth_cap: 0}           | depth_cap takes a whole number from 1",
                "{depth_cap: 1.5}         | depth_cap takes a whole number",
                "{path_policy: fold}      | path_policy takes one of",
                "{dialects: [etrace, 7]}  | dialects takes",
                "{depth_cup: 5}           | has no setting depth_cup (the nearest is depth_cap)",
                "{rocketmq_mode: observe} | has no setting rocketmq_mode",
                "{depth: {cap: 5}}        | depth takes a value or a list",
                "true                     | The hopbound propagator takes a mapping",
                "{custom_dialects: {a: }} | custom_dialects.a.path_key must name",
                "{custom_dialects: {a: {path_key: p, rot: 1}}} | has no setting custom_dialects.a.rot (the nearest is custom_dialects.a.root)",
                "{custom_dialects: [a]}   | custom_dialects takes a mapping"
            })
    void aBadSettingStopsTheSdkAndIsNamed(String settings, String message) {
        assertThatThrownBy(() -> sdk("propagator: {composite: [hopbound: " + settings + "]}"))
                .isInstanceOf(DeclarativeConfigException.class)
                .hasStackTraceContaining(message);
    }

    private static OpenTelemetrySdk sdk(String... lines) {
        String yaml = "file_format: '1.2'\n" + String.join("\n", lines);
        return DeclarativeConfiguration.parseAndCreate(new ByteArrayInputStream(yaml.getBytes(UTF_8)))
                .getSdk();
    }

    private static Map<String, String> resend(String settings, Map<String, String> received) {
        try (OpenTelemetrySdk sdk = sdk("propagator: {composite: [hopbound: " + settings + "]}")) {
            return resend(sdk, received);
        }
    }

    private static Map<String, String> resend(OpenTelemetrySdk sdk, Map<String, String> received) {
        Map<String, String> sent = new HashMap<>();
        propagator(sdk).inject(extract(sdk, received), sent, Map::put);
        return sent;
    }

    @SuppressWarnings("deprecation")
    private static Context extract(OpenTelemetrySdk sdk, Map<String, String> received) {
        return propagator(sdk).extract(Context.root(), received, new TextMapGetter<Map<String, String>>() {
            @Override
            public Iterable<String> keys(Map<String, String> carrier) {
                return carrier.keySet();
            }

            @Override
            public String get(Map<String, String> carrier, String key) {
                return carrier.get(key);
            }
        });
    }

    private static TextMapPropagator propagator(OpenTelemetrySdk sdk) {
        return sdk.getPropagators().getTextMapPropagator();
    }
}
