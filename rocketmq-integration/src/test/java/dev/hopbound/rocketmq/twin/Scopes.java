package dev.hopbound.rocketmq.twin;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.hopbound.rocketmq.ProcessScope;
import dev.hopbound.rocketmq.twin.Op.Content;
import dev.hopbound.rocketmq.twin.Op.Position;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import io.opentelemetry.context.Scope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** The scopes that a program has open, and what its {@link Context} must therefore hold. */
final class Scopes {
    private static final ContextKey<String> KEY = ContextKey.named("the application's");

    private final Twin twin;
    private final Deque<Frame> frames = new ArrayDeque<>();
    /** The baggage that has come with any delivery. The rest is what the program has added since the last. */
    private final Set<String> delivered = new HashSet<>();

    private Set<String> ofTheListener = Collections.emptySet();
    private int entries;

    Scopes(Twin twin) {
        this.twin = twin;
    }

    /** One program's leak must not show in the next one on its thread. */
    @SuppressWarnings("MustBeClosedChecker") // Closing it would bring the leak back.
    static void cleanThread() {
        Context.root().makeCurrent();
    }

    static Set<String> baggage() {
        return Baggage.current().asMap().keySet().stream()
                .filter(name -> name.startsWith("entry"))
                .collect(toCollection(TreeSet::new));
    }

    static Set<String> without(Set<String> names, Set<String> others) {
        return names.stream().filter(name -> !others.contains(name)).collect(toCollection(TreeSet::new));
    }

    static View showKey(View view) {
        return view.fact("Context key", Context.current().get(KEY));
    }

    static View showLeftovers(View view) {
        return showKey(view)
                .fact("baggage", baggage())
                .fact("a span", Span.current().getSpanContext().isValid());
    }

    @SuppressWarnings("MustBeClosedChecker") // A later operation or an after-hook closes it.
    Scope open(Content... contents) {
        Context context = Context.current();
        for (Content content : contents) {
            String name = "entry" + ++entries;
            if (content == Content.BAGGAGE) {
                context = context.with(
                        Baggage.current().toBuilder().put(name, "x").build());
            } else if (content == Content.A_KEY) {
                context = context.with(KEY, name);
            } else {
                Span span = Twin.SDK.getTracer("application").spanBuilder(name).startSpan();
                span.end();
                context = context.with(span);
            }
        }
        return context.makeCurrent();
    }

    void push(Content content) {
        frames.push(new Frame(open(content), null, content == Content.A_SPAN));
    }

    void push(ProcessScope scope, Set<String> baggage) {
        frames.push(new Frame(scope, baggage, false));
    }

    /** Returns false if there was none. */
    boolean pop() throws Exception {
        Frame frame = frames.poll();
        if (frame != null && frame.scope != null) {
            frame.scope.close();
        }
        return frame != null;
    }

    void enterListener(Set<String> baggage) {
        ofTheListener = baggage;
        delivered.addAll(baggage);
    }

    boolean hasOwnSpan() {
        return frames.stream().anyMatch(frame -> frame.isSpan);
    }

    Set<String> added() {
        return without(baggage(), delivered);
    }

    View show(View view) {
        List<Set<String>> open = new ArrayList<>();
        if (twin.traces) {
            frames.stream().map(frame -> frame.baggage).filter(Objects::nonNull).forEach(open::add);
            open.add(ofTheListener);
        }
        Set<String> inherited = open.stream().flatMap(Set::stream).collect(toSet());
        Set<String> innermost = open.isEmpty() ? inherited : open.get(0);
        return showKey(view)
                .fact("baggage but for the open deliveries'", without(baggage(), inherited))
                .fact("missing baggage of the innermost delivery", without(innermost, baggage()));
    }

    /** A scope from a before-hook to its after-hook. There is one at a time, as two would not close in order. */
    static final class OfAHook {
        private Scope scope;
        private Position owner;

        void open(Position position, Supplier<Scope> opener) {
            if (owner == null) {
                scope = opener.get();
                owner = position;
            }
        }

        void close(Position position) {
            if (owner == position) {
                scope.close();
                owner = null;
            }
        }
    }

    private static final class Frame {
        final AutoCloseable scope;
        /** Null unless the scope is a delivery's. */
        final Set<String> baggage;

        final boolean isSpan;

        Frame(AutoCloseable scope, Set<String> baggage, boolean isSpan) {
            this.scope = scope;
            this.baggage = baggage;
            this.isSpan = isSpan;
        }
    }
}
