package dev.hopbound.cli.chain;

import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.judge.Library;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How a chain grows, as measured on its own messages. */
final class Growth {
    /** Sizes that vary by chance rise this often in a row less than once in 300,000 tries. */
    private static final int RISES_BEYOND_CHANCE = 8;

    /** Those that grow, the fastest first. New keys are named by their common start and a star. */
    final List<String> keys;

    final double bytesPerRound;

    private Growth(Map<String, Integer> gains, double rounds) {
        keys = new ArrayList<>(gains.keySet());
        keys.sort(Comparator.<String, Integer>comparing(key -> -gains.getOrDefault(key, 0))
                .thenComparing(Comparator.naturalOrder()));
        bytesPerRound = gains.values().stream().mapToInt(Integer::intValue).sum() / rounds;
    }

    /**
     * Measures the properties of the messages in {@link Rounds#seen}, given in that order. Returns null if they do not
     * grow.
     */
    static @Nullable Growth of(Rounds rounds, List<Map<String, String>> messages, Judge judge) {
        Map<String, String> oldest = messages.get(0);
        Map<String, String> newest = messages.get(messages.size() - 1);
        Map<String, Integer> gains = new HashMap<>();
        for (Map.Entry<String, String> property : newest.entrySet()) {
            String key = property.getKey();
            List<String> values =
                    messages.stream().map(each -> each.getOrDefault(key, "")).collect(Collectors.toList());
            int[] sizes = values.stream().mapToInt(Library::bytesOf).toArray();
            if (rounds.grows(sizes)
                    && ((rounds.hopsPerRound() > 0 && judge.pathIn(property.getKey(), property.getValue()) != null)
                            || eachStep(values, Growth::isKeptIn)
                            || isBeyondChance(sizes, rounds))) {
                gains.put(key, sizes[sizes.length - 1] - sizes[0]);
            }
        }
        if (rounds.keepsRising(messages.stream().mapToInt(Map::size).toArray())
                && eachStep(messages, (earlier, later) -> later.keySet().containsAll(earlier.keySet()))) {
            Map<String, String> added = new HashMap<>(newest);
            added.keySet().removeAll(oldest.keySet());
            added.keySet().removeAll(gains.keySet());
            added.keySet().stream()
                    .reduce(Growth::commonStart)
                    .ifPresent(start -> gains.put(start.replaceFirst("[0-9]+$", "") + "*", Library.sizeOf(added)));
        }
        return gains.isEmpty() ? null : new Growth(gains, rounds.span());
    }

    /**
     * Judges a value that is written anew each round, by its sizes alone. Where no tracer counts hops, the messages may
     * not be rounds at all, so it must have risen every time.
     */
    private static boolean isBeyondChance(int[] sizes, Rounds rounds) {
        return Rounds.rises(sizes) >= (rounds.hopsPerRound() > 0 ? RISES_BEYOND_CHANCE : Rounds.KEPT - 1);
    }

    private static <T> boolean eachStep(List<T> items, BiPredicate<T, T> test) {
        return IntStream.range(1, items.size()).allMatch(i -> test.test(items.get(i - 1), items.get(i)));
    }

    /** Returns whether one value comes of the other by insertions alone: appended to, wrapped or escaped again. */
    private static boolean isKeptIn(String earlier, String later) {
        int at = -1;
        for (int i = 0; i < earlier.length(); i++) {
            at = later.indexOf(earlier.charAt(i), at + 1);
            if (at < 0) {
                return false;
            }
        }
        return true;
    }

    private static String commonStart(String one, String other) {
        int length = 0;
        while (length < one.length() && other.regionMatches(length, one, length, 1)) {
            length++;
        }
        return one.substring(0, length);
    }

    /** Near the limit it is 0, as it is for a single message. */
    int roundsLeftAt(int bytes) {
        return bytes > Library.BUDGET ? 0 : (int) ((Library.LIMIT - bytes) / bytesPerRound);
    }
}
