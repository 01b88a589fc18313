package dev.hopbound.conformance;

import static dev.hopbound.conformance.Generators.repeat;
import static java.util.Collections.singletonMap;
import static net.jqwik.api.Combinators.combine;

import dev.hopbound.Dialect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Chains on whose first message the application keeps something of its own under a key that Hopbound also uses. */
final class Lookalikes {
    private static final List<String> NOT_PATHS = Arrays.asList(
            "42", "order-7", "1.2-beta", "3f2c9a1e-7b44-4d0c-9c55-0a1b2c3d4e5f", repeat("a note, ", 40) + "its end");
    private static final List<String> NOT_BAGGAGE =
            Arrays.asList("two suitcases", "{\"bags\":2}", "{\"bags\":[" + repeat("{\"kg\":23},", 60) + "{\"kg\":8}]}");

    private static final String PARTLY_BAGGAGE = "kg=23,two suitcases";

    private Lookalikes() {}

    /**
     * Returns chains in which Hopbound has nothing of its own to write under the application's key. A plain setter,
     * which cannot see what a message holds, can pass these.
     */
    static Arbitrary<Scenario> uncontested(Collection<Dialect> dialects) {
        List<String> pathKeys = new ArrayList<>();
        for (LegacyDialect dialect : LegacyDialect.values()) {
            pathKeys.add(dialect.pathKey);
        }
        dialects.forEach(dialect -> pathKeys.add(dialect.getPathKey()));
        Arbitrary<Map<String, String>> properties = Arbitraries.oneOf(
                combine(Arbitraries.of(pathKeys), Arbitraries.of(NOT_PATHS))
                        .as((key, value) -> singletonMap(key, value)),
                Arbitraries.of(NOT_BAGGAGE).map(value -> singletonMap(Messages.BAGGAGE, value)));
        return combine(Generators.chains(dialects), properties)
                .filter(Lookalikes::isUnused)
                .as(Scenario::with);
    }

    /**
     * Returns chains that bring Jaeger baggage, which has to give way to the application's {@code baggage}. Where no
     * Jaeger field can travel, the context's baggage is the one valid entry of the application's value.
     */
    static Arbitrary<Scenario> contested(Collection<Dialect> dialects, Predicate<String> allowsKey) {
        if (!allowsKey.test(Messages.JAEGER) || !allowsKey.test("uberctx-a")) {
            return Generators.chains(dialects)
                    .map(scenario -> scenario.with(singletonMap(Messages.BAGGAGE, PARTLY_BAGGAGE)));
        }
        List<String> values = new ArrayList<>(NOT_BAGGAGE);
        values.add(PARTLY_BAGGAGE);
        Arbitrary<Scenario> withJaegerBaggage = Generators.chains(dialects)
                .filter(scenario -> !scenario.origin.baggage.isEmpty()
                        && Messages.get(scenario.firstMessage(), Messages.BAGGAGE) == null);
        return combine(withJaegerBaggage, Arbitraries.of(values))
                .as((scenario, value) -> scenario.with(singletonMap(Messages.BAGGAGE, value)));
    }

    private static boolean isUnused(Scenario scenario, Map<String, String> property) {
        return property.containsKey(Messages.BAGGAGE)
                ? scenario.origin.baggage.isEmpty()
                : property.keySet().stream().allMatch(key -> Messages.get(scenario.firstMessage(), key) == null);
    }
}
