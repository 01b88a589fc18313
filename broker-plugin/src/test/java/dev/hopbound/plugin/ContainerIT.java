package dev.hopbound.plugin;

import static dev.hopbound.plugin.Messages.DEEP;
import static dev.hopbound.plugin.Messages.TOO_DEEP;
import static dev.hopbound.plugin.Messages.assertFolded;
import static dev.hopbound.plugin.Messages.traced;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.broker.StockCluster;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Properties;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.utils.MessageUtil;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.topic.TopicValidator;
import org.apache.rocketmq.container.BrokerContainer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two brokers in one {@code BrokerContainer}: one that it starts with, and one that an operator adds later. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class ContainerIT {
    @ParameterizedTest
    @ValueSource(strings = {"its service file", "-javaagent"})
    void eachBrokerFoldsUnderOneSettingsFile(String way) throws Exception {
        int containerPort = StockCluster.freePort();
        try (Site site = Site.open("5.5.0", broker -> {
            broker.jar(Plugin.JAR)
                    .jar(Plugin.homeOf(BrokerContainer.class))
                    .jar(Plugin.homeOf(ContainedBroker.class))
                    .factory(ContainedBroker.class)
                    .jvmOption("-D" + ContainedBroker.CONTAINER_PORT + "=" + containerPort);
            if (way.equals("-javaagent")) {
                broker.jvmOption("-javaagent:" + Plugin.JAR);
            }
        })) {
            String onFirst = site.topic("orders");
            String onSecond = topicOnAnAddedBroker(site, containerPort);
            assertThat(site.logged("is active", "loaded by " + way)).hasSize(2);

            site.producer.send(traced(onFirst, TOO_DEEP));
            site.producer.send(Arrays.asList(traced(onFirst, DEEP)));
            assertFolded(site.stored(onFirst, 2).get(0), TOO_DEEP);
            assertFolded(site.stored(onFirst, 2).get(1), DEEP);

            String next = site.topic("resent");
            new CommitOnCheckBack().producerAt(site).sendMessageInTransaction(traced(onSecond, TOO_DEEP), null);
            LegacyConsumer consumer = new LegacyConsumer(site, onSecond).resendingTo(next);
            consumer.awaitDeliveries(1);
            assertFolded(consumer.deliveries.get(0), TOO_DEEP);
            assertFolded(replyThrough(site, site.topic("questions")), TOO_DEEP);

            site.setMode(onFirst, "off");
            site.setMode(onSecond, "off");
            assertThat(site.accepts(traced(onFirst, TOO_DEEP))).isFalse();
            assertThat(site.accepts(traced(onSecond, TOO_DEEP))).isFalse();
            assertThat(site.logged("Hopbound uses", onSecond + "=off")).hasSize(1);
        }
    }

    /** A contained broker has no server of its own, and replies are the one thing that the plug-in takes at the server. */
    private static Message replyThrough(Site site, String topic) throws Exception {
        DefaultMQProducer requester = site.start(new DefaultMQProducer(Site.newGroup()));
        new LegacyConsumer(site, topic).start(question -> {
            Message reply = MessageUtil.createReplyMessage(question, new byte[1]);
            reply.putUserProperty(Messages.PATH_KEY, Messages.path(TOO_DEEP));
            return site.accepts(reply);
        });
        return requester.request(traced(topic, 1), 2 * Site.TIMEOUT_MILLIS);
    }

    private static String topicOnAnAddedBroker(Site site, int containerPort) throws Exception {
        Path home = site.broker.home();
        int port = StockCluster.freePort();
        Properties settings = new Properties();
        try (InputStream first = Files.newInputStream(home.resolve("conf/broker.conf"))) {
            settings.load(first);
        }
        settings.setProperty("brokerName", "added");
        settings.setProperty("listenPort", String.valueOf(port));
        settings.setProperty("storePathRootDir", home.resolve("added").toString());
        settings.setProperty(
                "storePathCommitLog", home.resolve("added/commitlog").toString());
        Path file = home.resolve("conf/added.conf");
        try (OutputStream added = Files.newOutputStream(file)) {
            settings.store(added, null);
        }
        site.admin().addBroker("127.0.0.1:" + containerPort, file.toString(), 4 * Site.TIMEOUT_MILLIS);
        TopicConfig topic = new TopicConfig("alerts", 1, 1);
        site.admin()
                .createTopic(
                        "127.0.0.1:" + port, TopicValidator.AUTO_CREATE_TOPIC_KEY_TOPIC, topic, Site.TIMEOUT_MILLIS);
        site.awaitRoute(topic.getTopicName());
        return topic.getTopicName();
    }
}
