package dev.hopbound.conformance;

import static dev.hopbound.conformance.Headers.HOPBOUND;
import static net.jqwik.api.Arbitraries.strings;
import static net.jqwik.api.Combinators.combine;
import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.baggage.BaggageBuilder;
import io.opentelemetry.api.baggage.BaggageEntryMetadata;
import io.opentelemetry.api.baggage.propagation.W3CBaggagePropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapPropagator;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Where Hopbound and OpenTelemetry must agree. {@link IntendedDifferencesTest} has the rest. */
class BaggageDifferentialTest {
    private static final TextMapPropagator STOCK = W3CBaggagePropagator.getInstance();

    @Property(seed = "1", tries = 300)
    void eachReadsWhatTheOtherWrites(@ForAll("baggage") Baggage baggage) {
        Map<String, String> ours = Headers.injected(HOPBOUND, Context.root().with(baggage));
        Map<String, String> theirs = Headers.injected(STOCK, Context.root().with(baggage));

        assertThat(read(Headers.of(ours), STOCK)).isEqualTo(baggage);
        assertThat(read(Headers.of(theirs), HOPBOUND)).isEqualTo(baggage);
        assertThat(SizeAssertions.sizeOf(ours)).isLessThanOrEqualTo(SizeAssertions.sizeOf(theirs));
    }

    @Property(seed = "1", tries = 500)
    void bothReadAndPassOnTheSameEntries(@ForAll("headerValues") List<String> values) {
        Headers headers = new Headers();
        values.forEach(value -> headers.add("baggage", value));
        Baggage theirs = read(headers, STOCK);

        assertThat(read(headers, HOPBOUND)).isEqualTo(theirs);
        assertThat(read(Headers.of(Headers.injected(HOPBOUND, headers.extract(HOPBOUND))), STOCK))
                .isEqualTo(theirs);
    }

    @Provide
    Arbitrary<Baggage> baggage() {
        Arbitrary<String> text = strings()
                .withCharRange('\0', '\u00ff')
                .withChars('\u4e2d', '\ufffd')
                .ofMinLength(1)
                .ofMaxLength(12);
        Arbitrary<String> value =
                combine(text, Arbitraries.of("", "\ud83d\ude00")).as(String::concat);
        return combine(keys(), value, Arbitraries.of("", "p", "p=1;q"))
                .as((key, content, metadata) -> new String[] {key, content, metadata})
                .list()
                .ofMaxSize(64)
                .map(entries -> {
                    BaggageBuilder baggage = Baggage.builder();
                    entries.forEach(entry -> baggage.put(entry[0], entry[1], BaggageEntryMetadata.create(entry[2])));
                    return baggage.build();
                });
    }

    /** Repeated headers of valid members, with optional white space, properties and repeated keys. */
    @Provide
    Arbitrary<List<String>> headerValues() {
        Arbitrary<String> space = Arbitraries.of("", " ", "\t");
        Arbitrary<String> value = Arbitraries.of("a", "Z", "+", "=", "/", "%20", "%2c", "%25", "%E4%B8%AD", "%FF")
                .list()
                .ofMinSize(1)
                .ofMaxSize(5)
                .map(parts -> String.join("", parts));
        Arbitrary<String> member = combine(space, keys(), value, Arbitraries.of("", ";p", ";p=1;q"))
                .as((ows, key, text, properties) -> ows + key + ows + "=" + ows + text + ows + properties);
        return member.list()
                .ofMinSize(1)
                .ofMaxSize(5)
                .map(members -> String.join(",", members))
                .list()
                .ofMaxSize(3);
    }

    private static Arbitrary<String> keys() {
        return strings().withChars("aB1-_.!#$%&'*+^`|~").ofMinLength(1).ofMaxLength(3);
    }

    private static Baggage read(Headers headers, TextMapPropagator propagator) {
        return Baggage.fromContext(headers.extract(propagator));
    }
}
