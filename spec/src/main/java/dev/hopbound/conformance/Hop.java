package dev.hopbound.conformance;

import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What was seen of one resend by the service under test. */
final class Hop {
    final @Nullable Hop previous;
    final Scenario.Step step;
    final Map<String, String> received;

    /** The baggage that the listener saw, once for each call. */
    final List<Map<String, String>> listenerCalls = new CopyOnWriteArrayList<>();

    final List<ReadableSpan> spans = new ArrayList<>();
    Map<String, String> sent = Collections.emptyMap();
    boolean contextRestored;

    private final int number;

    Hop(@Nullable Hop previous, Scenario.Step step, Map<String, String> received) {
        this.previous = previous;
        this.step = step;
        this.received = new LinkedHashMap<>(received);
        this.number = previous == null ? 1 : previous.number + 1;
    }

    SentContext context() {
        return new SentContext(sent);
    }

    /** Returns whether a legacy service just before this hop passed on its own fields alone. */
    boolean followsADrop() {
        return step.legacyHop == LegacyHop.APPENDS_AND_DROPS_THE_REST;
    }

    boolean followsAnyDrop() {
        return followsADrop() || (previous != null && previous.followsAnyDrop());
    }

    boolean anySpan(Predicate<SpanData> test) {
        return spans.stream().map(ReadableSpan::toSpanData).anyMatch(test);
    }

    void expect(String what, @Nullable Object actual, @Nullable Object expected) {
        check(Objects.equals(actual, expected), what + " is " + actual + ", not " + expected);
    }

    void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError("Send " + number + ": " + otherwise + ". Received " + Messages.print(received)
                    + ", sent " + Messages.print(sent));
        }
    }
}
