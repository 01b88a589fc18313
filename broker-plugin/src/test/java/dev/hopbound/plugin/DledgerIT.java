package dev.hopbound.plugin;

import static dev.hopbound.plugin.Messages.DEEP;
import static dev.hopbound.plugin.Messages.TOO_DEEP;
import static dev.hopbound.plugin.Messages.pathOf;
import static dev.hopbound.plugin.Messages.traced;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.broker.StockBroker;
import dev.hopbound.broker.StockCluster;
import dev.hopbound.broker.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three brokers with one commit log. DLedger has a write path of its own, and changes a store's role as it runs. */
@Tag("slow")
class DledgerIT {
    private static final List<String> NODES = Arrays.asList("n0", "n1", "n2");

    @ParameterizedTest
    @ValueSource(strings = {"4.9.7", "5.5.0"})
    void everyNodeHasWhatTheLeaderFoldedAndTheNextLeaderFoldsToo(String version) throws Exception {
        try (Site site = Site.start(group(version), broker -> {})) {
            List<StockBroker> nodes = new ArrayList<>();
            NODES.forEach(name -> nodes.add(site.cluster.broker(name)));
            for (String topic : Arrays.asList("before", "after")) {
                site.cluster.createTopic(topic, 1);
            }

            StockBroker leader = assertEachKindOfWriteIsFolded(site, "before", nodes);
            leader.kill();
            nodes.remove(leader);

            assertEachKindOfWriteIsFolded(site, "after", nodes);
        }
    }

    /** Returns the leader. */
    private static StockBroker assertEachKindOfWriteIsFolded(Site site, String topic, List<StockBroker> nodes)
            throws Exception {
        StockBroker leader = awaitLeader(site, topic, nodes);
        Message delayed = traced(topic, TOO_DEEP + 1);
        delayed.setDelayTimeLevel(2);
        site.producer.send(traced(topic, TOO_DEEP));
        site.producer.send(delayed);
        site.producer.send(Arrays.asList(traced(topic, DEEP), traced(topic, DEEP + 1)));
        new CommitOnCheckBack().producerAt(site).sendMessageInTransaction(traced(topic, TOO_DEEP + 2), null);

        for (StockBroker node : nodes) {
            // A slow answer to a check-back brings a second one, and with it a second copy.
            Wait.until(
                    "five messages on " + node.name(),
                    () -> node.storedMessages(topic).stream()
                                    .map(Messages::hopsOf)
                                    .distinct()
                                    .count()
                            >= 5);
            List<MessageExt> stored = node.storedMessages(topic);
            assertThat(stored)
                    .allMatch(message -> pathOf(message).length() == 37)
                    .map(Messages::hopsOf)
                    .containsOnly(TOO_DEEP, TOO_DEEP + 1, DEEP, DEEP + 1, TOO_DEEP + 2);
            assertThat(node.storedRecords(topic).subList(0, 5))
                    .containsExactlyElementsOf(leader.storedRecords(topic).subList(0, 5));
        }
        return leader;
    }

    private static StockBroker awaitLeader(Site site, String topic, List<StockBroker> nodes) throws Exception {
        List<StockBroker> leaders = new ArrayList<>();
        Wait.until("a leader", Duration.ofMinutes(2), () -> {
            String master = site.masterOf(topic);
            nodes.stream().filter(node -> node.address().equals(master)).forEach(leaders::add);
            return !leaders.isEmpty();
        });
        return leaders.get(0);
    }

    private static StockCluster.Builder group(String version) throws IOException {
        StringJoiner peers = new StringJoiner(";");
        StockCluster.Builder group = StockCluster.builder(version);
        for (String node : NODES) {
            peers.add(node + "-127.0.0.1:" + StockCluster.freePort());
            group.broker(node, broker -> broker.setting("dLegerSelfId", node));
        }
        return group.jar(Plugin.JAR)
                .jar(Plugin.homeOf(DledgerNode.class))
                .everyBroker(broker -> broker.factory(DledgerNode.class))
                .setting("brokerName", "ledger")
                .setting("enableDLegerCommitLog", true)
                .setting("dLegerGroup", "ledger")
                .setting("dLegerPeers", peers);
    }
}
