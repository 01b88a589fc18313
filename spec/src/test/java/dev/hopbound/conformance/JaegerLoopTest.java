package dev.hopbound.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.jaegertracing.internal.Constants;
import io.jaegertracing.internal.JaegerSpan;
import io.jaegertracing.internal.JaegerSpanContext;
import io.jaegertracing.internal.JaegerTracer;
import io.jaegertracing.internal.reporters.NoopReporter;
import io.jaegertracing.internal.samplers.ConstSampler;
import io.opentracing.propagation.Format;
import io.opentracing.propagation.TextMap;
import io.opentracing.propagation.TextMapAdapter;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jaeger's text-map codec encodes nothing; its HTTP codec form-encodes baggage values. */
class JaegerLoopTest {
    private static final Map<String, String> BAGGAGE = Loop.message(
            "plain", "AlertService",
            "space", "a b",
            "phone", "+4930123",
            "percent", "100%",
            "url", "http://h/p?q=a+b&r=1,2;3",
            "wide", "\u4e2d\u6587");

    // With a reporter, a sampler, a host name and an address given, it has no reason to touch the network.
    private final JaegerTracer jaeger = new JaegerTracer.Builder("peer")
            .withReporter(new NoopReporter())
            .withSampler(new ConstSampler(true))
            .withTag(Constants.TRACER_HOSTNAME_TAG_KEY, "localhost")
            .withTag(Constants.TRACER_IP_TAG_KEY, "127.0.0.1")
            .withManualShutdown()
            .build();
    private final Loop loop = new Loop();
    private Format<TextMap> format;
    private JaegerSpan peerSpan;

    @AfterEach
    void close() {
        jaeger.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPeerThatCopiesAStaleTraceparentIsCountedAndCapped(boolean urlEncoding) {
        loop.run(firstMessage(urlEncoding), ours -> forward(ours, new HashMap<>(ours)));

        loop.assertOneCountedChain(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPeerThatSendsOnlyItsOwnFieldsStaysBoundedThoughNoCountSurvives(boolean urlEncoding) {
        loop.run(firstMessage(urlEncoding), ours -> forward(ours, new HashMap<>()));

        assertThat(loop.sent).allMatch(ours -> new SentContext(ours).hops == 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void baggageThatStartedAsW3cComesBackUnchanged(boolean urlEncoding) {
        format = urlEncoding ? Format.Builtin.HTTP_HEADERS : Format.Builtin.TEXT_MAP;
        Map<String, String> first = new Origin(Origin.Headers.BOTH, true, null, BAGGAGE, false, 0).fields();

        UnaryOperator<Map<String, String>> peer = ours -> {
            assertThat(loop.upgraded.baggage).isEqualTo(BAGGAGE);
            peerSpan = jaeger.buildSpan("resend")
                    .asChildOf(jaeger.extract(format, new TextMapAdapter(ours)))
                    .start();
            return inject(new HashMap<>());
        };

        // A form-encoding peer escapes more than we do, so its first round adds bytes of its own.
        loop.run(peer.apply(loop.upgraded.resend(first)), peer);
    }

    private Map<String, String> firstMessage(boolean urlEncoding) {
        format = urlEncoding ? Format.Builtin.HTTP_HEADERS : Format.Builtin.TEXT_MAP;
        peerSpan = jaeger.buildSpan("first").start();
        BAGGAGE.forEach(peerSpan::setBaggageItem);
        return inject(new HashMap<>());
    }

    private Map<String, String> forward(Map<String, String> ours, Map<String, String> outgoing) {
        assertThat(loop.upgraded.senderSpanId()).isEqualTo(peerSpan.context().toSpanId());
        assertThat(loop.upgraded.baggage).isEqualTo(BAGGAGE);

        SentContext sent = new SentContext(ours);
        JaegerSpanContext read = jaeger.extract(format, new TextMapAdapter(ours));
        assertThat(String.format("%016x%016x", read.getTraceIdHigh(), read.getTraceIdLow()))
                .isEqualTo(sent.traceId);
        assertThat(read.toSpanId()).isEqualTo(sent.spanId);
        assertThat(read.isSampled()).isTrue();
        assertThat(read.baggageItems()).containsExactlyInAnyOrderElementsOf(BAGGAGE.entrySet());

        peerSpan = jaeger.buildSpan("resend").asChildOf(read).start();
        return inject(outgoing);
    }

    private Map<String, String> inject(Map<String, String> message) {
        jaeger.inject(peerSpan.context(), format, new TextMapAdapter(message));
        peerSpan.finish();
        return message;
    }
}
