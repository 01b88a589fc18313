package dev.hopbound.cli.stuck;

import dev.hopbound.cli.cluster.Remoting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks at a group again and again, and hands each look to the evidence of its stuck queues. */
public final class Watcher {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

    /** Under traffic, only some looks find the consumer with nothing else in hand. */
    private static final Duration BETWEEN_LOOKS_UNDER_TRAFFIC = Duration.ofMillis(20);

    /**
     * The least pause after a thread dump. A dump stops the consumer's JVM, so the pause is also three times as long as
     * it took.
     */
    private static final Duration BETWEEN_DUMPS = Duration.ofSeconds(1);

    /** Left of the time limit when waiting stops, so that the last look still gets its answers. */
    private static final long LAST_LOOK_MILLIS = 10_000;

    private final Remoting remoting;
    private final StuckFinder finder;
    private final List<Evidence> watched = new ArrayList<>();
    private long nextDump = System.nanoTime();

    public Watcher(StuckFinder finder) {
        this.remoting = finder.group.cluster.remoting;
        this.finder = finder;
    }

    public void add(Evidence evidence) {
        watched.add(evidence);
    }

    public void remove(@Nullable Evidence evidence) {
        watched.remove(evidence);
    }

    /** Returns the first look that satisfies the condition, or the last one that there was time for. */
    public Progress until(Duration patience, Predicate<Progress> condition) {
        long giveUpAt = Math.max(LAST_LOOK_MILLIS, remoting.millisLeft() - patience.toMillis());
        Progress progress = look();
        while (!condition.test(progress) && remoting.millisLeft() > giveUpAt) {
            remoting.pause(
                    watched.stream().anyMatch(evidence -> evidence.hasTraffic)
                            ? BETWEEN_LOOKS_UNDER_TRAFFIC
                            : BETWEEN_LOOKS);
            progress = look();
        }
        return progress;
    }

    /** Takes one look, and returns whether each queue's first message has by now been seen to fail or to pass. */
    public boolean lookForFailures() {
        look();
        watched.removeIf(evidence -> evidence.firstHasFailed || evidence.passed);
        return watched.isEmpty();
    }

    public Progress look() {
        boolean askAll = watched.isEmpty()
                || watched.stream().anyMatch(evidence -> evidence.hasLostConsumer() && !evidence.passed);
        Set<String> holders = watched.stream()
                .map(evidence -> evidence.latest.consumer.clientId)
                .collect(Collectors.toSet());
        boolean dump =
                !askAll && System.nanoTime() - nextDump >= 0 && watched.stream().anyMatch(Evidence::needsThreads);
        long start = System.nanoTime();
        Progress progress = finder.look(clientId -> askAll || holders.contains(clientId), dump);
        long now = System.nanoTime();
        if (dump) {
            nextDump = now + Math.max(BETWEEN_DUMPS.toNanos(), 3 * (now - start));
        }
        watched.forEach(evidence -> evidence.add(progress, now));
        return progress;
    }
}
