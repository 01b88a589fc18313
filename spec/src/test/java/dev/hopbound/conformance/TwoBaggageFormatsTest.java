package dev.hopbound.conformance;

import static dev.hopbound.conformance.Headers.HOPBOUND;
import static net.jqwik.api.Combinators.combine;
import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.baggage.Baggage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** The step of the size argument that is easiest to break: the first send leaves both baggage formats settled. */
class TwoBaggageFormatsTest {
    @Property(seed = "1", tries = 1_000)
    void theFirstSendIsAFixedPoint(@ForAll("fields") List<String[]> fields, @ForAll boolean jaegerWins) {
        Headers headers = new Headers().add("uber-trace-id", "abc:def:0:1");
        if (!jaegerWins) {
            headers.add("traceparent", "00-7c1d52e09ab34f6688d0c4a1f2e3b597-19f4c2aa07d3e6b1-01");
        }
        fields.forEach(field -> headers.add(field[0], field[1]));
        Baggage baggage = Baggage.fromContext(headers.extract(HOPBOUND));

        List<Map<String, String>> sent = new ArrayList<>();
        Headers message = headers;
        for (int hop = 0; hop < 3; hop++) {
            sent.add(Headers.injected(HOPBOUND, message.extract(HOPBOUND)));
            message = Headers.of(sent.get(hop));
            assertThat(Baggage.fromContext(message.extract(HOPBOUND))).isEqualTo(baggage);
        }
        SizeAssertions.assertNeverLarger(sent);
    }

    /** Few keys and values, so that the formats often repeat and contradict each other. */
    @Provide
    Arbitrary<List<String[]>> fields() {
        return combine(
                        Arbitraries.of("baggage", "baggage", "uberctx-", "UberCtx-"),
                        Arbitraries.of("ab", "Ab", "AB"),
                        Arbitraries.of("1", "%31", "", "a+b", "a%20b", "a%2Bb", "%", "%25", "%FF", " "))
                .as((format, key, value) -> format.equals("baggage")
                        ? new String[] {format, key + "=" + value}
                        : new String[] {format + key, value})
                .list()
                .ofMaxSize(6);
    }
}
