package dev.hopbound.spring.internal.actuator;

import dev.hopbound.internal.Settings;
import dev.hopbound.internal.log.Printable;
import dev.hopbound.internal.text.SettingText;
import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.RocketMqTracing;
import dev.hopbound.rocketmq.internal.TracingAccess;
import dev.hopbound.spring.internal.Coverage;
import dev.hopbound.spring.internal.Tracings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an operator can change. Each change reaches every tracing bean, and is logged. Bad input throws
 * {@link IllegalArgumentException}, and what this service cannot do {@link IllegalStateException}.
 */
final class Controls {
    private static final Logger logger = Logger.getLogger(Controls.class.getName());
    private static final Pattern TOPIC = Pattern.compile("[%|\\w-]{1,255}");

    private final Tracings tracings;
    private final Coverage coverage;

    Controls(Tracings tracings, Coverage coverage) {
        this.tracings = tracings;
        this.coverage = coverage;
    }

    static List<String> parkedIn(Tracings tracings) {
        Set<String> ids = new TreeSet<>();
        for (RocketMqTracing tracing : tracings.remoting().values()) {
            ids.addAll(tracing.getParkedChains());
        }
        return new ArrayList<>(ids);
    }

    Map<String, Object> park(String id) {
        for (RocketMqTracing tracing : ableToPark()) {
            tracing.parkChain(id);
        }
        Map<String, Object> answer = done("The chain " + Printable.of(id) + " is parked.");
        answer.put("warnings", gapsInParking());
        answer.put("parked", parkedIn(tracings));
        return answer;
    }

    Map<String, Object> release(String id) {
        boolean wasParked = false;
        for (RocketMqTracing tracing : ableToPark()) {
            wasParked |= tracing.releaseChain(id);
        }
        Map<String, Object> answer =
                done("The chain " + Printable.of(id) + (wasParked ? " is released." : " was not parked."));
        answer.put("parked", parkedIn(tracings));
        return answer;
    }

    Map<String, Object> setMode(String text) {
        Mode mode = modeOf(text);
        all().forEach(tracing -> tracing.setMode(mode));
        return done("The general mode is " + nameOf(mode) + ".");
    }

    /** @param text null to follow the general mode again */
    Map<String, Object> setMode(String typedTopic, @Nullable String text) {
        String topic = SettingText.unquoted(typedTopic);
        if (!TOPIC.matcher(topic).matches()) {
            throw Settings.invalid("The topic", "at most 255 letters, digits and %|_-", Printable.of(typedTopic));
        }
        Mode mode = text == null ? null : modeOf(text);
        all().forEach(tracing -> tracing.setMode(topic, mode));
        return done("The mode of " + topic + " is " + (mode == null ? "the general one" : nameOf(mode)) + ".");
    }

    private Collection<TracingAccess> all() {
        Collection<TracingAccess> all = tracings.byName().values();
        if (all.isEmpty()) {
            throw new IllegalStateException("This service has no RocketMQ client, and so no mode to change");
        }
        return all;
    }

    private Collection<RocketMqTracing> ableToPark() {
        Collection<RocketMqTracing> remoting = tracings.remoting().values();
        if (remoting.isEmpty()) {
            throw new IllegalStateException("Parking can have no effect here. It needs a push consumer of the remoting"
                    + " client, rocketmq-client, since the gRPC client cannot dead-letter a message");
        }
        return remoting;
    }

    /** Says where a parked chain's messages still reach the listener. */
    private List<String> gapsInParking() {
        Set<String> gaps = new TreeSet<>();
        Map<String, TracingAccess> remoting = tracings.byName();
        remoting.keySet().retainAll(tracings.remoting().keySet());
        for (TracingAccess tracing : remoting.values()) {
            Map<String, Mode> unlike = tracing.topicModes();
            boolean enforces = tracing.generalMode() == Mode.ENFORCE;
            unlike.values().removeIf(mode -> (mode == Mode.ENFORCE) == enforces);
            String topics = String.join(", ", unlike.keySet());
            if (!enforces) {
                gaps.add("Parking has no effect" + (unlike.isEmpty() ? "" : " except on " + topics)
                        + ", since the general mode is " + nameOf(tracing.generalMode()) + " and not enforce.");
            } else if (!unlike.isEmpty()) {
                gaps.add("Parking has no effect on " + topics + ", where the mode is not enforce.");
            }
        }
        if (coverage.hasGrpcClients()) {
            gaps.add("Parking has no effect on consumers of the gRPC client, which cannot dead-letter a message.");
        }
        return new ArrayList<>(gaps);
    }

    private static Map<String, Object> done(String result) {
        logger.info("By a request to the endpoint: " + result);
        Map<String, Object> answer = new LinkedHashMap<>();
        answer.put("result", result);
        return answer;
    }

    private static Mode modeOf(String text) {
        return Settings.parseEnum("The mode", Mode.class, Printable.of(SettingText.unquoted(text)));
    }

    private static String nameOf(Mode mode) {
        return mode.name().toLowerCase(Locale.ROOT);
    }
}
