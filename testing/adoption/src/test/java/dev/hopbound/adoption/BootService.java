package dev.hopbound.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the tests of Spring Boot services share. */
final class BootService {
    private static final Pattern PORT = Pattern.compile("Tomcat started on port(?:\\(s\\):)? (\\d+) ");
    private static final Pattern STARTED = Pattern.compile(" seconds \\((process|JVM) running for ");
    private static final HttpClient HTTP =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

    private BootService() {}

    static Service application(SharedBroker broker, String variant) throws Exception {
        Service service = new Service(broker, "spring-boot", variant)
                .running("Application")
                .set("rocketmq.producer.group", "standard")
                .set("rocketmq.producer.send-message-timeout", 30_000)
                .set("hopbound.depth.cap", ResendChain.DEPTH_CAP);
        return variant.startsWith("2.7") ? service : service.onJava17();
    }

    /** No root is sampled, so a trace after the depth cap is there only if Hopbound's sampler is in place. */
    static Service exporting(Service service) {
        String endpoint = service.receiver.address() + "/v1/traces";
        return service.set("management.otlp.tracing.endpoint", endpoint)
                .set("management.opentelemetry.tracing.export.otlp.endpoint", endpoint)
                .set("management.tracing.opentelemetry.export.schedule-delay", "50ms")
                .set("management.opentelemetry.tracing.export.schedule-delay", "50ms")
                .set("management.tracing.sampling.probability", 0)
                .set("management.otlp.metrics.export.enabled", false)
                .set("management.logging.export.enabled", false)
                .set("server.address", "127.0.0.1")
                .set("server.port", 0);
    }

    static void awaitStarted(Service service) {
        service.await("the start", () -> STARTED.matcher(service.output()).find());
    }

    static String port(Service service) {
        service.await("the web server", () -> PORT.matcher(service.output()).find());
        Matcher port = PORT.matcher(service.output());
        assertThat(port.find()).isTrue();
        return port.group(1);
    }

    /** Returns the body of the answer, which must be a success. */
    static String request(Service service, String method, String path, Map<String, String> headers) throws Exception {
        HttpResponse<String> response = exchange(service, method, path, headers);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }

    static HttpResponse<String> exchange(Service service, String method, String path, Map<String, String> headers)
            throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port(service) + path))
                .method(method, HttpRequest.BodyPublishers.noBody());
        headers.forEach(request::header);

        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
