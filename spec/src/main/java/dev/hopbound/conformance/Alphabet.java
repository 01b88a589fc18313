package dev.hopbound.conformance;

import dev.hopbound.Dialect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;

/** The keys and values that a transport can carry. */
final class Alphabet {
    private final Predicate<String> keys;
    private final Predicate<String> values;

    /** Refuses an alphabet so narrow that the checks would have nothing to run on. */
    Alphabet(Predicate<String> keys, Predicate<String> values, Collection<Dialect> ownDialects) {
        this.keys = keys;
        this.values = values;
        List<String> needed =
                new ArrayList<>(Arrays.asList(Messages.TRACEPARENT, Messages.TRACESTATE, Messages.BAGGAGE));
        for (Dialect dialect : ownDialects) {
            needed.addAll(new OwnDialect(dialect).write("0", "id").keySet());
            needed.addAll(dialect.getNeverShedKeys());
        }
        needed.forEach(key -> require(keys.test(key), "allowsKey", key));
        IntStream.rangeClosed(' ', '~')
                .mapToObj(c -> "a" + (char) c + "z")
                .forEach(value -> require(values.test(value), "allowsValue", value));
    }

    /** Leaves out the chains whose first message the transport could not have brought. */
    Arbitrary<Scenario> restrict(Arbitrary<Scenario> chains) {
        return chains.filter(chain -> chain.firstMessage().entrySet().stream()
                .allMatch(field -> keys.test(field.getKey()) && values.test(field.getValue())));
    }

    private static void require(boolean allowed, String method, String text) {
        if (!allowed) {
            throw new IllegalArgumentException(method + " refuses '" + text + "', which Hopbound has to write");
        }
    }
}
