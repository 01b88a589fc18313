package dev.hopbound.plugin;

import static dev.hopbound.plugin.Messages.DEEP;
import static dev.hopbound.plugin.Messages.TOO_DEEP;
import static dev.hopbound.plugin.Messages.assertFolded;
import static dev.hopbound.plugin.Messages.path;
import static dev.hopbound.plugin.Messages.pathOf;
import static dev.hopbound.plugin.Messages.traced;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.broker.Wait;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageClientIDSetter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Installing, setting and removing the plug-in, as the manual tells it. */
@Tag("slow")
class OperatorIT {
    @ParameterizedTest
    @MethodSource(Plugin.VERSIONS)
    void aRestartWithTheJarFreesARunningConsumerAndOneWithoutItLeavesNoTrace(String version) throws Exception {
        try (Site site = Site.withAcl(version, broker -> {})) {
            int levels = site.deepestAccepted();
            String topic = site.topic("alerts");
            String next = site.topic("resent");
            site.producer.send(traced(topic, levels));
            LegacyConsumer consumer = new LegacyConsumer(site, topic).resendingTo(next);
            consumer.awaitDeliveries(1);
            assertThat(site.broker.storedMessages(next)).isEmpty();

            site.broker.stop();
            site.broker.startWithJars(Plugin.JAR);
            consumer.awaitOffsetPastTheFirstMessage();
            assertFolded(site.first(next), levels + 1);

            site.broker.stop();
            site.broker.startWithJars();
            assertFolded(site.first(next), levels + 1);
            assertThat(site.accepts(traced(topic, TOO_DEEP))).isFalse();
        }
    }

    @ParameterizedTest
    @MethodSource(Plugin.VERSIONS)
    void besideAnotherListenerItLoadsByEitherWayAndLeavesThatListenerItsWork(String version, @TempDir Path vendor)
            throws Exception {
        layOutVendor(vendor);
        try (Site hidden = Site.withAcl(version, broker -> broker.jar(vendor).jar(Plugin.JAR))) {
            assertThat(hidden.accepts(traced(hidden.topic("hidden"), TOO_DEEP))).isFalse();

            hidden.broker.kill();
            hidden.broker.startWithJars(Plugin.JAR, vendor);
            assertBothWork(hidden, "its service file");
        }
        try (Site agent = Site.withAcl(
                version, broker -> broker.jar(vendor).jar(Plugin.JAR).jvmOption("-javaagent:" + Plugin.JAR))) {
            assertBothWork(agent, "-javaagent");
        }
    }

    @Test
    void theSettingsAreReadAgainAndABadFileKeepsTheLastGoodOnes() throws Exception {
        try (Site site =
                Site.withAcl("5.5.0", broker -> broker.jar(Plugin.JAR).file("conf/hopbound.properties", "mode=off"))) {
            String topic = site.topic("orders");
            assertThat(site.accepts(traced(topic, TOO_DEEP))).isFalse();

            site.writeSettings("mode=off\ntopic.modes=orders=enforce\npath.keys=callPath");
            site.awaitLog("Hopbound uses", "callPath");
            site.writeSettings("mode=of");
            site.awaitLog("WARN", "mode takes off, observe or enforce, not 'of'", "keeps", "callPath");

            site.producer.send(Messages.with(topic, "callPath", path(TOO_DEEP)));
            assertThat(site.first(topic).getProperty("callPath")).hasSize(37).endsWith("00020000");
            assertThat(site.accepts(traced(site.topic("others"), TOO_DEEP))).isFalse();
        }
    }

    /** It waits out a minute, so it runs beside the other cases. */
    @Scenario
    void aBurstOfFoldsIsCountedInTheLog() throws Exception {
        try (Site site = Site.open("5.5.0", broker -> broker.jar(Plugin.JAR))) {
            String topic = site.topic("orders");
            List<Message> batch =
                    Stream.generate(() -> traced(topic, DEEP)).limit(200).collect(Collectors.toList());
            site.producer.send(batch);

            Wait.until(
                    "a second record",
                    Duration.ofMinutes(3),
                    () -> site.logged("Hopbound folded").size() > 1);
            assertThat(site.logged("Hopbound folded"))
                    .map(line -> line.replaceAll(".* msgId=", ""))
                    .containsExactly(
                            MessageClientIDSetter.getUniqID(batch.get(0)) + " count=1",
                            MessageClientIDSetter.getUniqID(batch.get(199)) + " count=199");
        }
    }

    @Test
    void onABrokerThatItDoesNotKnowItSaysWhyAndStaysOut() throws Exception {
        try (Site site = Site.open("4.6.1", broker -> broker.jar(Plugin.JAR))) {
            assertThat(site.logged("WARN", "stays out", "this is 4.6.1")).hasSize(1);
            String topic = site.topic("orders");
            new CommitOnCheckBack().producerAt(site).sendMessageInTransaction(traced(topic, DEEP), null);
            assertThat(pathOf(site.first(topic))).isEqualTo(path(DEEP));
        }
    }

    private static void assertBothWork(Site site, String way) throws Exception {
        assertThat(site.logged("is active", "loaded by " + way)).hasSize(1);
        String topic = site.topic("orders");
        CommitOnCheckBack listener = new CommitOnCheckBack();
        listener.producerAt(site).sendMessageInTransaction(traced(topic, TOO_DEEP), null);
        assertFolded(site.first(topic), TOO_DEEP);
        assertThat(listener.checked.get(0).getProperty(VendorListener.MARK)).isEqualTo("yes");
    }

    private static void layOutVendor(Path folder) throws IOException {
        String name = VendorListener.class.getName();
        Path classFile = folder.resolve(name.replace('.', '/') + ".class");
        Files.createDirectories(classFile.getParent());
        try (InputStream bytes = VendorListener.class.getResourceAsStream("VendorListener.class")) {
            Files.copy(bytes, classFile);
        }
        Path serviceFile = folder.resolve(HopboundAgent.SERVICE_FILE);
        Files.createDirectories(serviceFile.getParent());
        Files.write(serviceFile, name.getBytes(UTF_8));
    }
}
