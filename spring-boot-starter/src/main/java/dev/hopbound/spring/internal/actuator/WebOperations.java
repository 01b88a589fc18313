package dev.hopbound.spring.internal.actuator;

import java.util.Collections;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/** The changes over HTTP. Actuator's paths have no fixed parts, so the first selector says what to change. */
@EndpointWebExtension(endpoint = HopboundEndpoint.class)
public final class WebOperations {
    private static final String PARKED = "parked";
    private static final String MODE = "mode";
    private static final String TOPICS = "topics";
    private static final int CONFLICT = 409;

    private final Controls controls;

    WebOperations(Controls controls) {
        this.controls = controls;
    }

    @WriteOperation
    public WebEndpointResponse<Map<String, Object>> set(@Selector String what, @Selector String name) {
        return answer(() -> {
            if (what.equals(PARKED)) {
                return controls.park(name);
            }
            expect(MODE, what);
            return controls.setMode(name);
        });
    }

    @WriteOperation
    public WebEndpointResponse<Map<String, Object>> setForTopic(
            @Selector String what, @Selector String name, @Selector String mode) {
        return answer(() -> {
            expect(TOPICS, what);
            return controls.setMode(name, mode);
        });
    }

    @DeleteOperation
    public WebEndpointResponse<Map<String, Object>> unset(@Selector String what, @Selector String name) {
        return answer(() -> {
            if (what.equals(PARKED)) {
                return controls.release(name);
            }
            expect(TOPICS, what);
            return controls.setMode(name, null);
        });
    }

    private static void expect(String expected, String what) {
        if (!what.equals(expected)) {
            throw new IllegalArgumentException("There is no such operation. POST to parked/{id}, mode/{mode} or"
                    + " topics/{topic}/{mode}, or DELETE parked/{id} or topics/{topic}");
        }
    }

    /** By default Boot leaves an exception's message out of the response. */
    private static WebEndpointResponse<Map<String, Object>> answer(Supplier<Map<String, Object>> change) {
        try {
            return new WebEndpointResponse<>(change.get());
        } catch (IllegalArgumentException e) {
            return refusal(e, WebEndpointResponse.STATUS_BAD_REQUEST);
        } catch (IllegalStateException e) {
            return refusal(e, CONFLICT);
        }
    }

    private static WebEndpointResponse<Map<String, Object>> refusal(RuntimeException cause, int status) {
        return new WebEndpointResponse<>(Collections.singletonMap("error", String.valueOf(cause.getMessage())), status);
    }
}
