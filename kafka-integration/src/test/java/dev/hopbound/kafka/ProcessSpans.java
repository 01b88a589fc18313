package dev.hopbound.kafka;

import io.opentelemetry.api.trace.Span;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads a topic with Hopbound's interceptor or without, in a JVM that has the OpenTelemetry Java agent. */
public final class ProcessSpans {
    static final int RECORDS = 3;

    private ProcessSpans() {}

    /** Takes the broker's address and the topic. */
    public static void main(String[] arguments) {
        Clients clients = new Clients(arguments[0], arguments[1]);
        read("plain", clients, Clients.PLAIN);
        read("hopbound", clients, Clients.HOPBOUND_CONSUMER);
    }

    private static void read(String name, Clients clients, Map<String, ?> config) {
        Map<String, Object> named = new HashMap<>(config);
        named.put("client.id", name);
        try (Consumer<String, String> consumer = clients.consumer(named)) {
            for (int read = 0; read < RECORDS; ) {
                for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
                    int size = Records.sizeOf(record.headers());
                    System.out.println(name + " read " + (size < 200 ? "a small" : "a large") + " record in trace "
                            + Span.current().getSpanContext().getTraceId());
                    read++;
                }
            }
        }
    }
}
