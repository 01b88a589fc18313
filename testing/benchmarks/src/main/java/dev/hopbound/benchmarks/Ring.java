package dev.hopbound.benchmarks;

import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/** Different inputs in turn, so that neither a cache nor a branch predictor learns one of them. */
final class Ring<T> {
    private static final int SIZE = 256;

    private final List<T> inputs;
    private int turn;

    Ring(Function<Random, T> input) {
        Random random = new Random(1);
        inputs = Stream.generate(() -> input.apply(random)).limit(SIZE).toList();
    }

    T next() {
        return inputs.get(turn++ & (SIZE - 1));
    }
}
