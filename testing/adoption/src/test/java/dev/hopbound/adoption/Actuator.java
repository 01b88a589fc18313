package dev.hopbound.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;

/** A service's endpoint {@code hopbound}, over HTTP. */
record Actuator(Service service) {
    static final String EXPOSURE = "management.endpoints.web.exposure.include";
    static final String ACCESS = "management.endpoint.hopbound.access";

    JsonNode state() throws Exception {
        return call("GET", "", 200);
    }

    JsonNode call(String method, String path, int status) throws Exception {
        HttpResponse<String> response = send(method, path);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        return new ObjectMapper().readTree(response.body());
    }

    void assertIsReadOnly() throws Exception {
        JsonNode settings = state().get("settings");
        for (String path : List.of("/parked/" + ResendChain.CHAIN_ID, "/mode/off", "/topics/orders/off")) {
            assertThat(send("POST", path).statusCode()).isIn(404, 405);
            assertThat(send("DELETE", path).statusCode()).isIn(404, 405);
        }
        assertThat(state().get("settings")).isNotEmpty().isEqualTo(settings);
        assertThat(state().get("parked")).isEmpty();
    }

    private HttpResponse<String> send(String method, String path) throws Exception {
        return BootService.exchange(service, method, "/actuator/hopbound" + path, Map.of());
    }
}
