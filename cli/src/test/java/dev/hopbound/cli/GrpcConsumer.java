package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import org.apache.rocketmq.client.apis.ClientConfiguration;
import org.apache.rocketmq.client.apis.ClientServiceProvider;
import org.apache.rocketmq.client.apis.consumer.ConsumeResult;
import org.apache.rocketmq.client.apis.consumer.FilterExpression;

/**
 * A stock gRPC push consumer, which fails on large messages and writes down each key with its result. It needs a process
 * of its own, as its jar has other copies of some of the broker's classes.
 */
final class GrpcConsumer {
    private GrpcConsumer() {}

    /** Starts one that ends when its input does. */
    static Process start(String endpoint, String group, String topic, Path ledger) throws Exception {
        Path client = ChildJvm.homeOf(ClientServiceProvider.class);
        return ChildJvm.start(
                ledger,
                "-cp",
                client + File.pathSeparator + System.getProperty("java.class.path"),
                GrpcConsumer.class.getName(),
                endpoint,
                group,
                topic,
                ledger.toString());
    }

    public static void main(String[] args) throws Exception {
        PrintStream ledger = new PrintStream(new FileOutputStream(args[3], true), true, UTF_8.name());
        ClientServiceProvider.loadService()
                .newPushConsumerBuilder()
                .setClientConfiguration(ClientConfiguration.newBuilder()
                        .setEndpoints(args[0])
                        .enableSsl(false)
                        .setRequestTimeout(Duration.ofSeconds(30))
                        .build())
                .setConsumerGroup(args[1])
                .setSubscriptionExpressions(Collections.singletonMap(args[2], FilterExpression.SUB_ALL))
                .setMessageListener(message -> {
                    ConsumeResult result = message.getProperties().toString().length() > 30_000
                            ? ConsumeResult.FAILURE
                            : ConsumeResult.SUCCESS;
                    ledger.println(String.join(",", message.getKeys()) + " " + result);
                    return result;
                })
                .build();
        while (System.in.read() >= 0) {}
        Runtime.getRuntime().halt(0);
    }
}
