package dev.hopbound.cli.chain;

import dev.hopbound.cli.cluster.Queue;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.judge.Library;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;

/** Some 150 bytes about one message of a chain: enough to tell whether it is worth reading again. */
final class Sighting {
    static final Comparator<Sighting> OLDEST_FIRST = Comparator.<Sighting>comparingInt(seen -> seen.hops)
            .thenComparingLong(seen -> seen.storedAt)
            .thenComparingLong(seen -> seen.logPosition);

    private static final int LARGEST_KEPT = 16;
    private static final int SIZE_BITS = 16;
    private static final int SIZE_MASK = (1 << SIZE_BITS) - 1;

    final Queue queue;
    final long offset;
    final long storedAt;
    final int hops;
    final int bytes;
    final int keys;

    /** Whether it was too large to go on, and the group that was asked about is past it. */
    final boolean endsChain;

    /** The message's largest values. Each has its size in the upper 16 bits, and a hash of its key in the lower. */
    final int[] largest;

    private final long logPosition;

    /** A hash of the fields that count hops. */
    private final int counter;

    Sighting(StoredMessage message, int hops, Judge judge, boolean doneWith) {
        queue = message.queue;
        offset = message.offset;
        storedAt = message.envelope.storeTimestamp;
        logPosition = message.envelope.logPosition();
        this.hops = hops;
        bytes = message.bytes();
        keys = message.properties.size();
        endsChain = doneWith && message.isOversized();
        int[] all = new int[keys];
        int next = 0;
        int hash = 0;
        for (Map.Entry<String, String> property : message.properties.entrySet()) {
            String value = property.getValue();
            all[next++] = Math.min(Library.bytesOf(value), Short.MAX_VALUE) << SIZE_BITS
                    | (property.getKey().hashCode() & SIZE_MASK);
            if (judge.pathIn(property.getKey(), property.getValue()) != null) {
                hash += value.hashCode();
            } else if (property.getKey().equals("tracestate")) {
                hash += Arrays.stream(value.split(" ?, ?", -1))
                        .filter(member -> member.startsWith("hb="))
                        .mapToInt(String::hashCode)
                        .sum();
            }
        }
        Arrays.sort(all);
        largest = Arrays.copyOfRange(all, Math.max(0, keys - LARGEST_KEPT), keys);
        counter = hash;
    }

    /**
     * Returns whether both are of one round. That is so for two with the same hops that a tracer numbered apart, as in
     * a fan-out. Where the count was only copied, or there is none, it is so for two of the same size.
     */
    boolean isBeside(Sighting other) {
        return hops == other.hops && (counter != other.counter || bytes == other.bytes);
    }

    /** Takes an element of any sighting's {@link #largest}, and returns the size of that key's value here, or 0. */
    int sizeOf(int element) {
        for (int i = largest.length - 1; i >= 0; i--) {
            if ((largest[i] & SIZE_MASK) == (element & SIZE_MASK)) {
                return largest[i] >> SIZE_BITS;
            }
        }
        return 0;
    }
}
