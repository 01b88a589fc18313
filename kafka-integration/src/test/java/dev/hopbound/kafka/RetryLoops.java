package dev.hopbound.kafka;

import java.util.Iterator;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.header.Headers;

/** Resends the first record of each topic again and again, in a JVM that has the OpenTelemetry Java agent. */
public final class RetryLoops {
    static final int RESENDS = 12;

    private RetryLoops() {}

    /** Takes the broker's address, and topics whose names say how to resend. */
    public static void main(String[] arguments) throws Exception {
        for (int i = 1; i < arguments.length; i++) {
            loop(new Clients(arguments[0], arguments[i]), arguments[i]);
        }
    }

    private static void loop(Clients clients, String way) throws Exception {
        boolean intercepted = way.startsWith("intercepted");
        try (Consumer<String, String> consumer =
                        clients.consumer(intercepted ? Clients.HOPBOUND_CONSUMER : Clients.PLAIN);
                Producer<String, String> producer =
                        clients.producer(intercepted ? Clients.HOPBOUND_PRODUCER : Clients.PLAIN)) {
            for (int round = 0; round < RESENDS; round++) {
                Iterator<ConsumerRecord<String, String>> records = Clients.poll(consumer);
                Headers received = records.next().headers();
                if (way.endsWith("afterwards")) {
                    endProcessing(records);
                }
                producer.send(clients.record(way.endsWith("new") ? Records.headers() : received))
                        .get();
                endProcessing(records);
            }
        }
    }

    /** The agent's span for a record lasts until the loop asks for the next. */
    private static void endProcessing(Iterator<?> records) {
        if (records.hasNext()) {
            throw new IllegalStateException("A poll gave more than one record");
        }
    }
}
