package dev.hopbound.compatibility;

import static dev.hopbound.compatibility.Build.CURRENT;
import static dev.hopbound.compatibility.Build.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.hopbound.conformance.LegacyDialect;
import java.io.IOException;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A fleet that is half upgraded must behave as one that runs the release alone. */
class MessagesIT {
    private static final int LEVELS = 2_000;
    private static final int RESENDS = 2 * Resender.DEPTH_CAP + 2;
    private static final String TRACE = "7c1d52e09ab34f6688d0c4a1f2e3b597";
    private static final String SPAN = "19f4c2aa07d3e6b1";
    private static final String ENCODED_BAGGAGE = "a%20b%2C%E4%B8%AD";

    private static final Map<Build, URLClassLoader> loaders = new EnumMap<>(Build.class);

    private record Hop(Map<String, String> sent, Map<String, String> seen) {}

    @BeforeAll
    static void loadBothVersions() throws IOException {
        for (Build build : Build.values()) {
            loaders.put(build, Build.loaderWith(build.jar("hopbound-propagation"), build.jar("hopbound-rocketmq")));
        }
    }

    @AfterAll
    static void unload() throws IOException {
        for (URLClassLoader loader : loaders.values()) {
            loader.close();
        }
    }

    static List<Arguments> chains() {
        Map<String, String> baggage = Map.of("baggage", "tenant=" + ENCODED_BAGGAGE);
        List<Map<String, String>> headers = List.of(
                baggage,
                join(baggage, Map.of("traceparent", "00-" + TRACE + "-" + SPAN + "-01", "tracestate", "other=1")),
                join(baggage, Map.of("traceparent", "00-" + TRACE + "-" + SPAN + "-00")),
                Map.of("uber-trace-id", TRACE + "%3A" + SPAN + "%3A0%3A1", "uberctx-tenant", ENCODED_BAGGAGE));
        List<Arguments> chains = new ArrayList<>();
        for (LegacyDialect dialect : LegacyDialect.values()) {
            for (Map<String, String> fields : headers) {
                chains.add(arguments(dialect, fields, true));
                chains.add(arguments(dialect, fields, false));
            }
        }
        return chains;
    }

    @ParameterizedTest
    @MethodSource("chains")
    void eachVersionReadsWhatTheOtherWrote(LegacyDialect dialect, Map<String, String> headers, boolean withSdk)
            throws Exception {
        Map<String, String> first =
                join(headers, dialect.write("app|1" + ".1".repeat(LEVELS - 1), "0a0f61eb16700000000001001"));
        first.put("p-pradar-cluster-test", "1");

        List<Hop> mixed = play(first, withSdk, RELEASE, CURRENT);

        assertThat(mixed)
                .isEqualTo(play(first, withSdk, RELEASE))
                .isEqualTo(play(first, withSdk, CURRENT, RELEASE))
                .isEqualTo(play(first, withSdk, Build.FIRST, CURRENT));
        for (int i = 0; i < RESENDS; i++) {
            assertThat(mixed.get(i).seen())
                    .containsEntry("hops", String.valueOf(LEVELS + i))
                    .containsEntry("depth", String.valueOf(i % Resender.DEPTH_CAP))
                    .containsEntry("chain", mixed.get(0).seen().get("chain"))
                    .containsEntry("baggage.tenant", "a b,\u4e2d");
            assertThat(dialect.pathIn(mixed.get(i).sent())).matches("app\\|1\\.0(\\.\\d{7}){3}\\.\\d{9}");
            assertThat(mixed.get(i).sent()).containsEntry("p-pradar-cluster-test", "1");
        }
        assertThat(mixed.stream()
                        .map(hop -> hop.sent().get("traceparent").substring(3, 35))
                        .distinct())
                .as("one trace for each run up to the depth cap")
                .hasSize(3);
    }

    static List<Map<String, String>> formatsThatTheReleasesDoNotKnow() {
        String path = "0" + ".1".repeat(LEVELS - 1);
        return List.of(
                Map.of("X-B3-TraceId", "0a0f61eb16700000000001001", "X-B3-SpanId", path, "X-B3-Sampled", "1"),
                Map.of("dubbo.rpc.sofa.tracer", "tcid=0a0f61eb16700000000001001&spid=" + path + "&sample=true&"),
                Map.of("Request-Id", "|7d20aa41-03c9" + ".1".repeat(LEVELS - 1) + "."));
    }

    /** A release passes such a header on as the application's, so its anchor is stale when it comes back. */
    @ParameterizedTest
    @MethodSource("formatsThatTheReleasesDoNotKnow")
    void aChainThatBeganInANewFormatGoesOnThroughEveryRelease(Map<String, String> first) throws Exception {
        List<Hop> hops = play(first, true, CURRENT, RELEASE, CURRENT, Build.FIRST);

        for (int i = 0; i < RESENDS; i++) {
            assertThat(hops.get(i).seen())
                    .containsEntry("hops", String.valueOf(LEVELS + i))
                    .containsEntry("chain", hops.get(0).seen().get("chain"));
            assertThat(hops.get(i).sent().toString())
                    .hasSameSizeAs(hops.get(0).sent().toString());
        }
    }

    @Test
    void eachLoaderHasItsOwnVersion() throws Exception {
        for (Build build : Build.values()) {
            for (String name : List.of("dev.hopbound.Chain", "dev.hopbound.rocketmq.Mode")) {
                assertThat(loaders.get(build).loadClass(name).getPackage().getImplementationVersion())
                        .isEqualTo(build.version());
            }
        }
        assertThat(RELEASE.version()).isNotEqualTo(CURRENT.version());
    }

    /** Resends a message again and again, through the given versions in turn. */
    @SuppressWarnings("unchecked")
    private static List<Hop> play(Map<String, String> first, boolean withSdk, Build... turns) throws Exception {
        List<Hop> hops = new ArrayList<>();
        for (int i = 0; i < RESENDS; i++) {
            var resender =
                    (Function<Map<String, String>, List<Map<String, String>>>) loaders.get(turns[i % turns.length])
                            .loadClass(Resender.class.getName())
                            .getConstructor(boolean.class)
                            .newInstance(withSdk);
            List<Map<String, String>> result =
                    resender.apply(i == 0 ? first : hops.get(i - 1).sent());
            hops.add(new Hop(result.get(0), result.get(1)));
        }
        return hops;
    }

    private static Map<String, String> join(Map<String, String> some, Map<String, String> more) {
        Map<String, String> all = new HashMap<>(some);
        all.putAll(more);
        return all;
    }
}
