package dev.hopbound.cli.scan;

import dev.hopbound.cli.cluster.Cluster;
import dev.hopbound.cli.stuck.Evidence;
import dev.hopbound.cli.stuck.StuckFinder;
import dev.hopbound.cli.stuck.Watcher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Oversized messages that consumers hold, which are stuck on size only if the listener has failed on them. */
final class Suspects {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

    /** Evidence needs looks in close succession, so only this many groups take turns. */
    private static final int GROUPS_AT_ONCE = 16;

    private final Cluster cluster;
    private final Map<StuckFinder, Watcher> watchers = new LinkedHashMap<>();
    private final Map<StuckQueue, Evidence> evidence = new LinkedHashMap<>();

    Suspects(Cluster cluster) {
        this.cluster = cluster;
    }

    void add(StuckFinder finder, StuckQueue stuck, Evidence first) {
        watchers.computeIfAbsent(finder, same -> new Watcher(finder)).add(first);
        evidence.put(stuck, first);
    }

    boolean isEmpty() {
        return evidence.isEmpty();
    }

    /** Looks until each has failed or passed, or patience ends. It leaves half of the time for the rest of the scan. */
    void judge(Duration patience, BiConsumer<StuckQueue, Evidence> verdict) {
        long reserve = cluster.remoting.millisLeft() / 2;
        List<Watcher> all = new ArrayList<>(watchers.values());
        for (int from = 0; from < all.size(); from += GROUPS_AT_ONCE) {
            List<Watcher> open = new ArrayList<>(all.subList(from, Math.min(all.size(), from + GROUPS_AT_ONCE)));
            long giveUpAt = Math.max(reserve, cluster.remoting.millisLeft() - patience.toMillis());
            while (!open.isEmpty() && cluster.remoting.millisLeft() > giveUpAt) {
                open.removeIf(watcher -> cluster.remoting.millisLeft() <= giveUpAt || watcher.lookForFailures());
                cluster.remoting.pause(open.isEmpty() ? Duration.ZERO : BETWEEN_LOOKS);
            }
        }
        evidence.forEach(verdict);
    }
}
