package dev.hopbound.benchmarks;

import java.io.File;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.NoBenchmarksException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs the benchmarks whose names match the first argument, with the JMH options after it, and prints the table. */
public final class Benchmarks {
    private static final String HOOKS = HookBenchmark.class.getSimpleName();
    private static final TimeValue ITERATION = TimeValue.milliseconds(500);

    private Benchmarks() {}

    public static void main(String[] args) throws Exception {
        CommandLineOptions options = new CommandLineOptions(args);
        // The machine's speed drifts for minutes on end. Forks in a row would hide that from a benchmark's error.
        Map<String, RunResult> results = new HashMap<>();
        for (int pass = 0; pass < options.getForkCount().orElse(1); pass++) {
            for (RunResult fork : runOneForkOfEach(options)) {
                results.merge(fork.getParams().id(), fork, Benchmarks::join);
            }
        }

        System.out.println("\n" + new Report(results.values()));
        if (Pattern.compile(args[0])
                .matcher(BrokerThroughput.class.getSimpleName())
                .find()) {
            System.out.println(BrokerThroughput.measure());
        }
        // RocketMQ leaves threads behind.
        System.exit(0);
    }

    private static List<RunResult> runOneForkOfEach(CommandLineOptions options) throws RunnerException {
        List<RunResult> results = new ArrayList<>(run(options, HOOKS));

        // JMH forks with this property as the class path. Both sets of hooks get the SDK that OpenTelemetry's need.
        String classPath = System.getProperty("java.class.path");
        System.setProperty("java.class.path", new File("hooks-lib", "*") + File.pathSeparator + classPath);
        results.addAll(run(options, "^(?!.*" + HOOKS + ")"));
        System.setProperty("java.class.path", classPath);
        return results;
    }

    private static RunResult join(RunResult earlier, RunResult later) {
        List<BenchmarkResult> forks = new ArrayList<>(earlier.getBenchmarkResults());
        forks.addAll(later.getBenchmarkResults());
        return new RunResult(earlier.getParams(), forks);
    }

    private static Collection<RunResult> run(CommandLineOptions options, String excluded) throws RunnerException {
        try {
            return new Runner(new OptionsBuilder()
                            .parent(options)
                            .exclude(excluded)
                            .forks(1)
                            .mode(org.openjdk.jmh.annotations.Mode.AverageTime)
                            .timeUnit(TimeUnit.NANOSECONDS)
                            .warmupIterations(options.getWarmupIterations().orElse(10))
                            .warmupTime(options.getWarmupTime().orElse(ITERATION))
                            .measurementIterations(
                                    options.getMeasurementIterations().orElse(8))
                            .measurementTime(options.getMeasurementTime().orElse(ITERATION))
                            .jvmArgsAppend("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch", "-Duser.home=.")
                            .addProfiler(GCProfiler.class)
                            .shouldFailOnError(true)
                            .build())
                    .run();
        } catch (NoBenchmarksException e) {
            return List.of();
        }
    }
}
