package dev.hopbound;

import static dev.hopbound.Fixtures.TRACE;
import static dev.hopbound.Fixtures.TRACEPARENT;
import static dev.hopbound.Fixtures.carrier;
import static dev.hopbound.Fixtures.path;
import static dev.hopbound.Fixtures.repeat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.logguard.SwallowsFailures;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The editor as an RPC framework's filter uses it, on a map of objects. */
class FrameworkFilterTest {
    private final HeaderEditor<Map<String, Object>> editor =
            HopboundPropagator.create().editor(HeaderCarrier.ofMap(), SizeLimits.none());

    @Test
    void aCallWhosePathAnOldTracerHasExtendedIsOneHop() {
        Map<String, Object> call = new HashMap<>(carrier("rpcId", "1.1", "reqId", "r"));
        for (int i = 0; i < 120; i++) {
            Context served = editor.extract(call);
            call = new HashMap<>(carrier("rpcId", call.get("rpcId") + ".1", "reqId", "r"));
            editor.inject(served, call);
        }
        assertThat(Chain.fromContext(editor.extract(call)).getHops()).isEqualTo(2 + 120);
    }

    @Test
    void aFailoverIsOneHop() {
        Context served = editor.extract(new HashMap<>(carrier("traceparent", TRACEPARENT, "rpcId", path(9))));
        Map<String, Object> call = new HashMap<>();
        editor.inject(served, call);
        Map<String, Object> firstAttempt = new HashMap<>(call);

        editor.inject(served, call);
        editor.inject(served, call);

        assertThat(call).isEqualTo(firstAttempt);
        assertThat(Chain.fromContext(editor.extract(call)).getHops()).isEqualTo(10);
    }

    @Test
    void headersThatAreNotTextCountAsFields() {
        Map<String, Object> call = new HashMap<>();
        IntStream.range(0, 9).forEach(i -> call.put("number" + i, i));

        Edit edit = editor.withLimits(SizeLimits.none().withMaxFields(10)).inject(Context.root(), call);

        assertThat(edit.isSqueezed()).isTrue();
        assertThat(call).hasSizeLessThanOrEqualTo(10);
    }

    @Test
    @SwallowsFailures
    void aMapThatCannotBeChangedIsNotSaidToHaveChanged() {
        Map<String, Object> call = Collections.unmodifiableMap(carrier("rpcId", path(500), "b3", "1,0"));
        for (Way way : Way.values()) {
            assertThat(way.edit(editor, call).hasChanged()).isFalse();
        }
    }

    @Test
    void extractionKeepsWhatTheGivenContextHolds() {
        ContextKey<String> tenant = ContextKey.named("tenant");

        Context served =
                editor.extract(Context.root().with(tenant, "acme"), new HashMap<>(carrier("traceparent", TRACEPARENT)));

        assertThat(served.get(tenant)).isEqualTo("acme");
        assertThat(Chain.fromContext(served).getId()).isEqualTo(TRACE);
        assertThat(Chain.fromContext(served).getAnchor()).isNull();
    }

    @Test
    void theAnchorIsTheOneThatBoundWrites() {
        Map<String, Object> call = new HashMap<>(carrier("rpcId", path(500), "reqId", "r", "traceparent", TRACEPARENT));
        HeaderEditor<Map<String, Object>> uncapped = HopboundPropagator.builder()
                .setDepthCap(1_000)
                .build()
                .editor(HeaderCarrier.ofMap(), SizeLimits.none());
        Chain chain = Chain.fromContext(uncapped.extract(call));

        uncapped.bound(call);

        assertThat(chain.getAnchor()).isEqualTo(call.get("rpcId"));
        assertThat(chain.getLegacyTraceId()).isEqualTo("r");
    }

    @Test
    void aCustomPathWithDashesIsFolded() {
        Dialect acme = Dialect.builder("acme")
                .pathKey("acme-path")
                .traceIdKey("acme-id")
                .baggageKey("acme-data")
                .build();
        Map<String, String> call = carrier("acme-path", "0" + repeat("-1", 499), "acme-id", "r");
        HeaderEditor<Map<String, String>> withAcme =
                HopboundPropagator.builder().addDialect(acme).build().editor(HeaderCarrier.ofMap(), SizeLimits.none());

        withAcme.bound(call);

        assertThat(call.get(acme.getPathKey())).hasSizeLessThan(48);
        assertThat(call).containsEntry(acme.getTraceIdKey(), "r");
        assertThat(acme.getBaggageKeys()).containsExactly("acme-data");
        assertThat(Chain.fromContext(withAcme.extract(call)).getHops()).isEqualTo(500);
    }

    @Test
    void limitsSayWhatTheyAre() {
        SizeLimits limits = SizeLimits.ofBytes(900).withMaxFields(10).withFieldOverhead(4);
        assertThat(new int[] {limits.getMaxBytes(), limits.getMaxFields(), limits.getFieldOverhead()})
                .containsExactly(900, 10, 4);
    }
}
