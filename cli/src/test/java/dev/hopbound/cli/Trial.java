package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.broker.StockCluster;
import dev.hopbound.broker.Wait;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One rescue under running traffic, with the built jar, a consumer and the broker each in a process of its own. One of
 * them is killed at a seeded moment, and the command is run again until it succeeds. A ledger shows what was processed.
 */
final class Trial implements AutoCloseable {
    enum Mishap {
        NONE,
        SECOND_RUN,
        TOOL_KILLED,
        CONSUMER_KILLED,
        BROKER_KILLED
    }

    private static final int STUCK = 3;
    private static final int BEHIND_EACH = 700;
    private static final int MAX_RUNS = 8;
    private static final Duration PATIENCE = Duration.ofMinutes(4);
    private static final List<String> MOMENTS =
            Arrays.asList("Asking the consumers", "Saved", "Sent", "Read the copy", "Moved");

    private final StockCluster cluster;
    private final Path folder;
    private final Path ledger;
    private final Scene scene;
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService traffic = Executors.newSingleThreadScheduledExecutor();
    private final List<Process> processes = new CopyOnWriteArrayList<>();

    @SuppressWarnings("JdkObsolete") // Two runs may write to it at once.
    private final StringBuffer log = new StringBuffer();

    private final AtomicInteger runs = new AtomicInteger();
    private final AtomicInteger reported = new AtomicInteger();
    private Process consumer;

    Trial(StockCluster cluster, String name, Path folder) throws Exception {
        this.cluster = cluster;
        this.folder = folder;
        ledger = Files.createFile(folder.resolve("ledger"));
        scene = new Scene(cluster, name, folder);
    }

    void run(Mishap mishap, long seed) throws Exception {
        stick();
        AtomicInteger sent = new AtomicInteger();
        Future<?> sending = traffic.scheduleWithFixedDelay(
                () -> send("live-" + sent.incrementAndGet()), 0, 50, TimeUnit.MILLISECONDS);

        Random random = new Random(seed * 7_919);
        String moment = MOMENTS.get(random.nextInt(MOMENTS.size()));
        int delayMillis = random.nextInt(10);
        AtomicBoolean struck = new AtomicBoolean();
        CompletableFuture<Integer> second = mishap == Mishap.SECOND_RUN
                ? CompletableFuture.supplyAsync(
                        () -> Scene.unchecked(() -> rescue((line, tool) -> {})), task -> new Thread(task).start())
                : CompletableFuture.completedFuture(0);
        int exitCode;
        do {
            assertThat(runs.get()).as("runs, after:%n%s", log).isLessThan(MAX_RUNS);
            exitCode = rescue((line, tool) -> {
                if (line.startsWith(moment) && struck.compareAndSet(false, true)) {
                    Thread.sleep(delayMillis);
                    strike(mishap, tool);
                }
            });
            second.get();
            if (!consumer.isAlive() && (exitCode == 0 || !hasPlanOnFile())) {
                startConsumer();
            }
        } while (exitCode != 0);
        assertThat(struck)
                .as("the moment came, in:%n%s", log)
                .matches(came -> came.get() || mishap == Mishap.SECOND_RUN);

        sending.cancel(false);
        traffic.submit(() -> {}).get();
        scene.send(scene.small("last"));
        long end = cluster.broker().storedRecords(scene.topic).size();
        Wait.until(
                "the group to finish, after:\n" + log,
                PATIENCE,
                () -> scene.committed() == end
                        && cluster.broker().committedOffset(scene.group, scene.retryTopic(), 0)
                                == scene.copies().size());
        check(mishap, seed, moment);
    }

    private void stick() throws Exception {
        for (int i = 0; i < STUCK; i++) {
            scene.send(scene.large("stuck-" + i));
            acknowledged.add("stuck-" + i);
            scene.sendSmall("old-" + i + "-", BEHIND_EACH);
            for (int behind = 0; behind < BEHIND_EACH; behind++) {
                acknowledged.add("old-" + i + "-" + behind);
            }
        }
        startConsumer();
        Wait.until("the group to stick", PATIENCE, () -> processed().size() >= STUCK * BEHIND_EACH);
        scene.awaitReadingRetries(cluster.broker());
    }

    private void check(Mishap mishap, long seed, String moment) {
        Map<String, Long> times =
                processed().stream().collect(Collectors.groupingBy(key -> key, Collectors.counting()));
        List<String> lost =
                acknowledged.stream().filter(key -> !times.containsKey(key)).collect(Collectors.toList());
        long copies = scene.copies().stream()
                .filter(copy -> copy.getKeys().startsWith("stuck"))
                .count();
        System.out.print(String.format(
                "Trial %s %s seed=%d at='%s' runs=%d sent=%d lost=%d copies=%d repeats: stuck=%d old=%d live=%d reported=%d%n",
                cluster.version(),
                mishap,
                seed,
                moment,
                runs.get(),
                acknowledged.size(),
                lost.size(),
                copies,
                repeats(times, "stuck"),
                repeats(times, "old"),
                repeats(times, "live"),
                reported.get()));
        assertThat(lost).as("lost, after:%n%s", log).isEmpty();
        assertThat(copies).as("copies, after:%n%s", log).isEqualTo(STUCK);
        // A consumer that is killed, or whose broker forgets an offset, starts again from the committed one, rescue or
        // not.
        if (mishap != Mishap.CONSUMER_KILLED && mishap != Mishap.BROKER_KILLED) {
            assertThat(repeats(times, "stuck") + repeats(times, "old"))
                    .as("repeats, after:%n%s", log)
                    .isZero();
        }
        if (mishap == Mishap.NONE || mishap == Mishap.SECOND_RUN) {
            assertThat(repeats(times, "live")).as("repeats, after:%n%s", log).isLessThanOrEqualTo(reported.get());
        }
    }

    private static long repeats(Map<String, Long> times, String prefix) {
        return times.entrySet().stream()
                .filter(key -> key.getKey().startsWith(prefix))
                .mapToLong(key -> key.getValue() - 1)
                .sum();
    }

    private void strike(Mishap mishap, Process tool) throws Exception {
        log.append("-- ").append(mishap).append('\n');
        if (mishap == Mishap.TOOL_KILLED) {
            tool.destroyForcibly().waitFor();
        } else if (mishap == Mishap.CONSUMER_KILLED && consumer.isAlive()) {
            consumer.destroyForcibly().waitFor();
            startConsumer();
        } else if (mishap == Mishap.BROKER_KILLED) {
            cluster.broker().kill();
            cluster.broker().start();
        }
    }

    /** Runs the command, and does what it asks of the operator. */
    private int rescue(Observer observer) throws Exception {
        Path out = folder.resolve("report-" + runs.incrementAndGet());
        Process tool = Jar.command(
                        folder,
                        Collections.emptyList(),
                        "rescue",
                        "--namesrv",
                        cluster.nameServerAddress(),
                        "--group",
                        scene.group,
                        "--watch",
                        "1",
                        "--apply",
                        "--json")
                .redirectOutput(out.toFile())
                .start();
        processes.add(tool);
        BufferedReader steps = new BufferedReader(new InputStreamReader(tool.getErrorStream(), UTF_8));
        for (String line = steps.readLine(); line != null; line = tool.isAlive() ? steps.readLine() : null) {
            log.append(line).append('\n');
            if (line.startsWith("Stop the consumers")) {
                consumer.getOutputStream().close();
                consumer.waitFor();
            }
            observer.see(line, tool);
        }
        int exitCode = tool.waitFor();
        String report = new String(Files.readAllBytes(out), UTF_8);
        log.append(report).append("-- exit ").append(exitCode).append('\n');
        for (Matcher figure = Pattern.compile("\"mayBeSeenAgain\":(\\d+)").matcher(exitCode == 0 ? report : "");
                figure.find(); ) {
            reported.addAndGet(Integer.parseInt(figure.group(1)));
        }
        return exitCode;
    }

    private boolean hasPlanOnFile() {
        return folder.toFile().list((parent, name) -> name.endsWith(".plan")).length > 0;
    }

    private void startConsumer() throws Exception {
        consumer = LedgerConsumer.start(cluster, scene, ledger);
        processes.add(consumer);
        Wait.until("the consumer to connect", PATIENCE, () -> {
            try {
                return !scene.admin()
                        .getConsumerIdListByGroup(cluster.broker().address(), scene.group, Scene.TIMEOUT_MILLIS)
                        .isEmpty();
            } catch (Exception notYet) {
                return false;
            }
        });
    }

    private void send(String key) {
        try {
            scene.producer.send(scene.small(key), scene.queue(cluster.broker(), 0));
            acknowledged.add(key);
        } catch (Exception brokerIsDown) {
            // Nothing was promised for this one.
        }
    }

    private List<String> processed() {
        return Scene.unchecked(() -> Files.readAllLines(ledger, UTF_8));
    }

    @Override
    public void close() {
        traffic.shutdownNow();
        processes.forEach(
                process -> Scene.unchecked(() -> process.destroyForcibly().waitFor()));
        scene.close();
    }

    private interface Observer {
        void see(String line, Process tool) throws Exception;
    }
}
