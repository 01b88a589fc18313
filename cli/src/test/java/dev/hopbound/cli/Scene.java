package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.google.gson.JsonParser;
import dev.hopbound.broker.StockBroker;
import dev.hopbound.broker.StockCluster;
import dev.hopbound.broker.Wait;
import dev.hopbound.cli.judge.Library;
import dev.hopbound.rocketmq.RocketMqTracing;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.client.impl.MQClientAPIImpl;
import org.apache.rocketmq.client.impl.factory.MQClientInstance;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.ServiceState;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.common.message.MessageRequestMode;
import org.apache.rocketmq.remoting.RPCHook;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.header.PopMessageRequestHeader;
import org.apache.rocketmq.remoting.protocol.header.UpdateConsumerOffsetRequestHeader;
import org.apache.rocketmq.remoting.protocol.subscription.SubscriptionGroupConfig;

/** A topic and a group of one test's own, on a shared cluster, with stock clients that have no Hopbound in them. */
final class Scene implements AutoCloseable {
    static final int TIMEOUT_MILLIS = 20_000;

    /** Leaves room for what every broker version adds on a send, but not for what it adds on a retry. */
    private static final int STUCK_BYTES = 32_630;

    final String topic;
    /** A retry carries the group's name, so a long one widens the margin. */
    final String group;

    final DefaultMQProducer producer;
    /** What the group's listener has accepted. It fails on any message whose properties are large. */
    final List<MessageExt> processed = Collections.synchronizedList(new ArrayList<>());

    final Set<String> failedKeys = ConcurrentHashMap.newKeySet();

    /** The keys of large messages on which the listener no longer fails. */
    final Set<String> recovered = ConcurrentHashMap.newKeySet();

    private final StockCluster cluster;
    private final RPCHook signer;
    private final Path saveDir;
    private final List<DefaultMQPushConsumer> consumers = new CopyOnWriteArrayList<>();
    private final List<DefaultMQProducer> producers = new ArrayList<>();

    Scene(StockCluster cluster, String name, Path saveDir) throws Exception {
        this(cluster, name, saveDir, null);
    }

    Scene(StockCluster cluster, String name, Path saveDir, RPCHook signer) throws Exception {
        this.cluster = cluster;
        this.signer = signer;
        this.saveDir = saveDir;
        topic = name;
        group = groupOf(name);
        cluster.createTopic(topic, 2);
        producer = cluster.connect(new DefaultMQProducer("senders-" + name, signer));
        producer.setSendMsgTimeout(TIMEOUT_MILLIS);
        producer.start();
    }

    /** Has a consumer's pull come back at once, so that it soon learns of a moved offset, and saves offsets often. */
    static StockCluster.Builder quick(String version) {
        return StockCluster.builder(version)
                // Where the broker does not tell how far a group has pulled, only a pull that waits shows it.
                .setting("longPollingEnable", version.matches("4\\..*|5\\.0\\..*"))
                .setting("shortPollingTimeMills", 200)
                .setting("flushConsumerOffsetInterval", 500);
    }

    static String groupOf(String topic) {
        return topic + "-" + Samples.repeat("g", 60);
    }

    Message small(String key) {
        return new Message(topic, "remind", key, ("body of " + key).getBytes(UTF_8));
    }

    Message large(String key) {
        return filled(small(key), "rpcId");
    }

    /** Returns a message with all that a copy could lose: a body that the client compresses, a flag, and odd text. */
    Message elaborate(String key) {
        byte[] body = Samples.repeat("compressed by the client ", 1_000).getBytes(UTF_8);
        Message message = new Message(topic, "remind", key, 41, body, true);
        message.putUserProperty("城市", "上海 \"浦东\"\n");
        return message;
    }

    /** Waits for the one copy of an {@link #elaborate} message, checks that it is whole, and returns it. */
    MessageExt awaitWholeCopyOf(Message sent) throws InterruptedException {
        MessageExt copy = awaitProcessed(sent.getKeys());
        assertThat(copy)
                .extracting(
                        Message::getBody, Message::getTopic, Message::getTags, Message::getFlag, MessageExt::getMsgId)
                .containsExactly(sent.getBody(), topic, "remind", 41, sent.getProperty("UNIQ_KEY"));
        assertThat(copy.getUserProperty("城市")).isEqualTo(sent.getUserProperty("城市"));
        assertThat(copies()).singleElement().matches(stored -> stored.getBody().length < 1_000, "still compressed");
        return copy;
    }

    /** Adds the path that brings a message to the limit. */
    static Message filled(Message message, String pathKey) {
        return filled(message, pathKey, STUCK_BYTES);
    }

    static Message filled(Message message, String pathKey, int bytes) {
        int used = message.getProperties().entrySet().stream()
                .filter(property -> !property.getKey().equals("WAIT"))
                .mapToInt(property -> (property.getKey() + property.getValue()).getBytes(UTF_8).length + 2)
                .sum();
        message.putUserProperty(pathKey, Samples.path((bytes - used - pathKey.length() - 2) / 2));
        return message;
    }

    MessageQueue queue(StockBroker broker, int id) {
        return new MessageQueue(topic, broker.name(), id);
    }

    /** Sends to the first queue of the first broker. */
    void send(Message... messages) throws Exception {
        send(cluster.broker(), 0, messages);
    }

    @SuppressWarnings("deprecation")
    void send(StockBroker broker, int id, Message... messages) throws Exception {
        long last = 0;
        for (Message message : messages) {
            last = producer.send(message, queue(broker, id)).getQueueOffset();
        }
        long end = last + 1;
        Wait.until(
                "the messages to show in their queue",
                () -> unchecked(() -> producer.maxOffset(queue(broker, id)) >= end));
    }

    /** Sends this many small messages to the first queue, with keys that start with the prefix. */
    void sendSmall(String prefix, int count) throws Exception {
        for (int from = 0; from < count; from += 500) {
            producer.send(
                    IntStream.range(from, Math.min(count, from + 500))
                            .mapToObj(i -> small(prefix + i))
                            .collect(Collectors.toList()),
                    queue(cluster.broker(), 0));
        }
    }

    DefaultMQPushConsumer consumer(String name) throws Exception {
        DefaultMQPushConsumer consumer = cluster.connect(new DefaultMQPushConsumer(name, signer));
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.setConsumeThreadMin(4);
        // The default. A commit that is under way when a reset arrives undoes it.
        consumer.setPersistConsumerOffsetInterval(5_000);
        consumer.subscribe(topic, "*");
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> process(messages.get(0))
                ? ConsumeConcurrentlyStatus.CONSUME_SUCCESS
                : ConsumeConcurrentlyStatus.RECONSUME_LATER);
        consumers.add(consumer);
        return consumer;
    }

    DefaultMQProducer tracedProducer(RocketMqTracing tracing) throws Exception {
        DefaultMQProducer traced = cluster.connect(new DefaultMQProducer("traced-" + topic, signer));
        traced.setSendMsgTimeout(TIMEOUT_MILLIS);
        tracing.install(traced);
        producers.add(traced);
        traced.start();
        return traced;
    }

    /** Stores a dead letter with the properties of one that 0.2.0 parked, in the namespace "space". */
    void parkAsVersion020() throws Exception {
        Message letter = new Message(retryTopic(), "body".getBytes(UTF_8));
        JsonParser.parseString(Samples.text("parked-by-0.2.0.json"))
                .getAsJsonObject()
                .asMap()
                .forEach((key, value) -> MessageAccessor.putProperty(letter, key, value.getAsString()));
        producer.send(letter, new MessageQueue(retryTopic(), cluster.broker().name(), 0));
    }

    /** Does what {@code mqadmin updateTopicPerm -p 6} does. */
    void makeDeadLettersReadable() throws Exception {
        admin().createTopic(
                        cluster.broker().address(),
                        "TBW102",
                        new TopicConfig(deadLetterTopic(), 1, 1, 6),
                        TIMEOUT_MILLIS);
    }

    void startConsumer() throws Exception {
        consumer(group).start();
    }

    /** Sends the messages and starts a consumer, which finishes all but the one with the key "stuck". */
    Scene stickOn(Message... messages) throws Exception {
        send(messages);
        startConsumer();
        awaitStuck(
                "stuck",
                Stream.of(messages)
                        .map(Message::getKeys)
                        .collect(Collectors.toList())
                        .indexOf("stuck"));
        awaitProcessed(messages.length - 1);
        return this;
    }

    /** Starts another group on the topic, and returns the keys that it gets. */
    List<String> startOtherGroup() throws Exception {
        List<String> keys = new CopyOnWriteArrayList<>();
        DefaultMQPushConsumer other = consumer("others");
        other.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            keys.add(messages.get(0).getKeys());
            return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        });
        other.start();
        return keys;
    }

    /** Returns a push consumer that the broker tells to pop. */
    DefaultMQPushConsumer poppingConsumer() throws Exception {
        admin().setMessageRequestMode(
                        cluster.broker().address(), topic, group, MessageRequestMode.POP, 8, TIMEOUT_MILLIS);
        DefaultMQPushConsumer consumer = consumer(group);
        consumer.setClientRebalance(false);
        return consumer;
    }

    DefaultMQPushConsumer orderlyConsumer(int listSize) throws Exception {
        DefaultMQPushConsumer consumer = consumer(group);
        consumer.setConsumeMessageBatchMaxSize(listSize);
        // A list is processed whole or not at all.
        consumer.registerMessageListener((MessageListenerOrderly)
                (messages, context) -> messages.stream().noneMatch(this::fails) && processed.addAll(messages)
                        ? ConsumeOrderlyStatus.SUCCESS
                        : ConsumeOrderlyStatus.SUSPEND_CURRENT_QUEUE_A_MOMENT);
        return consumer;
    }

    /** Returns a consumer whose listener does not return from the message with this key until it is released. */
    DefaultMQPushConsumer consumerHangingOn(String key, CountDownLatch release) throws Exception {
        DefaultMQPushConsumer consumer = consumer(group);
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            if (key.equals(messages.get(0).getKeys())) {
                failedKeys.add(key);
                unchecked(() -> release.await(5, TimeUnit.MINUTES));
                processed.add(messages.get(0));
            } else if (!process(messages.get(0))) {
                return ConsumeConcurrentlyStatus.RECONSUME_LATER;
            }
            return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        });
        return consumer;
    }

    private boolean process(MessageExt message) {
        return !fails(message) && processed.add(message);
    }

    private boolean fails(MessageExt message) {
        String key = message.getKeys();
        boolean fails = key.startsWith("poison")
                || (message.getProperties().toString().length() > 30_000
                        && !key.startsWith("fine")
                        && !recovered.contains(key));
        if (fails) {
            failedKeys.add(key);
        }
        return fails;
    }

    /** Patience is for each next message, since thousands take any time on a busy machine. */
    void awaitProcessed(int count) throws InterruptedException {
        while (processed.size() < count) {
            int next = Math.min(count, processed.size() + 1);
            Wait.until("message " + next + " of " + count + " to be processed", () -> processed.size() >= next);
        }
    }

    /** Waits until the group has finished the first queue and its retries, and checks that it got this many, each once. */
    void assertEachProcessedOnce(int count) throws Exception {
        send(small("last"));
        awaitProcessed("last");
        awaitProcessed(count + 1);
        long end = processed("last").get(0).getQueueOffset() + 1;
        Wait.until(
                "the group to finish",
                () -> committed() == end
                        && cluster.broker().committedOffset(group, retryTopic(), 0) == copies().size());
        List<String> keys =
                new ArrayList<>(processed).stream().map(MessageExt::getKeys).collect(Collectors.toList());
        assertThat(keys.size() - new HashSet<>(keys).size()).as("repeats").isZero();
        assertThat(keys.size()).isEqualTo(count + 1);
    }

    /** Stops those of this scene's group. */
    void stopConsumers() {
        consumers.stream()
                .filter(consumer -> consumer.getConsumerGroup().equals(group))
                .forEach(DefaultMQPushConsumer::shutdown);
    }

    /** Waits until the listener has failed on the first queue's message at this offset, and the group stands there. */
    void awaitStuck(String key, long offset) throws InterruptedException {
        awaitStuck(cluster.broker(), 0, key, offset);
    }

    void awaitStuck(StockBroker broker, int id, String key, long offset) throws InterruptedException {
        Wait.until("the group to stick on " + key, () -> failedKeys.contains(key) && committed(broker, id) == offset);
        awaitReadingRetries(broker);
    }

    MessageExt awaitProcessed(String key) throws InterruptedException {
        Wait.until(key + " to be processed", () -> !processed(key).isEmpty());
        return processed(key).get(0);
    }

    List<MessageExt> processed(String key) {
        return new ArrayList<>(processed)
                .stream().filter(message -> key.equals(message.getKeys())).collect(Collectors.toList());
    }

    long committed() {
        return committed(cluster.broker(), 0);
    }

    long committed(StockBroker broker, int id) {
        consumers.forEach(Scene::commitNow);
        return broker.committedOffset(group, topic, id);
    }

    /** Left alone, a consumer first commits after ten seconds. */
    @SuppressWarnings("deprecation")
    static void commitNow(DefaultMQPushConsumer consumer) {
        if (consumer.getDefaultMQPushConsumerImpl().getServiceState() == ServiceState.RUNNING) {
            consumer.getDefaultMQPushConsumerImpl().persistConsumerOffset();
        }
    }

    List<MessageExt> copies() {
        return cluster.broker().storedMessages(retryTopic());
    }

    /** Makes the group a push consumer that stopped at this offset of the first queue. */
    void commit(long offset) {
        commitRetries();
        commitAsPullConsumer(offset);
    }

    /** Leaves what a push consumer does that has had no retry yet. */
    void commitRetries() {
        if (cluster.broker().committedOffset(group, retryTopic(), 0) < 0) {
            cluster.broker().createTopic(retryTopic(), 1);
            commit(
                    producer,
                    group,
                    new MessageQueue(retryTopic(), cluster.broker().name(), 0),
                    0);
        }
    }

    /** A new consumer finds its retry topic only some time after it starts. */
    void awaitReadingRetries(StockBroker broker) throws InterruptedException {
        Wait.until("the group to read its retry topic", () -> {
            consumers.forEach(Scene::commitNow);
            return broker.committedOffset(group, retryTopic(), 0) >= 0;
        });
    }

    String retryTopic() {
        return "%RETRY%" + group;
    }

    String popRetryTopic() {
        return retryTopic() + "_" + topic;
    }

    void commitAsPullConsumer(long offset) {
        commit(producer, group, queue(cluster.broker(), 0), offset);
    }

    @SuppressWarnings("deprecation")
    static void commit(DefaultMQProducer producer, String group, MessageQueue queue, long offset) {
        MQClientInstance client = producer.getDefaultMQProducerImpl().getMqClientFactory();
        // A producer that has sent nothing knows no broker yet.
        client.updateTopicRouteInfoFromNameServer(queue.getTopic());
        String address = client.findBrokerAddressInPublish(queue.getBrokerName());
        SubscriptionGroupConfig config = new SubscriptionGroupConfig();
        config.setGroupName(group);
        UpdateConsumerOffsetRequestHeader request = new UpdateConsumerOffsetRequestHeader();
        request.setConsumerGroup(group);
        request.setTopic(queue.getTopic());
        request.setQueueId(queue.getQueueId());
        request.setCommitOffset(offset);
        unchecked(() -> {
            client.getMQClientAPIImpl().createSubscriptionGroup(address, config, TIMEOUT_MILLIS);
            client.getMQClientAPIImpl().updateConsumerOffset(address, request, TIMEOUT_MILLIS);
            return null;
        });
    }

    /**
     * Pops one message from the first queue or the retries, as a proxy does for a gRPC client, and never acknowledges it.
     * A broker gives nothing for a pop that is half a second old when it gets to it, so this asks until it has one.
     */
    MessageExt popOne(int invisibleMillis) throws InterruptedException {
        List<MessageExt> popped = new ArrayList<>();
        Wait.until("a message to pop", () -> popped.addAll(pop(invisibleMillis)));
        assertThat(popped).hasSize(1);
        return popped.get(0);
    }

    private List<MessageExt> pop(int invisibleMillis) {
        PopMessageRequestHeader pop = new PopMessageRequestHeader();
        pop.setConsumerGroup(group);
        pop.setTopic(topic);
        pop.setQueueId(0);
        pop.setMaxMsgNums(8);
        pop.setInvisibleTime(invisibleMillis);
        pop.setBornTime(System.currentTimeMillis());
        RemotingCommand response = unchecked(() -> admin().getRemotingClient()
                .invokeSync(
                        cluster.broker().address(),
                        RemotingCommand.createRequestCommand(RequestCode.POP_MESSAGE, pop),
                        TIMEOUT_MILLIS));
        assertThat(response.getCode()).as(response.getRemark()).isNotEqualTo(ResponseCode.SYSTEM_ERROR);
        byte[] records = response.getBody();
        return records == null ? Collections.emptyList() : MessageDecoder.decodes(ByteBuffer.wrap(records));
    }

    @SuppressWarnings("deprecation")
    MQClientAPIImpl admin() {
        return producer.getDefaultMQProducerImpl().getMqClientFactory().getMQClientAPIImpl();
    }

    Run rescue(String... options) {
        return run("rescue", Samples.map(), line -> {}, options);
    }

    /** Rescues, and stops the consumers if the tool says so. */
    Run apply(String... options) {
        return apply(line -> {}, options);
    }

    Run apply(Consumer<String> observer, String... options) {
        Consumer<String> operator = line -> {
            obey(line);
            observer.accept(line);
        };
        return run(
                "rescue",
                Samples.map(),
                operator,
                Stream.concat(Stream.of("--apply"), Stream.of(options)).toArray(String[]::new));
    }

    /** Runs the command that a report ends with, and stops the consumers if the tool says so. */
    Run follow(Run report) {
        return new Run(new ByteArrayInputStream(new byte[0]), UTF_8, Samples.map(), this::obey, report.next());
    }

    void obey(String line) {
        if (line.startsWith("Stop the consumers")) {
            stopConsumers();
        }
    }

    /** Like {@link #startConsumer}, after stopping those that run, for an observer of the tool's steps. */
    void restartConsumer() {
        stopConsumers();
        assertDoesNotThrow(this::startConsumer);
    }

    /** Starts a consumer again if the group's were stopped. */
    @SuppressWarnings("deprecation")
    void resume() throws Exception {
        if (consumers.stream()
                .noneMatch(consumer -> consumer.getConsumerGroup().equals(group)
                        && consumer.getDefaultMQPushConsumerImpl().getServiceState() == ServiceState.RUNNING)) {
            startConsumer();
        }
    }

    /** Sends a message within a few bytes of the limit. A small one in the second queue shows what the broker adds. */
    void sendAtLimit(String key) throws Exception {
        send(cluster.broker(), 1, small(key));
        Map<String, String> stored =
                cluster.broker().storedMessages(topic).get(0).getProperties();
        int added = Library.sizeOf(stored) - Library.sizeOf(small(key).getProperties()) + "WAIT true ".length();
        send(filled(small(key), "rpcId", Library.LIMIT - added - 12));
    }

    Run replay(String... options) {
        return Run.of(replayArguments(options));
    }

    String[] replayArguments(String... options) {
        return Stream.concat(
                        Stream.of("replay", "--namesrv", cluster.nameServerAddress(), "--group", group),
                        Stream.of(options))
                .toArray(String[]::new);
    }

    String deadLetterTopic() {
        return "%DLQ%" + group;
    }

    Run scan(String... options) {
        return run("scan", Samples.map(), line -> {}, options);
    }

    /** A scan looks at a listener for ten seconds, which on a busy machine may not be enough to see it fail. */
    Run untilSizeIsBlamed(Supplier<Run> scan) throws InterruptedException {
        Pattern blamed = Pattern.compile("Group " + group + ",.*(?:\\n  .*)*too large|\"cause\":\"size\"");
        AtomicReference<Run> last = new AtomicReference<>();
        Wait.until("a scan to see the listener fail", Duration.ofMinutes(4), () -> {
            last.set(scan.get());
            return blamed.matcher(last.get().out).find();
        });
        return last.get();
    }

    /** Runs a command for this group. It watches for no time unless the options say otherwise. */
    Run run(String command, Map<String, String> environment, Consumer<String> observer, String... options) {
        List<String> args =
                new ArrayList<>(Arrays.asList(command, "--namesrv", cluster.nameServerAddress(), "--group", group));
        if (command.equals("rescue") && !Arrays.asList(options).contains("--save-dir")) {
            Collections.addAll(args, "--save-dir", saveDir.toString());
        }
        if (!Arrays.asList(options).contains("--watch")) {
            Collections.addAll(args, "--watch", "0");
        }
        Collections.addAll(args, options);
        return new Run(
                new ByteArrayInputStream(new byte[0]), UTF_8, environment, observer, args.toArray(new String[0]));
    }

    /** Like {@link Wait#until}, for an observer of the tool's steps. */
    static void await(String what, BooleanSupplier condition) {
        assertDoesNotThrow(() -> Wait.until(what, condition));
    }

    static <T> T unchecked(Callable<T> call) {
        try {
            return call.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        consumers.forEach(DefaultMQPushConsumer::shutdown);
        producers.forEach(DefaultMQProducer::shutdown);
        producer.shutdown();
    }
}
