package dev.hopbound.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hopbound.adoption.Prometheus.Target;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The shipped alert rules and dashboard, as Prometheus runs them. Each service's job has the name of its topic. */
@ExtendWith(SharedBroker.Resolver.class)
class MonitoringIT {
    private static final Path SHIPPED =
            Path.of("../../docs/monitoring").toAbsolutePath().normalize();
    private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.*), (\\w+)\\)");
    private static final Pattern LEGEND_LABEL = Pattern.compile("\\{\\{(\\w+)}}");

    /** Both services have a hop listener that throws past 100 hops. */
    private static final int LEVELS_THAT_FAIL_THE_LISTENER = 200;

    /** More than 99 for each message of the loop. */
    private static final int HEALTHY = 500;

    private static final int RUNAWAY_HOPS = 1_000;
    private static final int LEVELS_AT_THE_LIMIT = 16_000;

    @Test
    void theRulesPassPromtoolsTests() throws Exception {
        Process promtool = new ProcessBuilder("promtool", "test", "rules", "src/test/resources/alerts-test.yml")
                .redirectErrorStream(true)
                .start();
        String output = new String(promtool.getInputStream().readAllBytes(), UTF_8);

        assertThat(promtool.waitFor()).as(output).isZero();
        // promtool only warns of a rule file that it cannot find.
        assertThat(output).contains("SUCCESS").doesNotContain("WARNING");
    }

    @Test
    void everyQueryWorksWithMicrometerAndWithOpenTelemetrysExporter(SharedBroker broker) throws Exception {
        String exporterPort = freePort();
        try (Service micrometer = watched(withMicrometer(broker).set("spring.profiles.active", "failing"));
                Service openTelemetry = withOpenTelemetry(broker, exporterPort)) {
            List<Service> services = List.of(micrometer, openTelemetry);
            for (Service service : services) {
                sendHealthyChain(service);
                service.start();
            }
            List<Target> targets = List.of(
                    new Target(micrometer.topic, BootService.port(micrometer), "/actuator/prometheus"),
                    new Target(openTelemetry.topic, exporterPort, "/metrics"));
            try (Prometheus prometheus = new Prometheus(SHIPPED.resolve("alerts.yml"), targets)) {
                for (Service service : services) {
                    awaitDeliveries(prometheus, service, ResendChain.RESENDS + 1);
                }
                noAlertHasFired(prometheus, micrometer);
                for (Service service : services) {
                    theFirstEventOfEachKindAlerts(prometheus, service);
                    everyQueryOfTheDashboardHasData(prometheus, service);
                }
            }
        }
    }

    @Test
    void oneLoopAmongHealthyTrafficShowsAndAlertsWithDefaultSettings(SharedBroker broker) throws Exception {
        try (Service service = withMicrometer(broker).unset("hopbound.depth.cap")) {
            service.shared.send(service.topic, "001", ResendChain.legacyProperties(1));
            service.start();
            Target target = new Target(service.topic, BootService.port(service), "/actuator/prometheus");
            try (Prometheus prometheus = new Prometheus(SHIPPED.resolve("alerts.yml"), List.of(target))) {
                // A rate leaves out what came before the first scrape.
                awaitDeliveries(prometheus, service, 2);
                for (int i = 0; i < HEALTHY; i++) {
                    service.shared.send(service.topic, "000", ResendChain.legacyProperties(3));
                }
                awaitDeliveries(prometheus, service, 2 + HEALTHY);
                awaitPanel(prometheus, service, "Longest chain", "== 3");
                awaitPanel(prometheus, service, "Largest properties", "<= 1024");

                service.shared.send(service.topic, "000", ResendChain.legacyProperties(10_000));
                awaitPanel(prometheus, service, "Longest chain", "== 10000");
                awaitPanel(prometheus, service, "Largest properties", "== 24576");
                noAlertHasFired(prometheus, service);

                service.shared.send(service.topic, "001", ResendChain.legacyProperties(10_000));
                assertThat(awaitAlert(prometheus, service, "HopboundRunawayChain", 1))
                        .contains("A chain on " + service.topic);
                awaitPanel(prometheus, service, "Longest chain", "== 100000");
                awaitPanel(prometheus, service, "Runaway deliveries", ">= 1");
                awaitPanel(prometheus, service, "Hops of a chain, 99th percentile", "<= 3");
            }
        }
    }

    private static void awaitPanel(Prometheus prometheus, Service service, String title, String comparison)
            throws IOException {
        JsonNode panel = dashboard()
                .get("panels")
                .valueStream()
                .filter(each -> each.get("title").asText().equals(title))
                .findFirst()
                .orElseThrow();
        String query = "(" + filledIn(panel.at("/targets/0/expr").asText(), service) + ") " + comparison;
        service.await(title + " " + comparison, () -> !prometheus.query(query).isEmpty());
    }

    private static JsonNode dashboard() throws IOException {
        return new ObjectMapper().readTree(SHIPPED.resolve("dashboard.json").toFile());
    }

    private static void noAlertHasFired(Prometheus prometheus, Service service) throws Exception {
        Instant scraped = Instant.now();
        service.await(
                "an evaluation of every rule",
                () -> prometheus.rules().stream()
                        .map(rule ->
                                OffsetDateTime.parse(rule.get("lastEvaluation").asText()))
                        .allMatch(evaluated -> evaluated.toInstant().isAfter(scraped)));
        assertThat(prometheus.rules())
                .extracting(rule -> rule.get("health").asText())
                .containsOnly("ok");
        assertThat(prometheus.query("count_over_time(ALERTS[1h])")).isEmpty();
    }

    /** Each message adds one to one counter that is new, and so must set off one more alert. */
    private static void theFirstEventOfEachKindAlerts(Prometheus prometheus, Service service) throws Exception {
        service.shared.send(service.topic, "000", ResendChain.legacyProperties(LEVELS_THAT_FAIL_THE_LISTENER));
        assertThat(awaitAlert(prometheus, service, "HopboundHookFailures", 1)).contains("\"The hop listener\"");

        service.shared.send(service.topic, "000", ResendChain.legacyProperties(RUNAWAY_HOPS + 1));
        assertThat(awaitAlert(prometheus, service, "HopboundRunawayChain", 2))
                .contains("A chain on " + service.topic, "The group " + service.topic);

        service.shared.send(service.topic, "000", ResendChain.legacyProperties(LEVELS_AT_THE_LIMIT));
        assertThat(awaitAlert(prometheus, service, "HopboundMessageNearLimit", 3))
                .contains("Messages on " + service.topic);

        service.shared.send(service.topic, "001", Map.of(Resender.GROWING, "x".repeat(2_000)));
        assertThat(awaitAlert(prometheus, service, "HopboundPropertyGrows", 4))
                .contains("The property " + Resender.GROWING);
        assertThat(firing(prometheus, service)).as("an alert for every rule").hasSameSizeAs(prometheus.rules());
    }

    private static void everyQueryOfTheDashboardHasData(Prometheus prometheus, Service service) throws Exception {
        // A rate needs a rise between two scrapes. This chain also has baggage that does not fit.
        Map<String, String> properties = new HashMap<>(ResendChain.legacyProperties(3));
        properties.put("baggage", "large=" + "x".repeat(200));
        service.shared.send(service.topic, "003", properties);
        awaitDeliveries(prometheus, service, ResendChain.RESENDS + 1 + 5 + 4);

        JsonNode dashboard = dashboard();
        List<JsonNode> panelQueries = dashboard.findParents("expr");
        assertThat(panelQueries).isNotEmpty();
        for (JsonNode panel : panelQueries) {
            String query = filledIn(panel.get("expr").asText(), service);
            // The comparison also drops the NaN of an empty histogram.
            service.await(
                    "data from " + query,
                    () -> !prometheus.query("(" + query + ") > 0").isEmpty());
            assertThat(LEGEND_LABEL.matcher(panel.get("legendFormat").asText()).results())
                    .extracting(label -> label.group(1))
                    .as("the legend of %s", query)
                    .isSubsetOf(labelsOf(prometheus.query(query)));
        }
        assertThat(dashboard.at("/templating/list").valueStream())
                .filteredOn(variable -> variable.get("type").asText().equals("query"))
                .isNotEmpty()
                // One slow scrape hides a series until the next.
                .allSatisfy(variable -> service.await(
                        "the topic among the choices of " + variable.get("name"),
                        () -> choicesOf(variable, prometheus, service).contains(service.topic)));
    }

    /** Only failed operations have an error type. */
    private static List<String> labelsOf(List<JsonNode> series) {
        List<String> labels = new ArrayList<>();
        series.forEach(one -> one.get("metric").fieldNames().forEachRemaining(labels::add));
        labels.add("error_type");
        return labels;
    }

    /** {@code label_values} is Grafana's own function, which lists a label of the series that a selector finds. */
    private static List<String> choicesOf(JsonNode variable, Prometheus prometheus, Service service) throws Exception {
        Matcher call = LABEL_VALUES.matcher(filledIn(variable.get("query").asText(), service));
        assertThat(call.matches()).isTrue();
        return prometheus.query(call.group(1)).stream()
                .map(series -> series.get("metric").path(call.group(2)).asText())
                .toList();
    }

    private static String filledIn(String query, Service service) {
        assertThat(query.startsWith("label_values") || query.contains("job=~\"$job\""))
                .as("%s must not borrow the other service's data", query)
                .isTrue();
        return query.replace("$job", service.topic)
                .replace("$topic", service.topic)
                .replace("$__rate_interval", "5m");
    }

    /** Returns the alert's summary and description. */
    private static String awaitAlert(Prometheus prometheus, Service service, String name, int firingInAll)
            throws Exception {
        service.await(name, () -> firing(prometheus, service).containsKey(name));
        Map<String, String> firing = firing(prometheus, service);
        assertThat(firing).hasSize(firingInAll);
        return firing.get(name);
    }

    private static Map<String, String> firing(Prometheus prometheus, Service service) throws Exception {
        Map<String, String> texts = new HashMap<>();
        prometheus.rules().stream()
                .flatMap(rule -> rule.path("alerts").valueStream())
                .filter(alert -> alert.get("state").asText().equals("firing")
                        && alert.at("/labels/job").asText().equals(service.topic))
                .forEach(alert -> texts.put(
                        alert.at("/labels/alertname").asText(),
                        alert.at("/annotations/summary").asText() + " "
                                + alert.at("/annotations/description").asText()));
        return texts;
    }

    private static void awaitDeliveries(Prometheus prometheus, Service service, int count) {
        String query = "sum(messaging_client_consumed_messages_total{job='" + service.topic + "'}) >= " + count;
        service.await(query, () -> !prometheus.query(query).isEmpty());
    }

    private static void sendHealthyChain(Service service) throws Exception {
        service.shared.send(service.topic, "0" + ResendChain.RESENDS, ResendChain.legacyProperties(3));
    }

    private static Service withMicrometer(SharedBroker broker) throws Exception {
        return BootService.exporting(BootService.application(broker, "3.5-tracing"))
                // Prometheus before 2.43 refuses a whole scrape for the exemplars that Boot's tracing adds.
                .set(
                        "spring.autoconfigure.exclude",
                        "org.springframework.boot.actuate.autoconfigure.tracing.prometheus"
                                + ".PrometheusExemplarsAutoConfiguration")
                .set("management.endpoints.web.exposure.include", "prometheus");
    }

    private static Service withOpenTelemetry(SharedBroker broker, String port) throws Exception {
        return watched(AgentExtensionIT.extended(broker, "hooks", "hopbound").adopting("FailingHopListener"))
                .set("otel.metrics.exporter", "prometheus")
                .set("otel.exporter.prometheus.host", "127.0.0.1")
                .set("otel.exporter.prometheus.port", port);
    }

    private static Service watched(Service service) {
        return service.set("otel.hopbound.rocketmq.runaway.hops", RUNAWAY_HOPS)
                .set("otel.hopbound.rocketmq.runaway.action", "dead-letter")
                .set("otel.hopbound.baggage.max.bytes", 100);
    }

    /** OpenTelemetry's exporter does not say which port it took, so it is given one. */
    @SuppressWarnings("AddressSelection")
    private static String freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            return String.valueOf(socket.getLocalPort());
        }
    }
}
