package dev.hopbound.internal;

import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.TraceStateBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A trace state that holds the lineage already parsed. The SDK hands a parent's state to its children, so this reaches
 * the next injection. OpenTelemetry's own class would also refuse keys that Trace Context Level 2 allows.
 */
final class LineageState implements TraceState {
    final Lineage lineage;
    final String foreign;

    LineageState(Lineage lineage, String foreign) {
        this.lineage = lineage;
        this.foreign = foreign;
    }

    @Override
    public @Nullable String get(String key) {
        // Samplers ask for their own key on every span; most often there is none.
        return foreign.isEmpty() && !Lineage.KEY.equals(key) ? null : asMap().get(key);
    }

    @Override
    public int size() {
        return asMap().size();
    }

    @Override
    public boolean isEmpty() {
        return false;
    }

    @Override
    public void forEach(BiConsumer<String, String> consumer) {
        String header = toString();
        for (int start = 0; start < header.length(); ) {
            int equals = header.indexOf('=', start);
            int end = Text.nextOrEnd(header, ',', equals);
            consumer.accept(header.substring(start, equals), header.substring(equals + 1, end));
            start = end + 1;
        }
    }

    @Override
    public Map<String, String> asMap() {
        Map<String, String> members = new LinkedHashMap<>();
        forEach(members::put);
        return Collections.unmodifiableMap(members);
    }

    @Override
    public TraceStateBuilder toBuilder() {
        List<Map.Entry<String, String>> members = new ArrayList<>(asMap().entrySet());
        // The builder puts each new member on the left.
        Collections.reverse(members);
        TraceStateBuilder builder = TraceState.builder();
        members.forEach(member -> builder.put(member.getKey(), member.getValue()));
        return builder;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LineageState && toString().equals(other.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        return TraceStateHeader.format(lineage, foreign);
    }
}
