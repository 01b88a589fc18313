package dev.hopbound.rocketmq.internal;

import io.opentelemetry.context.Context;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/** The longest and the largest chains that were lately delivered. A message that makes neither list costs a look at the clock. */
public final class RecentChains {
    private final Ranking longest = new Ranking();
    private final Ranking largest = new Ranking();
    private final LongSupplier millisClock;

    public RecentChains(LongSupplier millisClock) {
        this.millisClock = millisClock;
    }

    /** Lists a delivered message if it ranks. Pass its properties as they came, before any compaction. */
    public void offer(
            String topic, String group, Context extracted, Map<String, String> properties, int hops, int bytes) {
        long now = millisClock.getAsLong();
        boolean isLong = longest.admits(hops, now);
        boolean isLarge = largest.admits(bytes, now);
        if (!isLong && !isLarge) {
            return;
        }
        Sighting sighting = new Sighting(topic, group, extracted, properties, hops, bytes, now);
        if (isLong) {
            longest.add(hops, sighting);
        }
        if (isLarge) {
            largest.add(bytes, sighting);
        }
    }

    /** Returns the facts of each chain by their names, the one with the most hops first. */
    public List<Map<String, Object>> longest() {
        return longest.at(millisClock.getAsLong());
    }

    /** Returns the same for the chains with the most bytes of properties. */
    public List<Map<String, Object>> largest() {
        return largest.at(millisClock.getAsLong());
    }
}
