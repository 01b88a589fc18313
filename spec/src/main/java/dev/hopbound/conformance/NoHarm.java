package dev.hopbound.conformance;

import dev.hopbound.Dialect;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.sdk.trace.ReadableSpan;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The checks of promise 4. */
final class NoHarm {
    private static final String LOAD_TEST_MARK = "p-pradar-cluster-test";
    private static final Pattern ANCHOR = Pattern.compile(".*\\.0(?:\\.\\d{7}){3}\\.[123](\\d{8})");

    private NoHarm() {}

    static void leavesNothingBehind(Hop hop) {
        hop.expect("the number of listener calls", hop.listenerCalls.size(), 1);
        hop.check(hop.contextRestored, "the thread's context was not restored");
        hop.check(hop.spans.stream().allMatch(ReadableSpan::hasEnded), "a span was left open");
    }

    /**
     * Compares with the same program untraced, in which a copy has each property as it was, and a new message has none.
     */
    static void matchesItsTwin(Scenario scenario, List<Hop> hops) {
        for (Hop hop : hops) {
            scenario.applicationProperties.forEach((key, value) -> {
                String sent = Messages.get(hop.sent, key);
                if (hop.step.copyEverything && value.equals(Messages.get(hop.received, key))) {
                    hop.check(value.equals(sent), "the application's property " + key + " was changed or removed");
                } else {
                    hop.check(!value.equals(sent), "the application's property " + key + " got onto a new message");
                }
            });
        }
    }

    /** Resends the message once under each fault, with the load-test mark and the never-shed keys on it. */
    static void survives(
            ServiceContract contract,
            List<Fault> faults,
            Scenario scenario,
            BiFunction<OpenTelemetry, Fault, Service> services) {
        Collection<Dialect> dialects = contract.ownDialects();
        Map<String, String> marks = new LinkedHashMap<>();
        if (contract.allowsKey(LOAD_TEST_MARK)) {
            marks.put(LOAD_TEST_MARK, "1");
        }
        dialects.forEach(dialect -> dialect.getNeverShedKeys().forEach(key -> marks.put(key, "1")));
        Scenario marked = scenario.with(marks);
        for (Fault fault : faults) {
            try {
                Hop hop = Recording.of(marked, dialects, fault, otel -> services.apply(otel, fault))
                        .get(0);
                leavesNothingBehind(hop);
                SizeAssertions.assertWithinCeiling(hop.sent, dialects);
                hop.expect("the anchor's hop count", anchorHops(scenario, hop), scenario.origin.hops() + 1);
                marks.forEach((key, value) -> hop.expect("the mark " + key, Messages.get(hop.sent, key), value));
            } catch (OutOfMemoryError fatal) {
                throw fatal;
            } catch (Throwable e) {
                String result = fault.caused(e) ? "it was thrown into the application" : e.toString();
                throw new AssertionError("With " + fault + ": " + result, e);
            }
        }
    }

    /** The anchor has the count even where the fault kept the W3C headers off the message. */
    private static int anchorHops(Scenario scenario, Hop hop) {
        Origin.Legacy legacy = scenario.origin.legacy;
        Matcher anchor = ANCHOR.matcher(String.valueOf(legacy == null ? null : legacy.dialect.pathIn(hop.sent)));
        hop.check(anchor.matches(), "the path is not an anchor");
        return Integer.parseInt(anchor.group(1));
    }
}
