package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.broker.StockCluster;
import dev.hopbound.broker.Wait;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.api.OpenTelemetry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the commands of "A chain loops" as they are written, with the built jar. A planner passes each job to a worker,
 * which hands one of them back for ever. The page's two requests become the calls that the starter's endpoint makes.
 */
@Tag("clusters")
class LoopRunbookIT {
    private static final String TOOL = "java -jar hopbound.jar ";
    private static final Pattern REQUEST =
            Pattern.compile("curl -X (POST|DELETE) http://127.0.0.1:8080/actuator/hopbound/parked/(\\S+)");
    private static final String CHAIN = "b81e44f0c7a2469d9a35d17e60fc2b13";
    private static final String LOOPING = "order-7";

    private final RocketMqTracing planner = RocketMqTracing.create(OpenTelemetry.noop());
    private final RocketMqTracing worker = RocketMqTracing.create(OpenTelemetry.noop());
    private final AtomicBoolean fixed = new AtomicBoolean();
    private final AtomicInteger rounds = new AtomicInteger();
    private final List<String> started = new CopyOnWriteArrayList<>();
    private final List<String> finished = new CopyOnWriteArrayList<>();

    @Test
    void fromTopToBottom(@TempDir Path folder) throws Exception {
        ScheduledExecutorService traffic = Executors.newSingleThreadScheduledExecutor();
        try (StockCluster cluster = Scene.quick("5.5.0").start();
                Scene plans = new Scene(cluster, "plans", folder);
                Scene jobs = new Scene(cluster, "jobs", folder)) {
            DefaultMQProducer planning = plans.tracedProducer(planner);
            DefaultMQProducer working = jobs.tracedProducer(worker);
            serve(plans, planner, plan -> {
                if (plan.getKeys().equals(LOOPING) && fixed.get()) {
                    finished.add(LOOPING);
                } else {
                    sendOn(plan, "jobs", planning);
                }
            });
            serve(jobs, worker, job -> {
                if (job.getKeys().equals(LOOPING)) {
                    rounds.incrementAndGet();
                    // Its work. At full speed the trail would be at the limit within seconds.
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
                    sendOn(job, "plans", working);
                } else {
                    finished.add(job.getKeys());
                }
            });
            start(planning, LOOPING, CHAIN, 2_000);
            Future<?> healthy = traffic.scheduleWithFixedDelay(
                    () -> start(planning, "healthy-" + started.size(), "request-" + started.size(), 2),
                    0,
                    20,
                    TimeUnit.MILLISECONDS);
            Wait.until("the loop to be under way", () -> rounds.get() > 10 && finished.size() > 50);

            List<Jar> runs = new ArrayList<>();
            for (String line : Files.readAllLines(Paths.get("../docs/runbook-loop.md"), UTF_8)) {
                Matcher request = REQUEST.matcher(line);
                if (line.startsWith(TOOL)) {
                    String command = line.substring(TOOL.length())
                            .replace("127.0.0.1:9876", cluster.nameServerAddress())
                            .replace("planner", plans.group);
                    runs.add(new Jar(folder, command.split(" ", -1)));
                } else if (request.matches() && request.group(1).equals("POST")) {
                    planner.parkChain(request.group(2));
                    Wait.until("the dead letter", () -> plans.replay().exitCode == 1);
                    // The fix takes longer than ten rounds.
                    Wait.until(
                            "the loop to be overdue",
                            () -> Run.of("scan", "-n", cluster.nameServerAddress(), "--watch", "0")
                                    .out
                                    .contains(", stopped"));
                    assertThat(finished).doesNotContain(LOOPING);
                } else if (request.matches()) {
                    fixed.set(true);
                    assertThat(planner.releaseChain(request.group(2))).isTrue();
                }
            }
            assertThat(healthy)
                    .as("the healthy traffic, which only a failed send ends")
                    .isNotDone();
            traffic.shutdown();
            assertThat(traffic.awaitTermination(1, TimeUnit.MINUTES)).isTrue();

            assertThat(runs)
                    .allSatisfy(run -> assertThat(run.err).doesNotContainIgnoringCase("error", "WARN", "Exception"))
                    .extracting(run -> run.exitCode + " " + run.out.split(":", 2)[0])
                    .containsExactly("1 GROWING", "1 PARKED", "0 REPLAYED", "0 OK");
            assertThat(runs.get(0).out)
                    .startsWith("GROWING: 1 chain growing, and 0 more")
                    .contains("Chain " + CHAIN + ", growing", "jobs, plans", plans.group, "keys " + LOOPING)
                    .contains("in trail, by 11 bytes a round")
                    .containsPattern("Hops +[2-9],\\d{3}");
            assertThat(runs.get(3).out).contains("Chain " + CHAIN + ", stopped").doesNotContain("Runaway");
            Wait.until("every job to finish", () -> finished.size() >= started.size());
            assertThat(finished).containsExactlyInAnyOrderElementsOf(started);
            assertThat(cluster.broker().storedMessages(plans.deadLetterTopic()))
                    .extracting(MessageExt::getKeys)
                    .containsExactly(LOOPING);
            assertThat(plans.copies()).extracting(MessageExt::getKeys).containsExactly(LOOPING);
            assertThat(jobs.copies()).isEmpty();
            assertThat(cluster.broker().storedMessages(jobs.deadLetterTopic())).isEmpty();
        } finally {
            traffic.shutdownNow();
        }
    }

    private static void serve(Scene scene, RocketMqTracing tracing, Consumer<MessageExt> work) throws Exception {
        DefaultMQPushConsumer consumer = scene.consumer(scene.group);
        consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
            work.accept(messages.get(0));
            return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
        });
        tracing.install(consumer);
        scene.commitRetries();
        consumer.start();
    }

    private void start(DefaultMQProducer producer, String key, String trace, int levels) {
        Message plan = new Message("plans", "remind", key, new byte[1]);
        plan.putUserProperty("reqId", trace);
        plan.putUserProperty("rpcId", Samples.path(levels));
        plan.putUserProperty("trail", "start");
        started.add(key);
        Scene.unchecked(() -> producer.send(plan));
    }

    private static void sendOn(MessageExt received, String topic, DefaultMQProducer producer) {
        Message next = new Message(topic, received.getTags(), received.getKeys(), received.getBody());
        next.putUserProperty("trail", received.getUserProperty("trail") + "," + topic);
        Scene.unchecked(() -> producer.send(next));
    }
}
