package dev.hopbound.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.hopbound.benchmarks.ResendLoop.Variant;
import dev.hopbound.broker.EmbeddedBroker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.openjdk.jmh.util.ListStatistics;

/**
 * Messages a second through a real broker, for each {@link Variant} of one service. The variants take short turns in
 * shuffled order, so that whatever else slows the machine slows them all. The error comes from blocks of many turns, which
 * are long enough to be independent.
 */
final class BrokerThroughput {
    private static final int TURN_MILLIS = 30;
    private static final int TURNS_IN_A_BLOCK = 50;
    private static final int WARM_UP_BLOCKS = 15;
    private static final int BLOCKS = 50;

    private BrokerThroughput() {}

    static String measure() throws Exception {
        ListStatistics untraced = new ListStatistics();
        ListStatistics traced = new ListStatistics();
        ListStatistics sameBytes = new ListStatistics();
        ListStatistics hooksAlone = new ListStatistics();
        ListStatistics floor = new ListStatistics();
        try (EmbeddedBroker broker = EmbeddedBroker.start();
                ResendLoop loop = new ResendLoop(broker)) {
            Random random = new Random(1);
            for (int block = -WARM_UP_BLOCKS; block < BLOCKS; block++) {
                Map<Variant, Double> rates = ratesOfABlock(loop, random);
                if (block >= 0) {
                    untraced.addValue(requireNonNull(rates.get(Variant.UNTRACED)));
                    traced.addValue(logRatio(rates, Variant.TRACED, Variant.UNTRACED));
                    sameBytes.addValue(logRatio(rates, Variant.SAME_BYTES, Variant.UNTRACED));
                    hooksAlone.addValue(logRatio(rates, Variant.TRACED, Variant.SAME_BYTES));
                    floor.addValue(logRatio(rates, Variant.FLOOR, Variant.SAME_BYTES));
                }
            }
        }
        return String.format(
                Locale.ROOT,
                "Through the broker, of the untraced %,.0f messages a second: %s traced, and %s with only the same bytes."
                        + " Against those bytes: %s traced, and %s for the floor (%d blocks)",
                untraced.getMean(),
                ratioOf(traced),
                ratioOf(sameBytes),
                ratioOf(hooksAlone),
                ratioOf(floor),
                BLOCKS);
    }

    private static Map<Variant, Double> ratesOfABlock(ResendLoop loop, Random random) throws InterruptedException {
        List<Variant> order = new ArrayList<>(List.of(Variant.values()));
        Map<Variant, Double> rates = new EnumMap<>(Variant.class);
        for (int turn = 0; turn < TURNS_IN_A_BLOCK; turn++) {
            Collections.shuffle(order, random);
            for (Variant variant : order) {
                rates.merge(variant, loop.rateAs(variant, TURN_MILLIS) / TURNS_IN_A_BLOCK, Double::sum);
            }
        }
        return rates;
    }

    /** Logarithms, since the plain mean of noisy ratios is above their true value. */
    private static double logRatio(Map<Variant, Double> rates, Variant one, Variant other) {
        return Math.log(requireNonNull(rates.get(one)) / requireNonNull(rates.get(other)));
    }

    private static String ratioOf(ListStatistics logarithms) {
        double ratio = Math.exp(logarithms.getMean());
        return String.format(Locale.ROOT, "%.3f ± %.3f", ratio, ratio * logarithms.getMeanErrorAt(0.999));
    }
}
