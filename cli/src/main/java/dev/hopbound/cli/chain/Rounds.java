package dev.hopbound.cli.chain;

import dev.hopbound.cli.judge.Library;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * A chain's newest visits to one topic under one tag. Only these are compared: a loop comes back to where it was,
 * whereas the stages of a pipeline may differ in any way.
 */
final class Rounds {
    static final int KEPT = 16;

    /** As with a path, a value is harmless up to here. Counters and ids grow too, but stay below it. */
    private static final int HARMLESS_BYTES = 48;

    /** An application's own retries commonly end after three. */
    private static final int RISES_OF_A_LOOP = 4;

    final String id;
    final String topic;
    final List<Sighting> seen = new ArrayList<>(1);
    int messages;

    Rounds(String id, String topic) {
        this.id = id;
        this.topic = topic;
    }

    /** Adds a sighting, in any order. Of several from one round it keeps the largest. */
    void add(Sighting sighting) {
        messages++;
        if (seen.stream().noneMatch(other -> other.isBeside(sighting) && other.bytes >= sighting.bytes)) {
            seen.removeIf(sighting::isBeside);
            seen.add(sighting);
            seen.sort(Sighting.OLDEST_FIRST);
        }
        if (seen.size() > KEPT) {
            seen.remove(0);
        }
    }

    Sighting newest() {
        return seen.get(seen.size() - 1);
    }

    boolean isLong() {
        return newest().hops >= Chains.LONG_HOPS;
    }

    /** Goes by sizes alone. {@link Growth} then looks at the values. */
    boolean mayGrow() {
        Sighting newest = newest();
        return seen.size() > risesNeeded()
                && (keepsRising(sizes(sighting -> sighting.keys))
                        || Arrays.stream(newest.largest).anyMatch(key -> grows(sizes(each -> each.sizeOf(key)))));
    }

    /** Returns whether a value grows, given its size in each round. */
    boolean grows(int[] sizes) {
        return sizes[sizes.length - 1] > HARMLESS_BYTES && keepsRising(sizes);
    }

    /** Returns whether a figure never falls, has risen often enough, and has done so lately. */
    boolean keepsRising(int[] sizes) {
        int last = sizes.length - 1;
        return rises(sizes) >= risesNeeded() && sizes[last] > sizes[last / 2];
    }

    /** Returns how often a figure rises, or -1 if it ever falls. */
    static int rises(int[] sizes) {
        int rises = 0;
        for (int i = 1; i < sizes.length; i++) {
            if (sizes[i] < sizes[i - 1]) {
                return -1;
            }
            rises += sizes[i] > sizes[i - 1] ? 1 : 0;
        }
        return rises;
    }

    /** A long chain is known to loop, so two of its rounds show whether it grows. */
    private int risesNeeded() {
        return isLong() && seen.get(0).hops < newest().hops && newest().bytes > Library.LARGE_BYTES
                ? Math.min(RISES_OF_A_LOOP, seen.size() - 1)
                : RISES_OF_A_LOOP;
    }

    private int[] sizes(ToIntFunction<Sighting> figure) {
        return seen.stream().mapToInt(figure).toArray();
    }

    /** Returns the usual hops from one visit to the next, or 0 if nothing counts them. */
    int hopsPerRound() {
        int[] steps = new int[seen.size() - 1];
        Arrays.setAll(steps, i -> seen.get(i + 1).hops - seen.get(i).hops);
        Arrays.sort(steps);
        return steps.length == 0 ? 0 : steps[(steps.length - 1) / 2];
    }

    /** Returns the rounds from the oldest sighting to the newest. The hops tell of those that were not read. */
    double span() {
        int hops = hopsPerRound();
        return hops == 0 ? seen.size() - 1 : (newest().hops - seen.get(0).hops) / (double) hops;
    }

    /**
     * Needs two sightings or more. It leaves out one long pause, as while the chain was parked, which says nothing of
     * its pace.
     */
    double secondsPerRound() {
        long all = Math.max(0, newest().storedAt - seen.get(0).storedAt);
        long longest = 0;
        for (int i = 1; i < seen.size(); i++) {
            longest = Math.max(longest, seen.get(i).storedAt - seen.get(i - 1).storedAt);
        }
        boolean paused = seen.size() > RISES_OF_A_LOOP && span() < seen.size() && longest > all / 2;
        return (paused ? Math.max(0, all - longest) / (span() - 1) : all / span()) / 1_000.0;
    }
}
