package com.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hopbound.rocketmq.GrpcTracing;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.rocketmq.client.apis.ClientException;
import org.apache.rocketmq.client.apis.consumer.ConsumeResult;
import org.apache.rocketmq.client.apis.message.MessageBuilder;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.apache.rocketmq.client.apis.producer.Producer;
import org.apache.rocketmq.client.apis.producer.TransactionResolution;

/** Resends each message with all its properties in a transaction, which only the broker's check-back commits. */
public final class CheckedBackResender {
    private static final Set<String> committed = ConcurrentHashMap.newKeySet();

    private CheckedBackResender() {}

    public static void main(String[] args) throws Exception {
        GrpcTracing tracing =
                GrpcTracing.create(AutoConfiguredOpenTelemetrySdk.initialize().getOpenTelemetrySdk());
        Producer producer = tracing.wrap(Clients.producer()
                .setTransactionChecker(CheckedBackResender::check)
                .build());
        Clients.pushConsumer()
                .setMessageListener(tracing.wrap(Clients.GROUP, message -> resend(message, producer)))
                .build();
        Thread.currentThread().join();
    }

    private static ConsumeResult resend(MessageView message, Producer producer) {
        int left = Integer.parseInt(UTF_8.decode(message.getBody()).toString());
        if (left > 0) {
            MessageBuilder next = Clients.message()
                    .setBody(String.format(Locale.ROOT, "%03d", left - 1).getBytes(UTF_8));
            message.getProperties().forEach(next::addProperty);
            try {
                producer.send(next.build(), producer.beginTransaction());
            } catch (ClientException e) {
                throw new IllegalStateException(e);
            }
        }
        return ConsumeResult.SUCCESS;
    }

    private static TransactionResolution check(MessageView message) {
        // A broker that waits too long for the answer asks again, and would store the message for each commit.
        if (!committed.add(message.getMessageId().toString())) {
            return TransactionResolution.UNKNOWN;
        }
        System.out.println("Checked " + message.getProperties().get("traceparent") + " with "
                + (Context.current() == Context.root() ? "no" : "a") + " context");
        return TransactionResolution.COMMIT;
    }
}
