package dev.hopbound.adoption;

import static dev.hopbound.adoption.BootService.request;
import static dev.hopbound.adoption.ResendChain.CHAIN_ID;
import static dev.hopbound.adoption.ResendChain.LEVELS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The starter in a service with Prometheus, an exporter of its own, other threads and HTTP calls. */
@ExtendWith(SharedBroker.Resolver.class)
class SpringOperationsIT {
    private static final String TRACEPARENT = "00-" + CHAIN_ID + "-" + ResendChain.LEGACY_SPAN_ID + "-01";

    /** One service answers for several things, since each start takes seconds. */
    @ParameterizedTest
    @ValueSource(strings = {"3.5-tracing", "4-tracing"})
    void enforcing(String variant, SharedBroker broker) throws Exception {
        try (Service service = operations(broker, variant)) {
            // Stored before the start, so that they come as one list.
            broker.sendTagged(service.topic + "-lists", "good", Map.of("traceparent", TRACEPARENT));
            broker.sendTagged(service.topic + "-lists", "bad", Map.of("traceparent", TRACEPARENT));
            broker.send(service.topic + "-guarded", "runaway", ResendChain.legacyProperties(51));
            broker.send(service.topic + "-guarded", "allowed", ResendChain.legacyProperties(50));
            broker.send(service.topic + "-fetched", "body", ResendChain.legacyProperties(LEVELS));
            service.set("rocketmq.pull-consumer.topic", service.topic + "-fetched")
                    .set("rocketmq.pull-consumer.group", service.topic + "-standard");
            service.set("hopbound.rocketmq.runaway.topic.hops", service.topic + "-guarded=50")
                    .set("hopbound.rocketmq.runaway.action", "dead-letter")
                    .set("management.endpoints.access.default", "unrestricted")
                    .start();
            BootService.awaitStarted(service);

            ResendChain.through(service).neverGrows();

            anOutboxKeepsTheChain(service);
            anAsyncMethodHasTheChainInItsMdc(service);
            new Actuator(service).assertIsReadOnly();
            prometheusHasEachMeasurementOnce(service);
            theLogNamesWhatIsHookedAndTheChain(service);
            onlyTheFailedMessageOfAListHasAnError(service);
            aRunawayIsKeptFromAListenerThatSwallowsErrors(service);
            anExtendedTemplateKeepsItsProducersLimit(service);
            aTemplateThatPollsKeepsTheChain(service, "standard");
            aTemplateThatPollsKeepsTheChain(service, "extended");
            assertThat(headersOfACall(service)).containsIgnoringCase("rpcId=1.0.");
        }
    }

    @Test
    void observingChangesNothingOnTheWire(SharedBroker broker) throws Exception {
        try (Service observing = operations(broker, "3.5-tracing").set("hopbound.rocketmq.mode", "observe");
                Service without = operations(broker, "3.5-tracing").set("hopbound.enabled", false)) {
            observing
                    .set(Actuator.ACCESS, "unrestricted")
                    .set("management.endpoints.access.max-permitted", "read-only")
                    .start();
            without.start();

            assertThat(withoutSpanId(headersOfACall(observing)))
                    .contains("traceparent=00-" + CHAIN_ID)
                    .isEqualTo(withoutSpanId(headersOfACall(without)));
            assertThat(sentOnRequest(observing, 4_096).getProperties().keySet())
                    .isEqualTo(sentOnRequest(without, 4_096).getProperties().keySet());
            assertThat(scrape(observing, "hopbound_message_properties_size_bytes_count", "-outbox", "send"))
                    .isEqualTo(1);
            new Actuator(observing).assertIsReadOnly();
        }
    }

    private static void anAsyncMethodHasTheChainInItsMdc(Service service) {
        assertThat(service.output().lines())
                .filteredOn(line -> line.startsWith("MDC in an async method"))
                .hasSize(ResendChain.RESENDS)
                .allMatch(line -> line.matches(
                        ".*\\{chainId=" + CHAIN_ID + ", rpcId=" + ResendChain.ANCHOR + ", spanId=\\w+, traceId=\\w+}"));
    }

    private static void anOutboxKeepsTheChain(Service service) {
        service.await("the outbox", () -> !outbox(service).isEmpty());
        MessageExt relayed = outbox(service).get(0);
        ResendChain.assertCarries(relayed, LEVELS + ResendChain.RESENDS + 2);
        assertThat(relayed.getProperty("uberctx-us_app")).isEqualTo("AlertService");
    }

    private static void prometheusHasEachMeasurementOnce(Service service) throws Exception {
        service.await(
                "the last delivery's metrics",
                () -> scrape(service, "messaging_process_duration_seconds_count", "", "process") > ResendChain.RESENDS
                        && scrape(service, "messaging_client_sent_messages_total", "", "send") >= ResendChain.RESENDS);
        for (String histogram : List.of("hopbound_message_properties_size_bytes", "hopbound_chain_hops")) {
            assertThat(scrape(service, histogram + "_count", "", "send")).isEqualTo(ResendChain.RESENDS);
            assertThat(scrape(service, histogram + "_count", "", "process")).isEqualTo(ResendChain.RESENDS + 1);
            assertThat(scrape(service, histogram + "_bucket", "", "send")).isGreaterThan(ResendChain.RESENDS);
        }
        assertThat(scrape(service, "hopbound_compactions_total", "", "process")).isEqualTo(1);
    }

    private static void theLogNamesWhatIsHookedAndTheChain(Service service) {
        List<String> lines = service.output().lines().toList();
        assertThat(lines)
                .filteredOn(line -> line.contains("Hopbound hooked"))
                .singleElement()
                .asString()
                .contains("'rocketMQTemplate'", "'extendedTemplate'", "the group '" + service.topic + "'");
        assertThat(lines).noneMatch(line -> line.contains("has hooked none") || line.contains("Hopbound leaves"));
        assertThat(lines)
                .filteredOn(line -> line.contains("resends are left"))
                .hasSize(ResendChain.RESENDS + 1)
                .allMatch(line -> line.matches(".* \\[\\p{XDigit}{32}-\\p{XDigit}{16}] \\[" + CHAIN_ID + "] .*"));
    }

    private static void onlyTheFailedMessageOfAListHasAnError(Service service) {
        String span = "Span 'process " + service.topic + "-lists' of ";
        service.await("the failed message's span", () -> service.output().contains(span + "bad"));
        assertThat(service.output()).contains(span + "good ended with null", span + "bad ended with RECONSUME_LATER");
    }

    private static void aRunawayIsKeptFromAListenerThatSwallowsErrors(Service service) {
        DeadLetter.assertIsTheOnlyOne(service, service.topic + "-guarded", service.topic + "-guarded", "runaway");
        assertThat(service.output()).contains("the error of 'allowed'").doesNotContain("the error of 'runaway'");
    }

    private static void anExtendedTemplateKeepsItsProducersLimit(Service service) throws Exception {
        assertThat(sentOnRequest(service, 8_192).getProperties()).containsKey("baggage");
        assertThat(sentOnRequest(service, 2_048).getProperties()).doesNotContainKey("baggage");
    }

    private static void aTemplateThatPollsKeepsTheChain(Service service, String template) throws Exception {
        String out = service.topic + "-" + template;
        service.shared.broker.createTopic(out, 1);

        service.await(
                "a polled message with an anchor",
                () -> request(service, "POST", "/poll/" + template + "/" + out, Map.of())
                        .matches(ResendChain.ANCHOR));

        ResendChain.assertInChain(service.shared.broker.storedMessages(out).get(0), LEVELS + 1);
        assertThat(scrape(service, "messaging_client_consumed_messages_total", "-fetched", "receive"))
                .isPositive();
    }

    private static MessageExt sentOnRequest(Service service, int maxMessageSize) throws Exception {
        int before = outbox(service).size();
        request(
                service,
                "POST",
                "/extended/" + service.topic + "-outbox/" + maxMessageSize,
                Map.of("traceparent", TRACEPARENT, "baggage", "large=" + "x".repeat(3_000)));
        service.await("the message", () -> outbox(service).size() > before);
        return outbox(service).get(before);
    }

    private static String headersOfACall(Service service) throws Exception {
        BootService.awaitStarted(service);
        Map<String, String> headers = new HashMap<>(ResendChain.legacyProperties(3));
        headers.putAll(Map.of("traceparent", TRACEPARENT, "tracestate", "vendor=1", "baggage", "tenant=a"));
        return request(service, "POST", "/call/" + BootService.port(service), headers);
    }

    private static String withoutSpanId(String headers) {
        return headers.replaceAll("-\\p{XDigit}{16}-", "-");
    }

    /** Returns the sum of the samples of one name, for one of the service's topics and an operation. */
    private static double scrape(Service service, String name, String topicSuffix, String operation) throws Exception {
        return request(service, "GET", "/actuator/prometheus", Map.of())
                .lines()
                .filter(line -> line.startsWith(name + "{")
                        && line.contains("messaging_destination_name=\"" + service.topic + topicSuffix + "\"")
                        && line.contains("messaging_operation_name=\"" + operation + "\""))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    private static List<MessageExt> outbox(Service service) {
        return service.shared.broker.storedMessages(service.topic + "-outbox");
    }

    private static Service operations(SharedBroker broker, String variant) throws Exception {
        Service service = BootService.exporting(BootService.application(broker, variant))
                .set("spring.profiles.active", "operations")
                .set(Actuator.EXPOSURE, "*");
        broker.broker.createTopic(service.topic + "-fetched", 1);
        broker.broker.createTopic(service.topic + "-guarded", 1);
        broker.broker.createTopic(service.topic + "-lists", 1);
        broker.broker.createTopic(service.topic + "-outbox", 1);
        return service;
    }
}
