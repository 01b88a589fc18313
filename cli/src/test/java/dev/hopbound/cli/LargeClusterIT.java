package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.broker.StockCluster;
import io.netty.channel.ChannelHandlerContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.netty.NettyRequestProcessor;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.body.ConsumerRunningInfo;
import org.apache.rocketmq.remoting.protocol.body.ProcessQueueInfo;
import org.apache.rocketmq.remoting.protocol.heartbeat.ConsumeType;
import org.apache.rocketmq.remoting.protocol.heartbeat.ConsumerData;
import org.apache.rocketmq.remoting.protocol.heartbeat.HeartbeatData;
import org.apache.rocketmq.remoting.protocol.heartbeat.MessageModel;
import org.apache.rocketmq.remoting.protocol.heartbeat.SubscriptionData;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scans 8,000 queues in 64 MB of heap, and prints the time and the memory that it took. */
@Tag("scale")
class LargeClusterIT {
    private static final int TOPICS = 1_000;
    private static final int QUEUES = 8;
    private static final int SMALL_MESSAGES = 64;
    /** A young collection leaves the old garbage, which is not in use. */
    private static final Pattern AFTER_COLLECTION = Pattern.compile("Pause Full.*->(\\d+)M");

    @ParameterizedTest
    @ValueSource(ints = {200, 2_000})
    void findsTheOneStuckGroup(int groups, @TempDir Path folder) throws Exception {
        try (StockCluster cluster = StockCluster.builder("5.5.0")
                        .setting("mappedFileSizeConsumeQueue", 4_000)
                        .everyBroker(broker -> broker.jvmOption("-Xmx2g")
                                .file(
                                        "store/config/topics.json",
                                        table(
                                                "topicConfigTable",
                                                TOPICS + groups,
                                                i -> i < TOPICS
                                                        ? topic("t" + i, QUEUES)
                                                        : topic("%RETRY%g" + (i - TOPICS), 1)))
                                .file(
                                        "store/config/subscriptionGroup.json",
                                        table(
                                                "subscriptionGroupTable",
                                                groups,
                                                i -> String.format("'g%1$d':{'groupName':'g%1$d'}", i)))
                                .file(
                                        "store/config/consumerOffset.json",
                                        table(
                                                "offsetTable",
                                                groups,
                                                i -> String.format(
                                                        "'t%d@g%d':{0:0,1:0,2:0,3:0,4:0,5:0,6:0,7:0}", i % TOPICS, i))))
                        .start();
                Scene scene = new Scene(cluster, "alerts", folder)) {
            for (int i = 0; i < TOPICS * QUEUES; i++) {
                String topic = "t" + i / QUEUES;
                List<Message> messages = new ArrayList<>();
                // Each topic has one message of 30 KB. Every other message has a trace of its own, but for one loop.
                for (int n = 0; n < (i % QUEUES == 0 ? 1 : SMALL_MESSAGES); n++) {
                    Message message = new Message(topic, new byte[1]);
                    message.putUserProperty("note", Samples.repeat("x", i % QUEUES == 0 ? 30_000 : 100));
                    boolean loops = i == 1 && n % 8 == 0;
                    message.putUserProperty(
                            "reqId", loops ? "looping" : UUID.randomUUID().toString());
                    message.putUserProperty("rpcId", Samples.path(loops ? 100 + n : 3));
                    messages.add(message);
                }
                scene.producer.send(messages, new MessageQueue(topic, "broker-a", i % QUEUES));
            }
            scene.stickOn(scene.large("stuck"));
            connect(scene, cluster, groups);

            Path collections = folder.resolve("gc.log");
            long start = System.nanoTime();
            Jar run = new Jar(
                    folder,
                    Arrays.asList("-Xmx64m", "-XX:+UseSerialGC", "-Xlog:gc:file=" + collections),
                    "scan",
                    "--namesrv",
                    cluster.nameServerAddress());
            long seconds = Duration.ofNanos(System.nanoTime() - start).getSeconds();

            int megabytes = 0;
            for (Matcher left = AFTER_COLLECTION.matcher(new String(Files.readAllBytes(collections), UTF_8));
                    left.find(); ) {
                megabytes = Math.max(megabytes, Integer.parseInt(left.group(1)));
            }
            System.out.printf(
                    "Scan of %d groups: %d s, at most %d MB after a full collection%n", groups, seconds, megabytes);
            assertThat(run.err.replaceAll("\\[.*\\R", "")).doesNotContain("error");
            assertThat(run.out)
                    .startsWith(String.format("STUCK: 1 of %,d queues of %,d groups", groups * QUEUES + 3, groups + 1))
                    .contains("keys stuck", "Chain looping, growing");
        }
    }

    /**
     * Gives each group a consumer that has finished its queues. One client answers for them all, as thousands of real
     * ones would not fit beside the broker.
     */
    private static void connect(Scene scene, StockCluster cluster, int groups) throws Exception {
        HeartbeatData heartbeat = new HeartbeatData();
        heartbeat.setClientID("127.0.0.1@all");
        for (int i = 0; i < groups; i++) {
            ConsumerData consumer = new ConsumerData();
            consumer.setGroupName("g" + i);
            consumer.setConsumeType(ConsumeType.CONSUME_PASSIVELY);
            consumer.setMessageModel(MessageModel.CLUSTERING);
            consumer.getSubscriptionDataSet().add(new SubscriptionData("t" + i % TOPICS, "*"));
            heartbeat.getConsumerDataSet().add(consumer);
        }
        scene.admin()
                .getRemotingClient()
                .registerProcessor(
                        RequestCode.GET_CONSUMER_RUNNING_INFO,
                        new NettyRequestProcessor() {
                            @Override
                            public RemotingCommand processRequest(
                                    ChannelHandlerContext context, RemotingCommand request) {
                                int group = Integer.parseInt(request.getExtFields()
                                        .get("consumerGroup")
                                        .substring(1));
                                ConsumerRunningInfo info = new ConsumerRunningInfo();
                                info.getProperties().put(ConsumerRunningInfo.PROP_CONSUME_ORDERLY, "false");
                                for (int queue = 0; queue < QUEUES; queue++) {
                                    ProcessQueueInfo finished = new ProcessQueueInfo();
                                    finished.setCommitOffset(queue == 0 ? 1 : SMALL_MESSAGES);
                                    info.getMqTable()
                                            .put(new MessageQueue("t" + group % TOPICS, "broker-a", queue), finished);
                                }
                                RemotingCommand response = RemotingCommand.createResponseCommand(0, null);
                                response.setBody(info.encode());
                                return response;
                            }

                            @Override
                            public boolean rejectRequest() {
                                return false;
                            }
                        },
                        null);
        scene.admin().sendHeartbeat(cluster.broker().address(), heartbeat, 600_000);
    }

    private static String topic(String name, int queues) {
        return String.format(
                "'%1$s':{'topicName':'%1$s','readQueueNums':%2$d,'writeQueueNums':%2$d,'perm':6}", name, queues);
    }

    private static String table(String name, int size, IntFunction<String> entry) {
        return IntStream.range(0, size)
                .mapToObj(entry)
                .collect(Collectors.joining(",", "{'" + name + "':{", "}}"))
                .replace('\'', '"');
    }
}
