package dev.hopbound.conformance;

import static net.jqwik.api.Arbitraries.integers;
import static net.jqwik.api.Arbitraries.just;
import static net.jqwik.api.Arbitraries.strings;
import static net.jqwik.api.Combinators.combine;

import dev.hopbound.Dialect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomDistribution;

/** jqwik generators for what a mixed fleet puts on messages. Each shrinks towards the plainest case. */
public final class Generators {
    private Generators() {}

    /** Returns paths such as {@code app|1.3^2.1}, with and without a prefix, from one level up to 33 KB. */
    public static Arbitrary<String> paths() {
        Arbitrary<String> prefix = Arbitraries.of("", "app|", repeat("p", 54) + "|");
        Arbitrary<String> root = Arbitraries.of("1", "0", "9", "123456789");
        Arbitrary<String> level = combine(
                        Arbitraries.of(".", "^", "~"), integers().between(1, 1_000))
                .as((separator, index) -> separator + index);
        // Counts of levels around those at which a path passes a limit on its length, or a counter gains a digit.
        Arbitrary<Integer> loops = Arbitraries.of(0, 1, 2, 7, 8, 22, 24, 52, 64, 97, 99, 998, 16_500);
        return combine(prefix, root, level.list().ofMaxSize(4), loops)
                // A lone number other than 0 or 1 counts as the application's own value, unless a trace id is beside
                // it.
                .filter((app, first, levels, count) -> first.matches("[01]") || levels.size() + count > 0)
                .as((app, first, levels, count) -> app + first + String.join("", levels) + repeat(".1", count));
    }

    /** Returns the built-in dialects. */
    public static Arbitrary<LegacyDialect> dialects() {
        return Arbitraries.of(LegacyDialect.class);
    }

    /** Returns baggage that fits the default budget, with values that are empty or need escaping among it. */
    public static Arbitrary<Map<String, String>> baggage() {
        Arbitrary<String> keys = Arbitraries.of("a", "tier", "us_app", "x-lane");
        return entries(keys, strings().withChars("aZ0 +%,;=:&\"\u00e9\u4e2d").ofMaxLength(8));
    }

    /**
     * Returns well-formed chains in every format, sampled or not, that start just before a counter gains a digit or the
     * depth cap fires, with legacy services between the resends.
     */
    public static Arbitrary<Scenario> chains() {
        return chains(Collections.emptyList());
    }

    static Arbitrary<Scenario> chains(Collection<Dialect> own) {
        return scenarios(just(Collections.emptyMap()), own);
    }

    /** Returns one resend of a message whose path can be found by its name alone. */
    static Arbitrary<Scenario> singleResends(Collection<Dialect> own) {
        return chains(own)
                .filter(chain -> chain.origin.legacy != null && !chain.origin.legacy.lowerCaseKeys)
                .map(Scenario::firstResend);
    }

    /** Returns chains of which most start with tracing fields that are cut short, oversized or plain noise. */
    public static Arbitrary<Scenario> chainsWithNoise() {
        return chainsWithNoise(Collections.emptyList());
    }

    static Arbitrary<Scenario> chainsWithNoise(Collection<Dialect> own) {
        List<String> keys = new ArrayList<>(Arrays.asList(
                Messages.TRACEPARENT, Messages.TRACESTATE, Messages.BAGGAGE, Messages.JAEGER, "uberctx-a"));
        for (LegacyDialect dialect : LegacyDialect.values()) {
            keys.add(dialect.pathKey);
            keys.add(dialect.traceIdKey);
        }
        own.forEach(dialect -> keys.add(dialect.getPathKey()));
        Arbitrary<String> piece =
                Arbitraries.of("1 .1 - : % %3A %FF = a=b , ; | & + \u4e2d hb=1 spid= tcid%3D".split(" "));
        Arbitrary<String> noise = combine(piece.list().ofMinSize(1).ofMaxSize(6), Arbitraries.of(1, 2, 30, 200))
                .as((pieces, times) -> repeat(String.join("", pieces), times));
        return scenarios(entries(Arbitraries.of(keys), noise), own);
    }

    private static Arbitrary<Scenario> scenarios(Arbitrary<Map<String, String>> noise, Collection<Dialect> own) {
        Arbitrary<Map<String, String>> applicationProperties = entries(
                Arbitraries.of("order", "client-app", "attempt"), Arbitraries.of("a", "1.1.1", "k=v", "100%25"));
        List<Scenario.Step> steps = new ArrayList<>();
        for (LegacyHop legacyHop : LegacyHop.values()) {
            for (boolean copy : new boolean[] {false, true}) {
                // Half of all steps have no legacy hop, and those come first, where shrinking ends.
                steps.add(steps.size() / 2, new Scenario.Step(null, copy));
                steps.add(new Scenario.Step(legacyHop, copy));
            }
        }
        Arbitrary<List<Scenario.Step>> resends = Arbitraries.of(steps)
                .list()
                .ofMinSize(1)
                .ofMaxSize(12)
                .withSizeDistribution(RandomDistribution.uniform());
        Arbitrary<Integer> depthCap = Arbitraries.of(100, 1, 2, 5);
        return combine(resends, origins(own), noise, applicationProperties, depthCap, Arbitraries.of(true, false))
                .as(Scenario::new);
    }

    private static Arbitrary<Origin> origins(Collection<Dialect> own) {
        List<PathFormat> formats = new ArrayList<>(Arrays.asList(LegacyDialect.values()));
        for (Dialect dialect : own) {
            // As likely as all the built-in ones together, and first, where shrinking ends.
            formats.addAll(0, Collections.nCopies(LegacyDialect.values().length, new OwnDialect(dialect)));
        }
        Arbitrary<String> traceId = Arbitraries.of("", "0a0f61eb16700000000001001", "b81e44f0c7a2469d9a35d17e60f2c813");
        Arbitrary<Optional<Origin.Legacy>> legacy = combine(
                        Arbitraries.of(formats), paths(), traceId, Arbitraries.of(false, true))
                // A short rpcId may be the application's, unless a trace id is beside it.
                .filter((dialect, path, id, lowerCase) -> dialect != LegacyDialect.ETRACE
                        || !id.isEmpty()
                        || path.length() > 48
                        || path.matches("(.*\\||[01]\\.1\\b).*"))
                .as((dialect, path, id, lowerCase) ->
                        new Origin.Legacy(dialect, path, id.isEmpty() ? null : id, lowerCase))
                .optional(0.8);
        Arbitrary<Integer> earlierHops = Arbitraries.of(0, 8, 98, 9_998, 99_999_997);
        return combine(
                        Arbitraries.of(Origin.Headers.class),
                        Arbitraries.of(true, false),
                        legacy,
                        baggage(),
                        Arbitraries.of(false, true),
                        earlierHops)
                .as((headers, sampled, path, entries, otherVendor, hops) ->
                        new Origin(headers, sampled, path.orElse(null), entries, otherVendor, hops));
    }

    /** Built from a list, which shrinks far faster than jqwik's own maps. */
    private static Arbitrary<Map<String, String>> entries(Arbitrary<String> keys, Arbitrary<String> values) {
        return Arbitraries.entries(keys, values).list().ofMaxSize(3).map(entries -> {
            Map<String, String> map = new LinkedHashMap<>();
            entries.forEach(entry -> map.put(entry.getKey(), entry.getValue()));
            return map;
        });
    }

    static String repeat(String text, int times) {
        return String.join("", Collections.nCopies(times, text));
    }
}
