package dev.hopbound.conformance;

import static dev.hopbound.conformance.Headers.HOPBOUND;
import static java.util.stream.Collectors.toList;
import static net.jqwik.api.Arbitraries.integers;
import static net.jqwik.api.Arbitraries.strings;
import static net.jqwik.api.Combinators.combine;
import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapPropagator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

/** Where Hopbound and OpenTelemetry must agree. {@link IntendedDifferencesTest} has the rest. */
class TraceContextDifferentialTest {
    private static final TextMapPropagator STOCK = W3CTraceContextPropagator.getInstance();

    @Property(seed = "1", tries = 2_000)
    void bothAcceptTheSameTraceparents(@ForAll("editedTraceparents") String header) {
        Headers headers = new Headers().add("traceparent", header);
        SpanContext ours = spanOf(headers.extract(HOPBOUND));
        SpanContext theirs = spanOf(headers.extract(STOCK));

        assertThat(ours.getTraceId()).isEqualTo(theirs.getTraceId());
        assertThat(ours.getSpanId()).isEqualTo(theirs.getSpanId());
        assertThat(ours.getTraceFlags().asByte())
                .isEqualTo((byte) (theirs.getTraceFlags().asByte() & 3));
        Statistics.collect(ours.isValid());
        Statistics.coverage(valid -> {
            valid.check(true).percentage(share -> share > 10);
            valid.check(false).percentage(share -> share > 10);
        });
    }

    @Property(seed = "1", tries = 200)
    void bothPassOnTheSameContext(@ForAll("traceparents") String header, @ForAll("members") List<String> members) {
        Headers headers = new Headers().add("traceparent", header).add("tracestate", String.join(" , ", members));
        Map<String, String> theirs = Headers.injected(STOCK, headers.extract(STOCK));

        // The second is a context as it comes from other instrumentation, with OpenTelemetry's own trace state.
        for (TextMapPropagator reader : new TextMapPropagator[] {HOPBOUND, STOCK}) {
            Map<String, String> ours = Headers.injected(HOPBOUND, headers.extract(reader));
            assertThat(ours.get("traceparent")).isEqualTo(theirs.get("traceparent"));
            assertThat(new SentContext(ours).otherVendors).isEqualTo(theirs.getOrDefault("tracestate", ""));
        }
    }

    @Property(seed = "1", tries = 200)
    void stockReadsAllThatWeWrite(@ForAll("traceparents") String header, @ForAll("members") List<String> members) {
        Headers headers = new Headers().add("traceparent", header);
        members.forEach(member -> headers.add("tracestate", member));
        Map<String, String> ours = Headers.injected(HOPBOUND, headers.extract(HOPBOUND));

        Context read = Headers.of(ours).extract(STOCK);

        assertThat(Headers.injected(STOCK, read)).isEqualTo(ours);
        List<String> readMembers = new ArrayList<>();
        spanOf(read).getTraceState().forEach((key, value) -> readMembers.add(key + "=" + value));
        assertThat(readMembers.stream().skip(1).collect(toList())).isEqualTo(members);
    }

    @Provide
    Arbitrary<String> traceparents() {
        return combine(id(32), id(16), Arbitraries.of("00", "01", "02", "03"))
                .as((trace, span, flags) -> "00-" + trace + "-" + span + "-" + flags);
    }

    /** A valid header of some version, with up to one character replaced, added or removed. */
    @Provide
    Arbitrary<String> editedTraceparents() {
        Arbitrary<String> versions = Arbitraries.of("00", "00", "01", "cc", "ff");
        Arbitrary<String> tails = Arbitraries.of("", "", "", "-future", "x");
        Arbitrary<String> added = Arbitraries.of("", "0", "0", "f", "f", "F", "g", "-", "_", "\u0660");
        return combine(
                        versions,
                        traceparents(),
                        tails,
                        integers().between(0, 54),
                        integers().between(0, 1),
                        added)
                .as((version, header, tail, at, removed, text) -> new StringBuilder(
                                version + header.substring(2) + tail)
                        .replace(at, at + removed, text)
                        .toString());
    }

    @Provide
    Arbitrary<List<String>> members() {
        Arbitrary<String> key = combine(
                        Arbitraries.of("a", "z", "t1@s"),
                        strings().withChars("az09_-*/").ofMaxLength(8))
                .as(String::concat);
        Arbitrary<String> value = Arbitraries.of("a", "Z", "!", "~", ":", ";", "%", "x y")
                .list()
                .ofMinSize(1)
                .ofMaxSize(10)
                .map(parts -> String.join("", parts));
        return combine(key, value)
                .as((k, v) -> k + "=" + v)
                .list()
                .uniqueElements(member -> member.substring(0, member.indexOf('=')))
                .ofMaxSize(31);
    }

    private static Arbitrary<String> id(int digits) {
        return strings().withChars("0123456789abcdef").ofLength(digits).filter(id -> !id.matches("0+"));
    }

    private static SpanContext spanOf(Context context) {
        return Span.fromContext(context).getSpanContext();
    }
}
