package dev.hopbound.conformance;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.hopbound.HeaderEditor;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.SizeLimits;
import dev.hopbound.Transport;
import dev.hopbound.internal.carrier.Shortener;
import dev.hopbound.internal.carrier.TrimRules;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.baggage.BaggageBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VectorsTest {
    private static final String PATH_ATTRIBUTE = "hopbound.path.";

    /** A file is one test, since mutation testing pays for each test that it starts. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("dev.hopbound.conformance.VectorCase#files")
    void everyCaseHolds(String file) throws IOException {
        List<VectorCase> vectors = VectorCase.in(file);

        assertThat(vectors).isNotEmpty();
        assertAll(
                file,
                vectors.stream()
                        .map(vector -> () -> assertThat(play(vector))
                                .as("fields of %s", vector)
                                .isEqualTo(vector.fields("/expected/sent"))));
    }

    private static Map<String, List<String>> play(VectorCase vector) {
        String action = vector.json.path("action").asText("hop");
        switch (action) {
            case "hop":
                return hop(vector);
            case "send":
                return send(vector);
            case "bound":
                return editedForGood(vector, editor(vector)::bound);
            case "compact":
                return editedForGood(vector, editor(vector)::compact);
            case "broker":
                return editedForGood(vector, message -> foldAtBroker(vector, message));
            default:
                throw new AssertionError(vector + " has the unknown action " + action);
        }
    }

    private static Map<String, List<String>> hop(VectorCase vector) {
        HopboundPropagator propagator = propagator(vector);
        Headers request = new Headers();
        vector.fields("/received").forEach((key, values) -> values.forEach(value -> request.add(key, value)));
        Context context = handle(vector, request.extract(propagator));

        Map<String, List<String>> sent = new HashMap<>();
        if (vector.json.has("room")) {
            // A TextMapPropagator knows no room, so shedding is reached through the editor.
            editor(vector).inject(context, sent);
            return sent;
        }
        for (int i = vector.json.path("injections").asInt(1); i > 0; i--) {
            sent.clear();
            propagator.inject(context, sent, new VectorMessage()::set);
        }
        return sent;
    }

    private static Map<String, List<String>> send(VectorCase vector) {
        HeaderEditor<Map<String, List<String>>> editor = editor(vector);
        Context context = handle(vector, editor.extract(vector.fields("/received")));

        Map<String, List<String>> message = vector.fields(vector.json.has("message") ? "/message" : "/received");
        for (int i = vector.json.path("injections").asInt(1); i > 0; i--) {
            editor.inject(context, message);
        }
        return message;
    }

    private static Map<String, List<String>> editedForGood(
            VectorCase vector, Consumer<Map<String, List<String>>> edit) {
        Map<String, List<String>> once = vector.fields("/received");
        Map<String, List<String>> twice = vector.fields("/received");
        Arrays.asList(once, twice, twice).forEach(edit);
        assertThat(twice).as("a second edit of %s", vector).isEqualTo(once);
        return once;
    }

    private static void foldAtBroker(VectorCase vector, Map<String, List<String>> message) {
        Map<String, String> properties = new LinkedHashMap<>();
        message.forEach((key, values) -> properties.put(key, values.get(0)));
        Shortener broker = new Shortener(
                listSetting(vector, "otel.hopbound.path.keys"),
                vector.json.path("threshold").asInt(1_024),
                TrimRules.parse("trim", listSetting(vector, "otel.hopbound.trim")));
        // The plug-in looks no further at a message whose lengths show that nothing can change.
        if (properties.entrySet().stream()
                .anyMatch(field -> field.getValue().length() > broker.harmlessLength()
                        && broker.mayChange(field.getKey(), field.getValue().length()))) {
            broker.changesTo(properties).forEach(change -> message.put(change.key, singletonList(change.value)));
        }
    }

    /** Plays the service between extraction and injection, and checks what it sees. */
    private static Context handle(VectorCase vector, Context extracted) {
        assertThat(idsOf(Span.fromContext(extracted).getSpanContext()))
                .as("parent of %s", vector)
                .isEqualTo(vector.json.at("/expected/parent").asText());
        assertThat(Recording.valuesOf(Baggage.fromContext(extracted)))
                .as("baggage of %s", vector)
                .isEqualTo(vector.map("/expected/baggage"));

        Context context = withChangedBaggage(vector, extracted);
        String tracer = vector.json.path("tracer").asText();
        if (tracer.equals("none")) {
            return context;
        }
        Span span = (tracer.equals("drops-roots") ? VectorTracer.DROPS_ROOTS : VectorTracer.SAMPLES_ROOTS)
                .spanBuilder("hop")
                .setParent(context)
                .startSpan();
        assertRecorded(vector, ((ReadableSpan) span).toSpanData());
        return context.with(span);
    }

    private static void assertRecorded(VectorCase vector, SpanData span) {
        assertThat(span.getLinks().stream()
                        .map(link -> idsOf(link.getSpanContext()))
                        .collect(joining(" ")))
                .as("link of %s", vector)
                .isEqualTo(vector.json.at("/expected/link").asText());
        Map<String, String> path = new HashMap<>();
        span.getAttributes().forEach((key, value) -> {
            if (key.getKey().startsWith(PATH_ATTRIBUTE)) {
                path.put(key.getKey().substring(PATH_ATTRIBUTE.length()), value.toString());
            }
        });
        assertThat(path).as("path of %s", vector).isEqualTo(vector.map("/expected/path"));
    }

    private static Context withChangedBaggage(VectorCase vector, Context context) {
        if (!vector.json.has("addBaggage") && !vector.json.has("removeBaggage")) {
            return context;
        }
        BaggageBuilder baggage = Baggage.fromContext(context).toBuilder();
        vector.map("/addBaggage").forEach(baggage::put);
        vector.json.path("removeBaggage").forEach(key -> baggage.remove(key.asText()));
        return context.with(baggage.build());
    }

    private static HopboundPropagator propagator(VectorCase vector) {
        return HopboundPropagator.builder()
                .applySettings(vector.map("/settings")::get)
                .build();
    }

    private static HeaderEditor<Map<String, List<String>>> editor(VectorCase vector) {
        SizeLimits limits = SizeLimits.ofBytes(vector.json.path("room").asInt(Integer.MAX_VALUE))
                .withMaxFields(vector.json.path("maxFields").asInt(Integer.MAX_VALUE))
                .withFieldOverhead(2);
        HeaderEditor<Map<String, List<String>>> editor = propagator(vector).editor(new VectorMessage(), limits);
        String transport = vector.json.path("transport").asText().toUpperCase(Locale.ROOT);
        return transport.isEmpty() ? editor : editor.withTransport(Transport.valueOf(transport));
    }

    private static List<String> listSetting(VectorCase vector, String name) {
        String text = vector.map("/settings").get(name);
        return text == null ? Collections.emptyList() : Arrays.asList(text.split(","));
    }

    private static String idsOf(SpanContext span) {
        return span.isValid() ? span.getTraceId() + "-" + span.getSpanId() : "";
    }
}
