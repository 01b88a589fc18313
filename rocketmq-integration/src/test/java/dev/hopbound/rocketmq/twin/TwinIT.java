package dev.hopbound.rocketmq.twin;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.rocketmq.broker.RoundTrip;
import dev.hopbound.rocketmq.twin.Op.Content;
import dev.hopbound.rocketmq.twin.Op.Copying;
import dev.hopbound.rocketmq.twin.Op.Course;
import dev.hopbound.rocketmq.twin.Op.Failure;
import dev.hopbound.rocketmq.twin.Op.Position;
import dev.hopbound.rocketmq.twin.Op.Prepare;
import dev.hopbound.rocketmq.twin.Op.Receipt;
import dev.hopbound.rocketmq.twin.Op.Sender;
import dev.hopbound.rocketmq.twin.Op.Source;
import dev.hopbound.rocketmq.twin.Op.Var;
import dev.hopbound.rocketmq.twin.Op.Verb;
import dev.hopbound.rocketmq.twin.Twin.Kind;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Promise 4, with the same program without Hopbound as the oracle. docs/testing.md describes it. */
@Execution(ExecutionMode.CONCURRENT)
class TwinIT {
    private static final long FIRST_SEED = Long.getLong("twin.seed", 1);
    private static final int DEFAULT_PROGRAMS = 150;
    private static final int PROGRAMS = Integer.getInteger("twin.programs", DEFAULT_PROGRAMS);
    /** Which kinds of difference to shrink a program for. All are listed. */
    private static final Pattern SHRINK = Pattern.compile(System.getProperty("twin.shrink", ""));

    private static final int MAX_SHRUNK = 6;
    private static final int AT_ONCE = 50;
    /** Each try would take minutes, so it is not shrunk. */
    private static final String NO_END = "no end";

    private static final Map<Kind, Twin> PLAIN = new EnumMap<>(Kind.class);
    private static final Map<Kind, Twin> IN_A_NAMESPACE = new EnumMap<>(Kind.class);

    private final Set<Object> reached = ConcurrentHashMap.newKeySet();
    private final Semaphore playing = new Semaphore(AT_ONCE);

    @BeforeAll
    static void startTheTwins() throws Exception {
        for (Kind kind : Kind.values()) {
            PLAIN.put(kind, new Twin(kind, null));
            IN_A_NAMESPACE.put(kind, new Twin(kind, "tenant"));
        }
        // Dozens of threads that all load the serializers at once take many times as long as one.
        MessageExt delivery = new MessageExt();
        delivery.setBornHost(new InetSocketAddress(InetAddress.getLoopbackAddress(), 1));
        delivery.putUserProperty("customer", "Zoë");
        RoundTrip.KRYO.of(delivery);
        RoundTrip.JACKSON.of(delivery);
    }

    @AfterAll
    static void stopTheTwins() {
        PLAIN.values().forEach(Twin::stop);
        IN_A_NAMESPACE.values().forEach(Twin::stop);
    }

    @Test
    void anApplicationSeesTheSameWithHopboundAsWithout() {
        List<Program> programs = LongStream.range(FIRST_SEED, FIRST_SEED + PROGRAMS)
                .mapToObj(Program::generate)
                .collect(toList());

        List<Map<String, String>> differences = inParallel(programs, this::differences);

        Map<String, Integer> firstOfEachKind = new LinkedHashMap<>();
        StringBuilder report = new StringBuilder("The twins differ.\n");
        for (int i = 0; i < PROGRAMS; i++) {
            for (Map.Entry<String, String> found : differences.get(i).entrySet()) {
                if (firstOfEachKind.putIfAbsent(found.getKey(), i) == null) {
                    long count = differences.stream()
                            .filter(each -> each.containsKey(found.getKey()))
                            .count();
                    report.append(String.format(
                            "%s, in %d of %d. First with seed %d, %s%n",
                            found.getKey(), count, PROGRAMS, FIRST_SEED + i, found.getValue()));
                }
            }
        }
        List<String> kinds = firstOfEachKind.keySet().stream()
                .filter(kind -> !kind.equals(NO_END) && SHRINK.matcher(kind).find())
                .limit(MAX_SHRUNK)
                .collect(toList());
        inParallel(kinds, kind -> {
                    int i = firstOfEachKind.get(kind);
                    Program shrunk =
                            shrink(programs.get(i), each -> differences(each).containsKey(kind));
                    String difference = differences(shrunk).getOrDefault(kind, "It did not happen again.");
                    return String.format("%nSeed %d, %s%n%s   => %s%n", FIRST_SEED + i, kind, shrunk, difference);
                })
                .forEach(report::append);
        assertThat(firstOfEachKind).withFailMessage(report::toString).isEmpty();
        if (PROGRAMS >= DEFAULT_PROGRAMS) {
            // Twins that both fail early would be equal too.
            for (Class<?> type : Arrays.asList(Way.class, Course.class, Receipt.class, Failure.class, Hook.class)) {
                assertThat(reached).containsAll(Op.choices(type));
            }
            assertThat(reached).contains(RoundTrip.KRYO, RoundTrip.JACKSON);
        }
    }

    @Test
    void aHarmfulHookIsNoticedAndItsProgramShrinksToOneSend() {
        Function<Program, Map<String, String>> harm = program -> {
            List<Op> harmed = new ArrayList<>(program.ops);
            List<Op> unharmed = new ArrayList<>(program.ops);
            harmed.add(0, new Op(Verb.SEND_HOOK, Position.AFTER_OURS, Hook.REMOVES_WHILE_ITERATING));
            unharmed.add(0, new Op(Verb.SEND_HOOK, Position.AFTER_OURS, Hook.READS));
            return View.differences(
                    await(PLAIN.get(Kind.UNTRACED).start(new Program(unharmed))),
                    await(PLAIN.get(Kind.TRACED).start(new Program(harmed))));
        };
        Program program = new Program(Arrays.asList(
                new Op(Verb.OPEN, Content.BAGGAGE),
                new Op(Verb.LEGACY, Var.B),
                new Op(Verb.SEND, Var.B, Way.ASYNC, Sender.THE_PRODUCER, Prepare.PREPARED, Course.PAUSED_IN_THE_POOL)));

        Program shrunk = shrink(program, each -> harm.apply(each).containsKey("stored: a property"));

        assertThat(shrunk.toString().trim()).isEqualTo("1  send A SYNC by THE_PRODUCER, UNPREPARED, UNDISTURBED");
        assertThat(harm.apply(shrunk)).containsValue("line 2, stored: KEYS is null, and untraced key-0");
    }

    /** Left in the map, the excess would have the oneway send refused unheard, and the mark would make it a half message. */
    @ParameterizedTest
    @CsvSource({"SYNC, TOO_LARGE", "TRANSACTION, UNDISTURBED"})
    void aProgramEndsThoughAHookReplacesAMapThatTwoMessagesShare(Way way, Course course) {
        Program program = new Program(Arrays.asList(
                new Op(Verb.SEND_HOOK, Position.AFTER_OURS, Hook.COPIES_AND_REPLACES_THE_MAP),
                new Op(Verb.COPY, Var.B, Copying.THE_VERY_MAP, Source.THE_OTHER_VARIABLE, Shape.PLAIN),
                new Op(Verb.SEND, Var.B, way, Sender.THE_PRODUCER, Prepare.UNPREPARED, course),
                new Op(Verb.SEND, Var.A, Way.ONEWAY, Sender.THE_PRODUCER, Prepare.UNPREPARED, Course.UNDISTURBED)));

        assertThat(differences(program)).isEmpty();
    }

    /** Returns the differences by their kind. One that the traced twin has is not repeated for the bound-only one. */
    private Map<String, String> differences(Program program) {
        playing.acquireUninterruptibly();
        try {
            Map<Kind, Run> runs = new EnumMap<>(Kind.class);
            (program.has(Verb.NAMESPACE) ? IN_A_NAMESPACE : PLAIN)
                    .forEach((kind, twin) -> runs.put(kind, twin.start(program)));
            List<View> untraced = await(runs.get(Kind.UNTRACED));
            reached.addAll(runs.get(Kind.UNTRACED).reached);
            Map<String, String> found = View.differences(untraced, await(runs.get(Kind.TRACED)));
            View.differences(untraced, await(runs.get(Kind.BOUND_ONLY)))
                    .forEach((kind, difference) -> found.putIfAbsent(kind, "bound-only, " + difference));
            return found;
        } catch (IllegalStateException e) {
            return Collections.singletonMap(NO_END, e.getMessage());
        } finally {
            playing.release();
        }
    }

    private static List<View> await(Run run) {
        try {
            return run.awaitEnd();
        } catch (Exception e) {
            throw new IllegalStateException(e + " in " + run, e);
        }
    }

    /** Takes the first simpler program that still fails, until there is none. It tries a few at once. */
    private static Program shrink(Program program, Predicate<Program> fails) {
        List<Program> simpler = program.simpler();
        for (int from = 0; from < simpler.size(); from += 8) {
            List<Program> some = simpler.subList(from, Math.min(from + 8, simpler.size()));
            int first = inParallel(some, fails::test).indexOf(true);
            if (first >= 0) {
                return shrink(some.get(first), fails);
            }
        }
        return program;
    }

    private static <T, R> List<R> inParallel(List<T> inputs, Function<T, R> function) {
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
        try {
            List<CompletableFuture<R>> results = inputs.stream()
                    .map(input -> CompletableFuture.supplyAsync(() -> function.apply(input), threads))
                    .collect(toList());
            return results.stream().map(CompletableFuture::join).collect(toList());
        } finally {
            threads.shutdownNow();
        }
    }
}
