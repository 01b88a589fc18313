package dev.hopbound.adoption;

import static dev.hopbound.adoption.ResendChain.CHAIN_ID;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an engineer on call has in a Boot service: the Actuator endpoint, and the ids in the log. */
@ExtendWith(SharedBroker.Resolver.class)
class SpringOnCallIT {
    private static final String REQ_ID = "shop.web^^41|1700000000";

    /** One service answers for several things, since each start takes seconds. */
    @ParameterizedTest
    @ValueSource(strings = {"2.7-web", "3.3-tracing", "3.5-tracing", "4-tracing"})
    void withAccessGranted(String variant, SharedBroker broker) throws Exception {
        try (Service service = exposingAll(broker, variant)) {
            broker.broker.createTopic(service.topic + "-mdc", 1);
            service.set(Actuator.ACCESS, "unrestricted")
                    .set("spring.profiles.active", "mdc")
                    .set("hopbound.rocketmq.mdc.enabled", true)
                    .start();
            BootService.awaitStarted(service);
            Actuator actuator = new Actuator(service);

            aLongChainIsListed(service, actuator);
            aParkedChainIsDeadLetteredUntilItIsReleased(service, actuator);
            broker.send(service.topic + "-mdc", "hello", withReqId(3));
            hasEveryKey(service, "listener");
            if (variant.endsWith("tracing")) {
                BootService.request(service, "POST", "/mdc", withReqId(3));
                hasEveryKey(service, "request");
            }
            modesChange(service, actuator);
        }
    }

    /** {@link SpringOperationsIT} does the same for the newer Boots, which have rules of access of their own. */
    @ParameterizedTest
    @ValueSource(strings = {"2.7-web", "3.3-tracing"})
    void exposingAndEnablingEveryEndpointGrantsNoChange(String variant, SharedBroker broker) throws Exception {
        try (Service service = exposingAll(broker, variant)) {
            service.set("management.endpoints.enabled-by-default", true).start();
            BootService.awaitStarted(service);

            new Actuator(service).assertIsReadOnly();
        }
    }

    private static void aLongChainIsListed(Service service, Actuator actuator) throws Exception {
        Map<String, String> properties = withReqId(300);
        properties.put("card", "4111".repeat(500));
        service.shared.send(service.topic, "000", properties);
        service.await("the chain", () -> !actuator.state().get("longestChains").isEmpty());

        JsonNode state = actuator.state();
        JsonNode chain = state.at("/longestChains/0");
        assertThat(chain.get("chainId").asText()).isEqualTo(CHAIN_ID);
        assertThat(chain.get("legacyTraceId").asText()).isEqualTo(REQ_ID);
        assertThat(chain.get("hops").asInt()).isEqualTo(300);
        assertThat(chain.get("group").asText()).isEqualTo(service.topic);
        assertThat(chain.get("largestProperty").asText()).isEqualTo("card");
        assertThat(state.get("hooked").toString()).contains("'rocketMQTemplate'", "the group '" + service.topic + "'");
        assertThat(state.toString()).doesNotContain("41114111", "AlertService", ".1.1.1");
    }

    private static void aParkedChainIsDeadLetteredUntilItIsReleased(Service service, Actuator actuator)
            throws Exception {
        String path = "/parked/" + URLEncoder.encode(REQ_ID, UTF_8);
        assertThat(actuator.call("POST", path, 200).get("warnings")).isEmpty();
        assertThat(actuator.state().at("/parked/0").asText()).isEqualTo(REQ_ID);
        service.shared.send(service.topic, "003", withReqId(3));
        service.await("the dead letter", () -> service.shared.broker.storedCount("%DLQ%" + service.topic) == 1);
        assertThat(service.stored()).hasSize(2);

        assertThat(actuator.call("DELETE", path, 200).get("parked")).isEmpty();
        service.shared.send(service.topic, "001", withReqId(3));
        service.await("the resend", () -> service.stored().size() == 4);
    }

    private static void hasEveryKey(Service service, String where) {
        service.await("the MDC", () -> service.output().contains("MDC after the task of the " + where));
        String entries = printed(service, "in the " + where);
        assertThat(entries)
                .contains("chainId=" + CHAIN_ID, "chain_id=" + CHAIN_ID, "trace_id=" + CHAIN_ID, "reqId=" + REQ_ID)
                .containsPattern("rpcId=" + ResendChain.ANCHOR)
                .isEqualTo(printed(service, "in the task of the " + where));
        assertThat(printed(service, "after the task of the " + where)).isEqualTo("{}");
    }

    private static void modesChange(Service service, Actuator actuator) throws Exception {
        assertThat(actuator.call("POST", "/mode/loud", 400).get("error").asText())
                .contains("not 'loud'");
        actuator.call("POST", "/mode/observe", 200);
        actuator.call("POST", "/topics/" + service.topic + "/off", 200);
        JsonNode settings = actuator.state().at("/settings/rocketMqTracing");
        assertThat(settings.get("hopbound.rocketmq.mode").asText()).isEqualTo("observe");
        assertThat(settings.get("hopbound.rocketmq.topic.modes").asText()).isEqualTo(service.topic + "=off");

        actuator.call("DELETE", "/topics/" + service.topic, 200);
        assertThat(actuator.call("POST", "/parked/" + CHAIN_ID, 200)
                        .at("/warnings/0")
                        .asText())
                .startsWith("Parking has no effect, since the general mode is observe");
    }

    private static String printed(Service service, String where) {
        String start = "MDC " + where + ": ";
        return service.output()
                .lines()
                .filter(line -> line.startsWith(start))
                .findFirst()
                .orElseThrow()
                .substring(start.length());
    }

    private static Map<String, String> withReqId(int levels) {
        Map<String, String> properties = new HashMap<>(ResendChain.legacyProperties(levels));
        properties.put("reqId", REQ_ID);
        return properties;
    }

    private static Service exposingAll(SharedBroker broker, String variant) throws Exception {
        return BootService.exporting(BootService.application(broker, variant)).set(Actuator.EXPOSURE, "*");
    }
}
