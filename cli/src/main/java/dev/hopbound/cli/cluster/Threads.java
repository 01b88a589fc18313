package dev.hopbound.cli.cluster;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the thread dump of a Java consumer shows of one group. */
public final class Threads {
    /**
     * A listener's thread. Clients before 4.9 leave the group out of its name, and some later ones cut the group short.
     */
    private static final Pattern LISTENER =
            Pattern.compile("ConsumeMessageThread_(?:(\\S+)_)?\\d+\\s*TID: (\\d+) STATE");

    private static final int SHORTEST_CUT = 100;

    /** The ids of the listener's threads that are not waiting for work. */
    public final Set<String> busy;

    /** Whether the thread that starts pulls is at work, so that a pull may be waiting its turn. */
    public final boolean startingPull;

    private Threads(Set<String> busy, boolean startingPull) {
        this.busy = busy;
        this.startingPull = startingPull;
    }

    /** Returns null if the dump has no listener's thread. */
    static @Nullable Threads in(String dump, String group) {
        Set<String> busy = new HashSet<>();
        boolean found = false;
        for (String thread : dump.split("\r?\n\r?\n", -1)) {
            Matcher name = LISTENER.matcher(thread);
            if (name.lookingAt() && isOf(group, name.group(1))) {
                found = true;
                if (!thread.contains("ThreadPoolExecutor.getTask") || !thread.contains("ConditionObject.await")) {
                    busy.add(name.group(2));
                }
            }
        }
        return found ? new Threads(busy, dump.contains("PullMessageService.pullMessage")) : null;
    }

    private static boolean isOf(String group, @Nullable String named) {
        return named == null || named.equals(group) || (named.length() >= SHORTEST_CUT && group.startsWith(named));
    }
}
