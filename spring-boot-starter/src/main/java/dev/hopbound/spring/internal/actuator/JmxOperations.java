package dev.hopbound.spring.internal.actuator;

import java.util.Map;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.jmx.annotation.EndpointJmxExtension;

/** The changes over JMX, for a consumer that has no web server. */
@EndpointJmxExtension(endpoint = HopboundEndpoint.class)
public final class JmxOperations {
    private final Controls controls;

    JmxOperations(Controls controls) {
        this.controls = controls;
    }

    @WriteOperation
    public Map<String, Object> park(String id) {
        return controls.park(id);
    }

    @DeleteOperation
    public Map<String, Object> release(String id) {
        return controls.release(id);
    }

    @WriteOperation
    public Map<String, Object> changeMode(String mode) {
        return controls.setMode(mode);
    }

    @WriteOperation
    public Map<String, Object> changeTopicMode(String topic, String mode) {
        return controls.setMode(topic, mode);
    }

    @DeleteOperation
    public Map<String, Object> clearTopicMode(String topic) {
        return controls.setMode(topic, null);
    }
}
