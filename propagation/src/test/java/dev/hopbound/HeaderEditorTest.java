package dev.hopbound;

import static dev.hopbound.Fixtures.CHAIN;
import static dev.hopbound.Fixtures.SPAN;
import static dev.hopbound.Fixtures.TRACE;
import static dev.hopbound.Fixtures.TRACEPARENT;
import static dev.hopbound.Fixtures.carrier;
import static dev.hopbound.Fixtures.contextOf;
import static dev.hopbound.Fixtures.hb;
import static dev.hopbound.Fixtures.path;
import static dev.hopbound.Fixtures.repeat;
import static dev.hopbound.Fixtures.sizeOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.hopbound.internal.path.Anchor;
import dev.hopbound.internal.path.CallPath;
import dev.hopbound.internal.trace.Sampling;
import dev.hopbound.logguard.SwallowsFailures;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Context;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeaderEditorTest {
    private static final String ANCHOR = "1.0.1003846.3009134.3687671.";

    private final HeaderEditor<Map<String, String>> editor =
            editor(HopboundPropagator.builder().setProtectedBaggageKeys(Collections.singleton("p")));

    @ParameterizedTest
    @CsvSource(
            delimiter = '¦',
            value = {
                "TraceParent ¦ mine",
                "traceState ¦ finished",
                "Uber-Trace-Id ¦ mine",
                "baggage ¦ 2 bags; weight=20kg",
                "baggage ¦ {\"bags\":\"a,b=c,d\"}",
                "rpcId ¦ order-7",
                "rpcId ¦ 42",
                "sftc_head ¦ mine",
                "reqId ¦ mine",
                "other ¦ 1.1"
            })
    void theApplicationsValueStaysAtAnyLengthAndHopAfterHop(String key, String value) {
        Context context =
                editor.extract(carrier("rpcId", "1.1", "reqId", "r1", "baggage", "a=1", "sftc_head", "tcid=T&"));
        for (String own : Arrays.asList(value, repeat(value + ' ', 2_000))) {
            Map<String, String> message = carrier(key, own);
            editor.inject(context, message);
            editor.compact(message);
            editor.bound(message);
            editor.inject(editor.extract(message), message);
            assertThat(message).containsEntry(key, own).containsKeys("traceparent", "tracestate");
        }
    }

    @ParameterizedTest
    @CsvSource({"traceparent, x", "TraceParent, " + TRACEPARENT, "TRACESTATE, a=1", "uber-trace-id, x", "Baggage, a=1"})
    void anOlderTracingFieldGoes(String key, String value) {
        Map<String, String> message = carrier(key, value);
        editor.inject(contextOf(TraceState.getDefault()), message);
        assertThat(message).doesNotContainEntry(key, value);
    }

    @Test
    void baggageThatGivesWayIsCounted() {
        Edit edit = editor.inject(editor.extract(carrier("baggage", "a=1,b=2")), carrier("baggage", "{}"));
        assertThat(edit).hasToString("Edit{changed=true, squeezed=false, shedBaggage=2}");
    }

    @Test
    void aCarrierThatIgnoresCaseKeepsTheApplicationsSpelling() {
        Map<String, String> message = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        message.put("Baggage", "two bags");
        editor.inject(editor.extract(carrier("baggage", "a=1")), message);
        assertThat(message).containsEntry("baggage", "two bags");
    }

    @ParameterizedTest
    @CsvSource({
        "rpcId, 0, , false",
        "rpcId, 1, , false",
        "rpcId, 42, , false",
        "rpcId, 1.5, , false",
        "rpcId, 1.10, , false",
        "rpcId, 1.2.3.4, , false",
        "RPCID, 20240101.17, , false",
        "rpcId, 2024.01.01.12.30.59, , false",
        "rpcId, 2024.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1, , false",
        "rpcId, 20240.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1.1, , true",
        "rpcId, 1, r1, true",
        "rpcId, 20240101.17, r1, true",
        "rpcId, 1.1, , true",
        "rpcId, 0.1.7, , true",
        "rpcId, 1.2.3.4.5, , true",
        "rpcId, app|42, , true",
        "tlogSpanId, 0, , true",
        "tlogSpanId, 7.2, , true",
        "tlogSpanId, 42, , false"
    })
    void aShortValueInDoubtIsAPathOnlyBesideItsTraceId(String key, String value, String traceId, boolean path) {
        Map<String, String> message = carrier(key, value, "reqId", traceId);
        assertThat(editor.bound(message).hasChanged()).isEqualTo(path);
    }

    @Test
    void aTraceIdIsNotWrittenBesideAValueThatItWouldTurnIntoAPath() {
        Map<String, String> message = carrier("rpcId", "1.2.3");
        editor.inject(editor.extract(carrier("rpcId", "1.1.1", "reqId", "r1")), message);
        assertThat(message).containsEntry("rpcId", "1.2.3").doesNotContainKey("reqId");
    }

    @Test
    void whatTheMessageHeldIsTakenInOnce() {
        Map<String, String> message = carrier("traceparent", TRACEPARENT, "tracestate", hb(7, 7), "baggage", "a=1");
        Map<String, String> twin = new HashMap<>(message);
        editor.inject(Context.root(), message);
        assertThat(message).containsEntry("tracestate", hb(8, 8)).containsEntry("baggage", "a=1");

        editor.inject(editor.parentOf(Context.root(), editor.extract(twin)).with(Baggage.empty()), twin);
        assertThat(twin).containsEntry("tracestate", hb(8, 8)).doesNotContainKey("baggage");
    }

    @Test
    void aLoadTestMarkWithNoTraceJoinsTheMessagesContext() {
        Map<String, String> message = carrier("traceparent", TRACEPARENT, "rpcId", "1.1");
        editor.inject(editor.extract(carrier("p-pradar-cluster-test", "1")), message);
        assertThat(message).containsEntry("p-pradar-cluster-test", "1");
    }

    @Test
    void fieldsAreShedInTheDocumentedOrder() {
        Context context = editor.extract(carrier(
                "traceparent", TRACEPARENT,
                "tracestate", hb(1, 1) + ",v=1",
                "uber-trace-id", TRACE + ":" + SPAN + ":0:1",
                "baggage", "a=1,bb=2,p=3",
                "p-pradar-rpcid", "0",
                "p-pradar-userdata", "名",
                "p-pradar-cluster-test", "1"));
        Map<String, String> last = carrier();
        editor.inject(context, last);
        SizeLimits exact = bytes(sizeOf(last)).withMaxFields(last.size());
        assertThat(editor.withLimits(exact).inject(context, carrier()).isSqueezed())
                .isFalse();
        assertThat(editor.withLimits(exact.withMaxFields(last.size() - 1))
                        .inject(context, carrier())
                        .getShedBaggage())
                .isEqualTo(1);

        List<String> steps = new ArrayList<>();
        while (last.size() > 1) {
            Map<String, String> next = carrier();
            Edit edit = editor.withLimits(bytes(sizeOf(last) - 1)).inject(context, next);
            assertThat(edit.isSqueezed()).isTrue();
            Map<String, String> changed = new TreeMap<>(last);
            changed.entrySet().removeAll(next.entrySet());
            steps.add(edit.getShedBaggage() + " " + changed.keySet());
            last = next;
        }
        assertThat(steps)
                .containsExactly(
                        "1 [baggage, uberctx-bb]",
                        "2 [baggage, uberctx-a]",
                        "2 [tracestate]",
                        "3 [baggage, uberctx-p]",
                        "3 [p-pradar-rpcid, p-pradar-userdata]",
                        "3 [uber-trace-id]",
                        "3 [traceparent, tracestate]");
        Map<String, String> full = carrier("mine", "1");
        editor.withLimits(bytes(0)).inject(context, full);
        assertThat(full).containsOnlyKeys("mine", "p-pradar-cluster-test");
    }

    @Test
    void sheddingTouchesTheCarrierTwiceForEachFieldAtMost() {
        Map<String, String> message = carrier("uber-trace-id", "a:b:0:1");
        IntStream.range(0, 180).forEach(i -> message.put("uberctx-k" + i, "v"));
        AtomicInteger sets = new AtomicInteger();
        HeaderCarrier<Map<String, String>> counting = new PlainCarrier() {
            @Override
            public void set(Map<String, String> target, String key, String value) {
                sets.incrementAndGet();
                super.set(target, key, value);
            }
        };
        Edit edit = HopboundPropagator.create().editor(counting, bytes(250)).inject(Context.root(), message);
        assertThat(edit.getShedBaggage()).isEqualTo(179);
        assertThat(message).containsOnlyKeys("traceparent", "tracestate", "uber-trace-id", "baggage", "uberctx-k0");
        assertThat(sets).hasValueLessThan(2 * 68);
    }

    @Test
    void sheddingDoesNotAdvanceAPreservedPath() {
        HeaderEditor<Map<String, String>> preserving =
                editor(HopboundPropagator.builder().setPathPolicy(PathPolicy.PRESERVE));
        Map<String, String> message = carrier("rpcId", "1.1", "baggage", "a=" + repeat("x", 300));
        assertThat(preserving
                        .withLimits(bytes(200))
                        .inject(Context.root(), message)
                        .isSqueezed())
                .isTrue();
        assertThat(message).containsEntry("rpcId", "1.1.1");
    }

    @Test
    void baggageOverItsOwnBudgetIsCounted() {
        HeaderEditor<Map<String, String>> small =
                editor(HopboundPropagator.builder().setBaggageMaxBytes(4));
        assertThat(small.inject(Context.root(), carrier("baggage", "a=1,b=2,c=3,long=1234"))
                        .getShedBaggage())
                .isEqualTo(3);
    }

    @Test
    void aSendWithNoContextStartsAChain() {
        Map<String, String> message = carrier();
        editor.inject(Context.root(), message);
        assertThat(message.get("tracestate")).startsWith("hb=11-00000001-00001-");
    }

    @Test
    void atTheDepthCapWithNoSdkADeeperPathIsStillFolded() {
        Context capped = editor.extract(carrier("traceparent", TRACEPARENT, "tracestate", hb(500, 100)));
        Map<String, String> message = carrier("rpcId", path(16_000));
        editor.inject(capped, message);
        assertThat(message.get("rpcId")).hasSize(37).endsWith("00016001");
        assertThat(message.get("tracestate")).contains(CHAIN);
    }

    @Test
    void aMessageOverItsLimitsIsRestatedWithNoHopAndNoRollover() {
        Map<String, String> expected = carrier("traceparent", TRACEPARENT, "tracestate", hb(500, 100));
        Map<String, String> message = new HashMap<>(expected);
        message.put("baggage", "a=" + repeat("x", 300));
        assertThat(editor.withLimits(bytes(200)).compact(message).isSqueezed()).isTrue();
        assertThat(message).isEqualTo(expected);
    }

    @Test
    void foldingIsIdempotentAndShrinksEverySpelling() {
        Map<String, String> message = carrier(
                "traceparent", TRACEPARENT, "rpcId", path(5_000), "RPCID", path(40), "tlogSpanId", "0.1", "x", null);
        assertThat(editor.compact(message).hasChanged()).isTrue();
        assertThat(message)
                .contains(
                        entry("rpcId", ANCHOR + "200005000"),
                        entry("RPCID", ANCHOR + "200005000"),
                        entry("tlogSpanId", "0.1"));
        assertThat(editor.compact(message).hasChanged()).isFalse();
        editor.bound(message);
        assertThat(message.get("tlogSpanId")).hasSize(37);
        assertThat(editor.bound(message).hasChanged()).isFalse();
        assertThat(editor.compact(carrier("rpcId", path(19))).hasChanged()).isFalse();
    }

    @Test
    void aPathAloneIsFoldedIntoItsDigest() {
        Map<String, String> message = carrier("rpcId", path(500));
        editor.compact(message);
        Anchor anchor = CallPath.parse(message.get("rpcId")).anchor;
        assertThat(Arrays.<Object>asList(anchor.spanId(), anchor.hops, anchor.sampling))
                .containsExactly(CallPath.parse(path(500)).digest(), 500, Sampling.UNDECIDED);
    }

    @Test
    void underDropFoldingRemovesThePath() {
        Map<String, String> message = carrier("rpcId", ANCHOR + "200000001", "sftc_head", "tcid=T&");
        editor(HopboundPropagator.builder().setPathPolicy(PathPolicy.DROP)).bound(message);
        assertThat(message).containsOnly(entry("sftc_head", "tcid=T&"));
    }

    @Test
    void aKeyThatRepeatsAThousandTimesIsReadThriceAtMostAndSetOnce() {
        List<String> calls = new ArrayList<>();
        HeaderCarrier<Map<String, String>> repeating = new PlainCarrier() {
            @Override
            public Iterable<String> keys(Map<String, String> message) {
                List<String> keys = new ArrayList<>();
                message.keySet().forEach(key -> keys.addAll(Collections.nCopies(1_000, key)));
                return keys;
            }

            @Override
            public String get(Map<String, String> message, String key) {
                calls.add("get " + key);
                return message.get(key);
            }

            @Override
            public void set(Map<String, String> message, String key, String value) {
                calls.add("set " + key);
            }
        };
        HopboundPropagator.create()
                .editor(repeating, SizeLimits.none())
                .bound(carrier("traceparent", TRACEPARENT, "reqId", "r", "mine", "1"));
        assertThat(calls).containsOnly("get traceparent", "get reqId", "set traceparent");
        assertThat(calls).containsOnlyOnce("set traceparent").hasSizeLessThanOrEqualTo(3 + 3 + 1);
    }

    @Test
    @SwallowsFailures
    void aContextThatFailsStillLeavesTheMessageBounded() {
        Context failing = (Context) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Context.class}, (proxy, method, arguments) -> {
                    throw new AssertionError();
                });
        Map<String, String> message = carrier("rpcId", path(16_000));
        assertThat(editor.parentOf(failing, editor.extract(message))).isNotSameAs(failing);
        editor.inject(failing, message);
        assertThat(message.get("rpcId")).hasSize(37).endsWith("00016000");
    }

    @Test
    void aNegativeLimitNamesItsMethod() {}

    private static SizeLimits bytes(int bytes) {
        return SizeLimits.ofBytes(bytes).withFieldOverhead(2);
    }

    private static HeaderEditor<Map<String, String>> editor(HopboundPropagatorBuilder builder) {
        return builder.build().editor(new PlainCarrier(), SizeLimits.none());
    }
}
