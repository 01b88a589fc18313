package dev.hopbound;

import static dev.hopbound.Fixtures.SPAN;
import static dev.hopbound.Fixtures.TRACE;
import static dev.hopbound.Fixtures.TRACEPARENT;
import static dev.hopbound.Fixtures.carrier;
import static dev.hopbound.Fixtures.extract;
import static dev.hopbound.Fixtures.hb;
import static dev.hopbound.Fixtures.hop;
import static dev.hopbound.Fixtures.inject;
import static dev.hopbound.Fixtures.repeat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.baggage.BaggageEntryMetadata;
import io.opentelemetry.context.Context;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BaggageTest {
    private static final String JAEGER = TRACE + ":" + SPAN + ":0:1";

    @Test
    void aCleanHeaderIsPassedOnAsItCame() {
        String header = "zz = %41%c3%a9 ; p=1 , a=,b=x=~!";
        Baggage baggage = Baggage.fromContext(extract("baggage", header));
        assertThat(values(baggage)).containsOnly(entry("zz", "Aé"), entry("a", ""), entry("b", "x=~!"));
        assertThat(baggage.asMap().get("zz").getMetadata().getValue()).isEqualTo("p=1");
        assertThat(hop("baggage", header)).containsExactly(entry("baggage", header));
    }

    /** A class that parsed on first use would fail this: OpenTelemetry's own is equal only to its own kind. */
    @Test
    void extractedBaggageEqualsWhatWasSentFromEitherSide() {
        Baggage sent = Baggage.builder().put("tier", "gold").put("user", "Zoë").build();
        Baggage extracted = Baggage.fromContext(
                extract(HopboundPropagator.create(), inject(Context.root().with(sent))));

        assertThat(sent).isEqualTo(extracted).hasSameHashCodeAs(extracted);
        assertThat(extracted).isEqualTo(sent);
    }

    @Test
    void aTabIsReadButNeverWritten() {
        assertThat(hop("baggage", "a=1,\tb=2;p\tq")).containsExactly(entry("baggage", "a=1,b=2;p q"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "b",
                "=1",
                "b c=1",
                "b=1 2",
                "b=\"",
                "b=\\",
                "b=é",
                "b=1;\u0001",
                "b=1;\"",
                "b=1;\\",
                "b=1;é",
                "é=1",
                "a=0"
            })
    void aBadOrRepeatedMemberGoesAlone(String member) {
        assertThat(hop("baggage", member + ",a=1")).containsExactly(entry("baggage", "a=1"));
    }

    @ParameterizedTest
    @CsvSource({
        "'a=1,', a=1",
        "a=100%, a=100%25",
        "a=%4, a=%254",
        "a=%zz, a=%25zz",
        "a=%FF, a=%EF%BF%BD",
        "a=%00%25, a=%00%25"
    })
    void textThatWouldGrowLaterIsNormalisedAtOnce(String in, String out) {
        assertThat(hop("baggage", in)).containsExactly(entry("baggage", out));
    }

    @Test
    void valuesStayText() {
        Baggage baggage = Baggage.builder()
                .put("a", "x\u0001KEYS\u0002y\r\n", BaggageEntryMetadata.create("bad\u0001,"))
                .put("b", " ;,\"\\~+", BaggageEntryMetadata.create(" p =~\t1 "))
                .put("c", "")
                .put("not a key", "1")
                .build();
        HopboundPropagator propagator =
                HopboundPropagator.builder().setJaegerAlways(true).build();
        assertThat(inject(propagator, Context.root().with(baggage)))
                .containsOnly(
                        entry("baggage", "c=,a=x%01KEYS%02y%0D%0A,b=%20%3B%2C%22%5C~+;p =~ 1"),
                        entry("uberctx-a", "x%01KEYS%02y%0D%0A"),
                        entry("uberctx-b", "%20;,\"\\~%2B"));
    }

    @ParameterizedTest
    @CsvSource({
        "a%3Ab, a:b",
        "a:b, a:b",
        "a+z%2B0*._-, a z+0*._-",
        "a+b=, a+b=",
        "+8613800, +8613800",
        "100%, 100%",
        "%FF, %FF",
        "告警, 告警"
    })
    void jaegerValuesAreDecodedAndWrittenBackAsTheyCame(String text, String value) {
        Map<String, String> carrier = carrier("uber-trace-id", JAEGER, "UberCtx-k", text);
        for (int i = 0; i < 3; i++) {
            Context context = extract(HopboundPropagator.create(), carrier);
            assertThat(values(Baggage.fromContext(context))).containsExactly(entry("k", value));
            carrier = inject(context);
            assertThat(carrier)
                    .containsEntry("UberCtx-k", text)
                    .containsKey("baggage")
                    .hasSize(5);
        }
    }

    @Test
    void theW3cValueSettlesWhatAJaegerValueMeans() {
        Context context = extract(
                "uber-trace-id",
                JAEGER,
                "baggage",
                "a=x+y,b=%2541,c=x+A",
                "uberctx-a",
                "x+y",
                "uberctx-b",
                "%41",
                "uberctx-c",
                "x+%41");
        assertThat(values(Baggage.fromContext(context)))
                .containsOnly(entry("a", "x+y"), entry("b", "%41"), entry("c", "x+A"));
    }

    @Test
    void aJaegerValueWithAControlCharacterIsEncoded() {
        assertThat(hop("uberctx-k", "a\u0001b", "uberctx-not a key", "1", "uberctx-", "1", "uberctx-null", null))
                .containsOnly(entry("baggage", "k=a%01b"), entry("uberctx-k", "a%01b"));
    }

    @Test
    void aChangedValueIsEncodedAfreshAndARemovedOneIsGone() {
        Context context = extract("uberctx-a", "x%3Ay", "uberctx-b", "x%3Ay", "uberctx-c", "1");
        Baggage changed = Baggage.fromContext(context).toBuilder()
                .put("b", "p q")
                .remove("c")
                .build();
        assertThat(inject(context.with(changed)))
                .containsOnly(
                        entry("baggage", "a=x:y,b=p%20q"), entry("uberctx-a", "x%3Ay"), entry("uberctx-b", "p q"));
    }

    @Test
    void theFormatWhoseHeaderWasUpdatedWins() {
        assertThat(hop(
                        "traceparent",
                        TRACEPARENT,
                        "uber-trace-id",
                        JAEGER,
                        "baggage",
                        "Tier=gold",
                        "uberctx-tier",
                        "lead"))
                .containsEntry("baggage", "Tier=gold")
                .containsEntry("uberctx-Tier", "gold");
        assertThat(hop(
                        "traceparent",
                        TRACEPARENT,
                        "tracestate",
                        hb(1, 1),
                        "uber-trace-id",
                        "a:b:0:1",
                        "baggage",
                        "Tier=gold",
                        "uberctx-tier",
                        "lead"))
                .containsEntry("baggage", "Tier=lead")
                .containsEntry("uberctx-tier", "lead");
    }

    @Test
    void keysThatDifferInCaseStayApart() {
        assertThat(hop("uberctx-k", "1", "uberctx-K", "2")).containsEntry("baggage", "K=2,k=1");
        assertThat(hop("baggage", "A=1,a=2", "uberctx-a", "1", "traceparent", TRACEPARENT))
                .containsEntry("uberctx-A", "1")
                .containsEntry("uberctx-a", "2");
    }

    @ParameterizedTest
    @CsvSource({"'20', 'pp=1234,a=1,b=2,c=12'", "19, 'pp=1234,a=1,b=2'", "14, 'pp=1234,a=1'", "7, pp=1234", "6, a=1"})
    void theLongestUnprotectedEntryGoesFirst(int budget, String kept) {
        HopboundPropagator propagator = HopboundPropagator.builder()
                .setBaggageMaxBytes(budget)
                .setProtectedBaggageKeys(Collections.singleton("pp"))
                .build();
        assertThat(hop(propagator, carrier("baggage", "c=12,b=2,a=1,pp=1234,bad")))
                .containsExactly(entry("baggage", kept));
    }

    @Test
    void aHeaderAtTheLimitsIsPassedOnAndOneOverIsCut() {
        String full = "z=1,a=" + repeat("v", 8_186);
        assertThat(hop("baggage", full)).containsEntry("baggage", full);
        assertThat(hop("baggage", full + "v")).containsEntry("baggage", "z=1");
        assertThat(hop("baggage", members(64))).containsEntry("baggage", members(64));
        assertThat(hop("baggage", members(65)).get("baggage").split(",", -1)).hasSize(64);
    }

    @Test
    void readingIsBounded() {
        String atLimit = "a=1" + repeat(" ", 32_765);
        assertThat(hop("baggage", atLimit)).containsEntry("baggage", "a=1");
        assertThat(extract("baggage", atLimit + " ")).isSameAs(Context.root());
        assertThat(Baggage.fromContext(extract("uberctx-a", repeat("v", 8_183))).size())
                .isEqualTo(1);
        assertThat(extract("uberctx-a", repeat("v", 8_184))).isSameAs(Context.root());

        HopboundPropagator propagator = HopboundPropagator.builder()
                .setProtectedBaggageKeys(Collections.singleton("p"))
                .build();
        Baggage baggage = Baggage.fromContext(extract(propagator, carrier("baggage", members(300) + ",p=1")));
        assertThat(values(baggage)).hasSize(181).containsKey("p");
    }

    @Test
    void jaegerFieldsAreBoundedToo() {
        Map<String, String> carrier = carrier();
        IntStream.range(0, 300).forEach(i -> carrier.put("uberctx-k" + i, "1"));
        carrier.put("uberctx-p", "1");
        HopboundPropagator propagator = HopboundPropagator.builder()
                .setProtectedBaggageKeys(Collections.singleton("p"))
                .build();
        assertThat(values(Baggage.fromContext(extract(propagator, carrier))))
                .hasSize(181)
                .containsKey("p");
    }

    @Test
    void aMirroredValueWithASeparatorIsNotPassedOnAsItCame() {
        assertThat(hop("baggage", "k=a%01b", "uberctx-k", "a\u0001b")).containsEntry("uberctx-k", "a%01b");
    }

    @Test
    void anEntryThatOnlyW3cHadIsMirrored() {
        assertThat(hop("baggage", "a=1,b=x:y", "uberctx-b", "x%3Ay"))
                .containsEntry("uberctx-a", "1")
                .containsEntry("uberctx-b", "x%3Ay");
    }

    private static String members(int count) {
        return IntStream.range(0, count).mapToObj(i -> "k" + (999 - i) + "=1").collect(Collectors.joining(","));
    }

    private static Map<String, String> values(Baggage baggage) {
        Map<String, String> values = new HashMap<>();
        baggage.forEach((key, entry) -> values.put(key, entry.getValue()));
        return values;
    }
}
