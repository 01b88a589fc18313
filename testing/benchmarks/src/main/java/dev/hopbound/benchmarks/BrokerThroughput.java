package dev.hopbound.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.hopbound.broker.EmbeddedBroker;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.openjdk.jmh.util.ListStatistics;

/**
 * Messages a second through a real broker: untraced, with unsampled tracing, and untraced with constant properties of the
 * same size as the tracing fields. The last tells what the bytes cost from what the hooks cost. The rounds are short and
 * take turns, so that whatever else slows the machine slows all three.
 */
final class BrokerThroughput {
    private static final int WARM_UP_ROUNDS = 200;
    private static final int ROUNDS = Integer.getInteger("rounds", 1_500);

    private BrokerThroughput() {}

    static String measure() throws Exception {
        RocketMqTracing tracing = RocketMqTracing.create(Inputs.hopboundSdk(Sampler.parentBased(Sampler.alwaysOff())));
        ListStatistics traced = new ListStatistics();
        ListStatistics padded = new ListStatistics();
        ListStatistics hooksAlone = new ListStatistics();
        ListStatistics untracedRates = new ListStatistics();
        try (EmbeddedBroker broker = EmbeddedBroker.start();
                ResendLoop plainLoop = new ResendLoop(broker, "plain-", null, Map.of());
                ResendLoop tracedLoop = new ResendLoop(broker, "traced", tracing, Map.of());
                ResendLoop paddedLoop = new ResendLoop(broker, "padded", null, Inputs.w3c(new Random(1), 0, false))) {
            List<ResendLoop> loops = new ArrayList<>(List.of(plainLoop, tracedLoop, paddedLoop));
            Random random = new Random(1);
            for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
                Collections.shuffle(loops, random);
                Map<ResendLoop, Double> rates = new HashMap<>();
                for (ResendLoop loop : loops) {
                    rates.put(loop, loop.round());
                }
                if (round >= 0) {
                    traced.addValue(logRatio(rates, tracedLoop, plainLoop));
                    padded.addValue(logRatio(rates, paddedLoop, plainLoop));
                    hooksAlone.addValue(logRatio(rates, tracedLoop, paddedLoop));
                    untracedRates.addValue(requireNonNull(rates.get(plainLoop)));
                }
            }
        }
        return String.format(
                Locale.ROOT,
                "Through the broker, of the untraced %,.0f messages a second: %s traced, and %s with only the same bytes."
                        + " Traced against those bytes: %s (%d rounds of each)",
                untracedRates.getMean(),
                ratioOf(traced),
                ratioOf(padded),
                ratioOf(hooksAlone),
                ROUNDS);
    }

    /** Logarithms, since the plain mean of noisy ratios is above their true value. */
    private static double logRatio(Map<ResendLoop, Double> rates, ResendLoop one, ResendLoop other) {
        return Math.log(requireNonNull(rates.get(one)) / requireNonNull(rates.get(other)));
    }

    private static String ratioOf(ListStatistics logarithms) {
        double ratio = Math.exp(logarithms.getMean());
        return String.format(Locale.ROOT, "%.3f ± %.3f", ratio, ratio * logarithms.getMeanErrorAt(0.999));
    }
}
