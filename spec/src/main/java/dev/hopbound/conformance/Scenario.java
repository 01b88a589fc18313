package dev.hopbound.conformance;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A whole chain: a first message, and the resends and legacy services that it goes through. Immutable. */
public final class Scenario {
    /** One resend by the service under test, perhaps after a legacy service's. */
    static final class Step {
        final @Nullable LegacyHop legacyHop;
        final boolean copyEverything;

        Step(@Nullable LegacyHop legacyHop, boolean copyEverything) {
            this.legacyHop = legacyHop;
            this.copyEverything = copyEverything;
        }

        @Override
        public String toString() {
            return (legacyHop == null ? "" : legacyHop + " then ") + (copyEverything ? "copy" : "new");
        }
    }

    /** Takes a step's message through the service under test. */
    interface Player {
        /** The step's legacy hop is null if that service was skipped, as when it would find no field to advance. */
        Map<String, String> play(Map<String, String> received, Step step) throws Exception;
    }

    final Origin origin;

    /** Malformed fields that overwrite the origin's. A chain that has any is played without its legacy services. */
    final Map<String, String> noise;

    final Map<String, String> applicationProperties;
    final int depthCap;
    final boolean withSdk;
    private final List<Step> steps;

    Scenario(
            List<Step> steps,
            Origin origin,
            Map<String, String> noise,
            Map<String, String> applicationProperties,
            int depthCap,
            boolean withSdk) {
        this.origin = origin;
        this.noise = noise;
        this.applicationProperties = applicationProperties;
        this.depthCap = depthCap;
        this.withSdk = withSdk;
        this.steps = steps;
    }

    /** Returns a new map with the properties of the first message. */
    public Map<String, String> firstMessage() {
        Map<String, String> message = origin.fields();
        noise.forEach((key, value) -> Messages.put(message, key, value));
        message.putAll(applicationProperties);
        return message;
    }

    /** Takes the chain through a service that you have set up, and returns each message that it sent. */
    public List<Map<String, String>> play(Service service) throws Exception {
        return playSteps((received, step) -> service.consumeAndResend(received, step.copyEverything, () -> {}));
    }

    /** Returns this chain with more of the application's properties on its first message. */
    Scenario with(Map<String, String> properties) {
        Map<String, String> all = new LinkedHashMap<>(applicationProperties);
        all.putAll(properties);
        return new Scenario(steps, origin, noise, all, depthCap, withSdk);
    }

    /** Returns this chain's first resend alone, by a service with an SDK. */
    Scenario firstResend() {
        List<Step> first = Collections.singletonList(new Step(null, steps.get(0).copyEverything));
        return new Scenario(first, origin, noise, applicationProperties, depthCap, true);
    }

    List<Map<String, String>> playSteps(Player player) throws Exception {
        List<Map<String, String>> sent = new ArrayList<>();
        Map<String, String> message = firstMessage();
        for (Step step : steps) {
            LegacyHop legacyHop = step.legacyHop;
            List<PathFormat> dialects = origin.dialects();
            if (legacyHop != null && !sent.isEmpty() && noise.isEmpty() && legacyHop.understands(message, dialects)) {
                message = player.play(legacyHop.apply(message, dialects), step);
            } else {
                message = player.play(new LinkedHashMap<>(message), new Step(null, step.copyEverything));
            }
            sent.add(new LinkedHashMap<>(message));
        }
        return sent;
    }

    @Override
    public String toString() {
        return "Scenario{first=" + Messages.print(firstMessage()) + ", resends=" + steps + ", depthCap=" + depthCap
                + (withSdk ? ", SDK" : ", no SDK") + (origin.sampled ? ", sampled}" : ", unsampled}");
    }
}
