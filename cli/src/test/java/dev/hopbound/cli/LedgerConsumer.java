package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hopbound.broker.StockCluster;
import dev.hopbound.broker.StockJars;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.MessageExt;

/** A stock consumer in a process of its own, which fails on large messages and writes down the key of each other. */
final class LedgerConsumer {
    private LedgerConsumer() {}

    /** Starts one with the client of the cluster's version. It shuts down in order when its input ends. */
    static Process start(StockCluster cluster, Scene scene, Path ledger) throws Exception {
        Path classes = ChildJvm.homeOf(LedgerConsumer.class);
        return ChildJvm.start(
                ledger,
                "-XX:+IgnoreUnrecognizedVMOptions",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-Drocketmq.client.rebalance.waitInterval=500",
                "-Dcom.rocketmq.remoting.client.connect.timeout=30000",
                "-Drmq.logback.configurationFile=" + LedgerConsumer.class.getResource("/rmq.logback.xml"),
                "-cp",
                StockJars.classPath(cluster.version()) + File.pathSeparator + classes,
                Main.class.getName(),
                cluster.nameServerAddress(),
                scene.group,
                scene.topic,
                ledger.toString());
    }

    /** It uses only what every version of the client has. */
    static final class Main {
        private Main() {}

        public static void main(String[] args) throws Exception {
            OutputStream ledger = new FileOutputStream(args[3], true);
            DefaultMQPushConsumer consumer = new DefaultMQPushConsumer(args[1]);
            consumer.setNamesrvAddr(args[0]);
            // On a busy machine the name server can take longer than the default. Old clients have no setter for it.
            Properties patience = new Properties();
            patience.setProperty("mqClientApiTimeout", "30000");
            MixAll.properties2Object(patience, consumer);
            consumer.setClientIP("127.0.0.1");
            consumer.setHeartbeatBrokerInterval(1_000);
            consumer.setPollNameServerInterval(1_000);
            consumer.setPersistConsumerOffsetInterval(1_000);
            consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
            consumer.subscribe(args[2], "*");
            consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
                MessageExt message = messages.get(0);
                if (message.getProperties().toString().length() > 30_000) {
                    return ConsumeConcurrentlyStatus.RECONSUME_LATER;
                }
                try {
                    // The listener's work, so that messages are in hand when something is killed.
                    Thread.sleep(10);
                    ledger.write((message.getKeys() + "\n").getBytes(UTF_8));
                    return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
                } catch (IOException | InterruptedException e) {
                    return ConsumeConcurrentlyStatus.RECONSUME_LATER;
                }
            });
            consumer.start();
            while (System.in.read() >= 0) {}
            consumer.shutdown();
            Runtime.getRuntime().halt(0);
        }
    }
}
