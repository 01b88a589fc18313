package dev.hopbound.spring.internal.actuator;

import dev.hopbound.rocketmq.internal.RecentChains;
import dev.hopbound.spring.internal.Coverage;
import dev.hopbound.spring.internal.Tracings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** Shows what the hooks do. Whatever changes that is in an extension, which exists only where {@link Access} allows. */
@Endpoint(id = "hopbound")
public final class HopboundEndpoint {
    private final RecentChains chains = new RecentChains(System::currentTimeMillis);
    private final Tracings tracings;
    private final Coverage coverage;

    HopboundEndpoint(Tracings tracings, Coverage coverage) {
        this.tracings = tracings;
        this.coverage = coverage;
        tracings.reportTo(chains);
    }

    /** Returns only maps, lists, text and numbers, which any JSON mapper writes alike. */
    @ReadOperation
    public Map<String, Object> state() {
        Map<String, Object> settings = new TreeMap<>();
        tracings.byName().forEach((bean, tracing) -> settings.put(bean, asProperties(tracing.settings())));
        Map<String, Object> state = new LinkedHashMap<>();
        state.put("longestChains", chains.longest());
        state.put("largestChains", chains.largest());
        state.put("parked", Controls.parkedIn(tracings));
        state.put("hooked", coverage.hookedClients());
        state.put("leftAlone", coverage.clientsLeftAlone());
        state.put("settings", settings);
        return state;
    }

    private static Map<String, String> asProperties(Map<String, String> settings) {
        Map<String, String> properties = new TreeMap<>();
        settings.forEach((name, value) -> properties.put(name.substring("otel.".length()), value));
        return properties;
    }
}
