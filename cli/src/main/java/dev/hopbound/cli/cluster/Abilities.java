package dev.hopbound.cli.cluster;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a broker can do, as read from its settings. To try a request would not tell, since 4.7 never answers one that it
 * does not know.
 */
public final class Abilities {
    private static final Pattern SETTING = Pattern.compile("(?m)^(\\w++)=(.*+)");

    /** Whether it can move one queue's offset while consumers run. */
    public final boolean movesRunningGroups;
    /** Whether a group can be set up as ordered on it. */
    public final boolean marksOrderedGroups;

    /** How often it writes offsets to disk. Until it has, a crash undoes a move. */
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
            // Only ACL 2.0 guards the settings, and a broker that new has pop and moves running groups by default.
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
        // A 4.x broker also lists unknown names from its file. So 5.x is known by a setting of its own that nobody
        // writes there.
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
