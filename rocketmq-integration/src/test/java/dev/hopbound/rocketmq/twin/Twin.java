package dev.hopbound.rocketmq.twin;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.broker.EmbeddedBroker;
import dev.hopbound.broker.Wait;
import dev.hopbound.rocketmq.ProcessScope;
import dev.hopbound.rocketmq.RocketMqTracing;
import dev.hopbound.rocketmq.broker.BrokerScenario;
import dev.hopbound.rocketmq.broker.Listening;
import dev.hopbound.rocketmq.broker.Mishaps;
import dev.hopbound.rocketmq.broker.Patience;
import dev.hopbound.rocketmq.broker.Pop;
import dev.hopbound.rocketmq.broker.Version;
import dev.hopbound.rocketmq.twin.Op.Position;
import dev.hopbound.rocketmq.twin.Op.Receipt;
import dev.hopbound.sdk.HopboundSdk;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.hook.ConsumeMessageContext;
import org.apache.rocketmq.client.hook.ConsumeMessageHook;
import org.apache.rocketmq.client.hook.FilterMessageContext;
import org.apache.rocketmq.client.hook.FilterMessageHook;
import org.apache.rocketmq.client.impl.MQClientManager;
import org.apache.rocketmq.client.impl.producer.TopicPublishInfo;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.LocalTransactionState;
import org.apache.rocketmq.client.producer.TransactionListener;
import org.apache.rocketmq.client.producer.TransactionMQProducer;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.RPCHook;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;

/** One application's clients and topics, with Hopbound or without. Many programs run on it at once. */
final class Twin implements TransactionListener {
    static final OpenTelemetry SDK = HopboundSdk.builder(
                    SdkTracerProvider.builder(), Sampler.alwaysOn(), HopboundPropagator.create())
            .build();
    static final ExecutorService THREADS = Executors.newCachedThreadPool();

    private static final EmbeddedBroker BROKER = BrokerScenario.BROKER;
    /** An orderly listener holds its queue while a program runs in it. */
    private static final int ORDERLY_QUEUES = 8;

    private static final List<Integer> SEND_REQUESTS = Arrays.asList(10, 310, 320);

    enum Kind {
        UNTRACED,
        TRACED,
        BOUND_ONLY
    }

    final String name;
    final String namespace;
    /** Null in the untraced twin. */
    final RocketMqTracing tracing;

    final boolean traces;
    /** Its consumer only tells a program what was stored. */
    final String storeTopic;

    final DefaultMQProducer producer;
    final DefaultMQProducer untracedProducer;
    final DefaultMQProducer failingProducer;
    final DefaultMQProducer batchingProducer;

    private final Map<Integer, Run> runs = new ConcurrentHashMap<>();
    private final List<Runnable> shutdowns = new ArrayList<>();
    private volatile boolean stopped;

    /** @param namespace null for none */
    Twin(Kind kind, String namespace) throws Exception {
        this.namespace = namespace;
        name = "twin" + kind.name().charAt(0) + (namespace == null ? "p" : "n");
        traces = kind == Kind.TRACED;
        tracing = kind == Kind.UNTRACED
                ? null
                : RocketMqTracing.builder(traces ? SDK : OpenTelemetry.noop())
                        .setBoundOnly(!traces)
                        .build();
        storeTopic = name + "-store";
        // In a race of two sends, the client itself can store a message outside its namespace.
        Set<String> stores = new HashSet<>(Arrays.asList(storeTopic, inNamespace(storeTopic)));
        for (String topic : stores) {
            BROKER.createTopic(topic, 1);
        }
        for (Receipt receipt : Receipt.values()) {
            BROKER.createTopic(inNamespace(topicOf(receipt)), receipt == Receipt.ORDERLY ? ORDERLY_QUEUES : 1);
        }
        for (String cluster : Arrays.asList("DefaultCluster", "east")) {
            BROKER.createTopic(inNamespace(cluster + "_REPLY_TOPIC"), 1);
        }
        producer = newProducer("sender", null, tracing, created -> {});
        untracedProducer = newProducer("untraced", null, null, created -> {});
        failingProducer = newProducer("failing", new FailingHook(), tracing, created -> {});
        batchingProducer =
                !Version.IS_5 ? null : newProducer("batching", null, tracing, created -> created.setAutoBatch(true));
        startStore(stores);
        startPulling();
        for (Object receipt : Op.choices(Receipt.class)) {
            if (receipt != Receipt.LITE_PULL) {
                startListening((Receipt) receipt);
            }
        }
    }

    Run start(Program program) {
        Run run = new Run(program, this);
        runs.put(run.id, run);
        Object unused = run.seen.whenComplete((views, failure) -> runs.remove(run.id));
        THREADS.execute(run::start);
        return run;
    }

    /** A client can take seconds to stop, in which it does nothing. */
    void stop() {
        stopped = true;
        shutdowns.forEach(THREADS::execute);
    }

    String topicOf(Receipt receipt) {
        return name + "-" + receipt;
    }

    MessageQueue queueOf(String topic, int run) {
        return new MessageQueue(topic, "embedded", topic.equals(topicOf(Receipt.ORDERLY)) ? run % ORDERLY_QUEUES : 0);
    }

    String anonymous(String text) {
        return text.replace(name, "twin");
    }

    ProcessScope process(MessageExt message) {
        return tracing == null ? null : tracing.process(name, message);
    }

    @Override
    public LocalTransactionState executeLocalTransaction(Message message, Object answer) {
        runOf(message).look("in the local transaction", message);
        return (LocalTransactionState) answer;
    }

    @Override
    public LocalTransactionState checkLocalTransaction(MessageExt message) {
        Run run = runOf(message);
        return run != null && run.commitsOnCheckBack(message)
                ? LocalTransactionState.COMMIT_MESSAGE
                : LocalTransactionState.UNKNOW;
    }

    private String inNamespace(String resource) {
        return namespace == null ? resource : namespace + "%" + resource;
    }

    /** Clients of one instance share connections, but also the first one's namespace and RPCHook. */
    @SuppressWarnings("deprecation") // RocketMQ 4 has no other namespace.
    private <T extends ClientConfig> T connect(T client, String instance, String namespace) {
        BROKER.connect(client).setInstanceName("twin-" + instance + "-" + namespace);
        client.setNamespace(namespace);
        return client;
    }

    @SuppressWarnings("deprecation") // The client has no other way to its routes.
    private DefaultMQProducer newProducer(
            String role, RPCHook rpcHook, RocketMqTracing hooks, Consumer<DefaultMQProducer> setup) throws Exception {
        TransactionMQProducer created = new TransactionMQProducer(name + "-" + role, rpcHook);
        connect(created, rpcHook == null ? "shared" : role, namespace);
        created.setTransactionListener(this);
        created.setSendMsgTimeout(60_000);
        created.setRetryTimesWhenSendAsyncFailed(0);
        created.setCreateTopicKey("no-automatic-topics");
        created.setAsyncSenderExecutor(new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>()) {
            @Override
            public void execute(Runnable task) {
                Send.CURRENT.get().enqueue(task);
            }
        });
        setup.accept(created);
        addHook(created, Position.BEFORE_OURS);
        if (hooks != null) {
            hooks.install(created);
        }
        addHook(created, Position.AFTER_OURS);
        created.start();
        Patience.giveTo(created);
        shutdowns.add(created::shutdown);

        // A send gives up on a route after seconds, and on a busy machine only one twin's might.
        Map<String, TopicPublishInfo> routes =
                created.getDefaultMQProducerImpl().getTopicPublishInfoTable();
        List<String> topics = Stream.concat(Stream.of(Receipt.values()).map(this::topicOf), Stream.of(storeTopic))
                .flatMap(topic -> Stream.of(inNamespace(topic), storeTopic))
                .collect(toList());
        for (String topic : topics) {
            routes.putIfAbsent(topic, new TopicPublishInfo());
            Wait.until("a route to " + topic, () -> {
                // The getter of the client's instance has another name in each version.
                Throwable unused = catchThrowable(() -> MQClientManager.getInstance()
                        .getOrCreateMQClientInstance(created)
                        .updateTopicRouteInfoFromNameServer(topic));
                return routes.get(topic).ok();
            });
        }
        return created;
    }

    /** The second after-hook of an async send runs at a time of its own, and finds no current send. */
    private static void addHook(DefaultMQProducer producer, Position position) {
        Mishaps.register(
                producer,
                context ->
                        Optional.ofNullable(Send.CURRENT.get()).ifPresent(send -> send.beforeHook(position, context)),
                context ->
                        Optional.ofNullable(Send.CURRENT.get()).ifPresent(send -> send.afterHook(position, context)));
    }

    private void startStore(Set<String> topics) throws Exception {
        DefaultMQPushConsumer consumer = connect(new DefaultMQPushConsumer(name + "-store"), "shared", null);
        // With one thread, the members of a batch keep their order.
        start(consumer, topics, 1, Listening.CONCURRENT, messages -> {
            Run run = runOf(messages.get(0));
            if (run != null) {
                run.store(messages.get(0));
            }
            return true;
        });
    }

    private void startListening(Receipt receipt) throws Exception {
        DefaultMQPushConsumer consumer = new DefaultMQPushConsumer(inNamespace(topicOf(receipt)));
        connect(consumer, "shared", namespace).setMaxReconsumeTimes(receipt == Receipt.POP ? 16 : 1);
        Set<String> topics = new HashSet<>(Collections.singleton(topicOf(receipt)));
        if (receipt == Receipt.POP) {
            Pop.enable(consumer, inNamespace(topicOf(receipt)), untracedProducer);
        } else if (receipt == Receipt.CONCURRENT) {
            for (Receipt dying : Arrays.asList(Receipt.CONCURRENT, Receipt.ORDERLY)) {
                BROKER.createTopic("%RETRY%" + inNamespace(topicOf(dying)), 1);
                BROKER.createTopic("%DLQ%" + inNamespace(topicOf(dying)), 1);
                topics.add("%DLQ%" + topicOf(dying));
            }
        }
        addHook(consumer, Position.BEFORE_OURS);
        if (tracing != null) {
            tracing.install(consumer);
        }
        addHook(consumer, Position.AFTER_OURS);
        addLastHook(consumer);
        start(consumer, topics, 16, Listening.valueOf(receipt.name()), messages -> {
            Run run = runOf(messages.get(0));
            return run == null || run.listen();
        });
    }

    private void addHook(DefaultMQPushConsumer consumer, Position position) {
        addHook(consumer, (run, message) -> run.beforeHook(position, message), run -> run.afterHook(position));
    }

    /** Hopbound adds a hook of its own in the first pull. What is left on a thread counts only after that. */
    @SuppressWarnings("deprecation") // There is no other way to the hooks.
    private void addLastHook(DefaultMQPushConsumer consumer) {
        consumer.getDefaultMQPushConsumerImpl().registerFilterMessageHook(new FilterMessageHook() {
            private boolean added;

            @Override
            public String hookName() {
                return "Twin";
            }

            @Override
            public synchronized void filterMessage(FilterMessageContext context) {
                if (!added) {
                    added = true;
                    addHook(consumer, (run, message) -> {}, Run::leaveThread);
                }
            }
        });
    }

    @SuppressWarnings("deprecation") // There is no other way to the hooks.
    private void addHook(DefaultMQPushConsumer consumer, BiConsumer<Run, MessageExt> before, Consumer<Run> after) {
        consumer.getDefaultMQPushConsumerImpl().registerConsumeMessageHook(new ConsumeMessageHook() {
            @Override
            public String hookName() {
                return "Twin";
            }

            @Override
            public void consumeMessageBefore(ConsumeMessageContext context) {
                MessageExt message = context.getMsgList().get(0);
                withRunOf(message, run -> before.accept(run, message));
            }

            @Override
            public void consumeMessageAfter(ConsumeMessageContext context) {
                withRunOf(context.getMsgList().get(0), after);
            }
        });
    }

    private void start(
            DefaultMQPushConsumer consumer, Set<String> topics, int threads, Listening how, Listening.Listener listener)
            throws Exception {
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.setConsumeThreadMin(threads);
        consumer.setConsumeThreadMax(threads);
        for (String topic : topics) {
            consumer.subscribe(topic, "*");
        }
        how.register(consumer, listener);
        consumer.start();
        Patience.giveTo(consumer);
        shutdowns.add(consumer::shutdown);
    }

    /** With no hooks to register, the program's run around and inside {@code process()}. */
    private void startPulling() throws Exception {
        String topic = topicOf(Receipt.LITE_PULL);
        DefaultLitePullConsumer consumer = connect(new DefaultLitePullConsumer(topic), "pulling", namespace);
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
        consumer.subscribe(topic, "*");
        consumer.start();
        Patience.giveTo(consumer);
        THREADS.execute(() -> {
            while (!stopped) {
                for (MessageExt message : consumer.poll(200)) {
                    THREADS.execute(() -> withRunOf(message, run -> {
                        run.beforeHook(Position.BEFORE_OURS, message);
                        try (ProcessScope scope = process(message)) {
                            run.beforeHook(Position.AFTER_OURS, message);
                            run.listen();
                            run.afterHook(Position.AFTER_OURS);
                        }
                        run.afterHook(Position.BEFORE_OURS);
                        run.leaveThread();
                    }));
                }
            }
            consumer.shutdown();
        });
    }

    /** Returns null once the run has ended. */
    private Run runOf(Message message) {
        if (message.getFlag() == 0) {
            // The broker loses the flag when it checks back.
            message.setFlag(Integer.parseInt(message.getProperty("transaction").split("/", -1)[0]));
        }
        return runs.get(message.getFlag());
    }

    /** The client would swallow what a hook throws. */
    private void withRunOf(Message message, Consumer<Run> action) {
        Run run = runOf(message);
        try {
            if (run != null) {
                action.accept(run);
            }
        } catch (RuntimeException e) {
            run.seen.completeExceptionally(e);
        }
    }

    private static final class FailingHook implements RPCHook {
        @Override
        public void doBeforeRequest(String address, RemotingCommand request) {
            if (SEND_REQUESTS.contains(request.getCode())) {
                throw new IllegalStateException("No credentials");
            }
        }

        @Override
        public void doAfterResponse(String address, RemotingCommand request, RemotingCommand response) {}
    }
}
