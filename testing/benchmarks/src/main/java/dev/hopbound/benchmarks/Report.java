package dev.hopbound.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;

/** The results as a Markdown table of ratios. A row whose benchmarks did not run is left out. */
final class Report {
    private final Map<String, Cost> costs = new HashMap<>();
    private final StringBuilder table = new StringBuilder("""
            | Work | Against | ns | Its ns | Time ratio | Bytes | Its bytes | Bytes ratio |
            |---|---|--:|--:|--:|--:|--:|--:|
            """);

    Report(Collection<RunResult> results) {
        results.forEach(result -> costs.put(nameOf(result.getParams()), Cost.of(result)));
        row("extract + inject, W3C", "w3cHopbound", "`tracecontext`", "w3cStock");
        row("the floor under that", "w3cFloor", "`tracecontext`", "w3cStock");
        row("extract + inject, W3C", "w3cHopbound", "Brave B3 single", "braveB3");
        row("extract + inject, W3C", "w3cHopbound", "SOFATracer, 5 levels", "sofaFiveLevels");
        row("extract + inject, incident", "incidentHopbound", "`tracecontext,baggage,jaeger`", "incidentStock");
        row("the floor under that", "incidentFloor", "`tracecontext,baggage,jaeger`", "incidentStock");
        for (boolean sampled : new boolean[] {true, false}) {
            String kind = sampled ? "sampled" : "unsampled";
            for (String hook : List.of("send", "consume")) {
                row(
                        hook + " hook, " + kind,
                        net(hook, "hopbound", sampled),
                        "OpenTelemetry's hook",
                        net(hook, "opentelemetry", sampled));
            }
            row(
                    "the floor under a send hook, " + kind,
                    net("send", "floor", sampled),
                    "OpenTelemetry's hook",
                    net("send", "opentelemetry", sampled));
            for (String hooks : List.of("hopbound", "opentelemetry", "none")) {
                String variant = " " + hooks + " " + sampled;
                row(
                        "a whole send on two threads," + variant,
                        "sendTwoThreads" + variant,
                        "one thread",
                        "send" + variant);
            }
        }
        row("extract + inject, two threads", "incidentTwoThreads", "one thread", "incidentHopbound");
        row("compacting 33 KB", "compact 33000", "a bare pass", "barePass 33000");
        row("compacting 330 KB", "compact 330000", "a bare pass", "barePass 330000");
        row("compacting 3.3 MB", "compact 3300000", "a bare pass", "barePass 3300000");
        row("compacting 33 KB", "compact 33000", "SOFATracer passing it on", "sofa33Kb");
        row("hop 1,000,000", "millionthHop", "hop 2", "w3cHopbound");
    }

    @Override
    public String toString() {
        return table.toString();
    }

    /** Adds a hook's cost less that of making the message and the hook's context, and returns its name. */
    private String net(String method, String hooks, boolean sampled) {
        String name = method + " " + hooks + " " + sampled;
        Cost gross = costs.get(name);
        Cost setUp = costs.get(method + " none " + sampled);
        if (gross != null && setUp != null) {
            costs.put(
                    "net " + name,
                    new Cost(
                            gross.nanos - setUp.nanos,
                            Math.hypot(gross.error, setUp.error),
                            gross.bytes - setUp.bytes));
        }
        return "net " + name;
    }

    private void row(String work, String ourName, String against, String theirName) {
        Cost ours = costs.get(ourName);
        Cost theirs = costs.get(theirName);
        if (ours == null || theirs == null) {
            return;
        }
        double ratio = ours.nanos / theirs.nanos;
        table.append(String.format(
                Locale.ROOT,
                "| %s | %s | %,.0f ± %,.0f | %,.0f ± %,.0f | %.2f ± %.2f | %,.0f | %,.0f | %s |%n",
                work,
                against,
                ours.nanos,
                ours.error,
                theirs.nanos,
                theirs.error,
                ratio,
                ratio * Math.hypot(ours.error / ours.nanos, theirs.error / theirs.nanos),
                ours.bytes,
                theirs.bytes,
                theirs.bytes < 100 ? "" : String.format(Locale.ROOT, "%.2f", ours.bytes / theirs.bytes)));
    }

    private static String nameOf(BenchmarkParams params) {
        StringJoiner name = new StringJoiner(" ");
        name.add(params.getBenchmark().substring(params.getBenchmark().lastIndexOf('.') + 1));
        params.getParamsKeys().forEach(key -> name.add(params.getParam(key)));
        return name.toString();
    }

    private record Cost(double nanos, double error, double bytes) {
        static Cost of(RunResult result) {
            return new Cost(
                    result.getPrimaryResult().getScore(),
                    result.getPrimaryResult().getScoreError(),
                    requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                            .getScore());
        }
    }
}
