package dev.hopbound.cli.cluster;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a broker can do, by its settings. Trying would not tell: 4.7 never answers a request that it does not know. */
public final class Abilities {
    private static final Pattern SETTING = Pattern.compile("(?m)^(\\w++)=(.*+)");

    /** Whether it can move one queue's offset while consumers run. */
    public final boolean movesRunningGroups;
    /** Whether a group can be set up as ordered on it. */
    public final boolean marksOrderedGroups;

    /** How long a moved offset may be in its memory alone. */
    public final Duration savesOffsetsEvery;

    /** Whether it retries popped messages in topics whose names no sender may use. */
    public final boolean hasPopRetryTopicsV2;

    final PopState popState;

    /** Where a broker keeps account of the messages that were popped and not acknowledged. */
    enum PopState {
        /** RocketMQ 4 has no pop. */
        NONE,
        REVIVE_LOG,
        KEY_VALUE_STORE,
        UNKNOWN
    }

    private Abilities(Map<String, String> settings, PopState popState) {
        this.popState = popState;
        marksOrderedGroups = popState != PopState.NONE;
        movesRunningGroups =
                popState == PopState.UNKNOWN || (marksOrderedGroups && isOn(settings, "useServerSideResetOffset"));
        hasPopRetryTopicsV2 = isOn(settings, "enableRetryTopicV2");
        savesOffsetsEvery =
                Duration.ofMillis(Long.parseLong(settings.getOrDefault("flushConsumerOffsetInterval", "5000")));
    }

    static Abilities of(Broker broker, Remoting remoting) {
        try {
            return remoting.ask(
                    new Call(broker.address, Request.GET_BROKER_CONFIG),
                    response -> read(Response.text(response.body)));
        } catch (RefusedException e) {
            // Only ACL 2.0 guards the settings, and every broker that has it can do both by default.
            if (e.code == Response.NO_PERMISSION) {
                return new Abilities(Collections.emptyMap(), PopState.UNKNOWN);
            }
            throw e;
        }
    }

    static Abilities read(String lines) {
        // A broker escapes nothing, so Properties.load would fail on the backslashes in a Windows path.
        Map<String, String> settings = new HashMap<>();
        for (Matcher setting = SETTING.matcher(lines); setting.find(); ) {
            settings.put(setting.group(1), setting.group(2).trim());
        }
        // A broker also lists whatever its file sets, known or not, so 5.x is told by one that nobody sets.
        boolean isVersion5 = settings.containsKey("popPollingMapSize");
        if (!isVersion5) {
            return new Abilities(settings, PopState.NONE);
        }
        return new Abilities(
                settings,
                isOn(settings, "popConsumerKVServiceEnable") ? PopState.KEY_VALUE_STORE : PopState.REVIVE_LOG);
    }

    private static boolean isOn(Map<String, String> settings, String name) {
        return Boolean.parseBoolean(settings.get(name));
    }
}
