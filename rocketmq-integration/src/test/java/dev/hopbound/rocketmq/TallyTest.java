package dev.hopbound.rocketmq;

import static dev.hopbound.rocketmq.Hooks.delivered;
import static dev.hopbound.rocketmq.Hooks.message;
import static dev.hopbound.rocketmq.Hooks.properties;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import io.opentelemetry.context.Context;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Hops on a topic without a limit do not count against another topic's, in each way that a delivery can be handled. */
class TallyTest {
    private static final String HEARTBEATS = "heartbeats";
    private static final String ORDERS = "orders";
    private static final int LIMIT = 20;
    private static final int ROUNDS = 50;

    @RegisterExtension
    final Telemetry telemetry = new Telemetry();

    private Hooks hooks;

    enum Handling {
        NEW_MESSAGE,
        COPY,
        COPY_FROM_A_LIST,
        BOUND_ONLY,
        /** The context goes through a header map, as over HTTP or an outbox, which is a hop of its own. */
        RELAYED
    }

    static Stream<Arguments> cases() {
        return Stream.of(Handling.values()).flatMap(how -> Stream.of(arguments(how, true), arguments(how, false)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aHeartbeatsOrdersAreNoRunawaysAndItDoesNotGrow(Handling how, boolean exempt) {
        start(how, exempt);
        Map<String, String> beat = first(HEARTBEATS);
        Set<Integer> sizes = new HashSet<>();

        for (int round = 0; round < ROUNDS; round++) {
            pass(how, ORDERS, pass(how, HEARTBEATS, beat, ORDERS), "done");
            beat = pass(how, HEARTBEATS, beat, HEARTBEATS);
            sizes.add(PropertyBudget.sizeOf(beat));
        }

        assertThat(runaways()).isEmpty();
        assertThat(sizes).hasSize(1);
        assertThat(beat).doesNotContainKey("hopbound-tally");
    }

    @ParameterizedTest
    @MethodSource("cases")
    void anOrderOfTheHeartbeatsThatLoopsGetsItsWholeAllowance(Handling how, boolean exempt) {
        start(how, exempt);
        Map<String, String> message = first(HEARTBEATS);
        for (int round = 0; round < ROUNDS; round++) {
            message = pass(how, HEARTBEATS, message, HEARTBEATS);
        }
        message = pass(how, HEARTBEATS, message, ORDERS);

        for (int round = 0; round < LIMIT; round++) {
            message = pass(how, ORDERS, message, ORDERS);
        }
        assertThat(runaways()).isEmpty();
        pass(how, ORDERS, message, ORDERS);

        assertThat(runaways()).singleElement().asString().contains("21 of them counted, over the limit of 20");
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aLoopThroughBothTopicsIsStillFound(Handling how, boolean exempt) {
        start(how, exempt);
        Map<String, String> message = first(HEARTBEATS);

        for (int round = 0; round <= LIMIT; round++) {
            assertThat(runaways()).isEmpty();
            message = pass(how, ORDERS, pass(how, HEARTBEATS, message, ORDERS), HEARTBEATS);
        }

        assertThat(runaways()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "false, 1"})
    void theDefaultLeavesOutOnlyTheHopsOfAnExemptTopic(boolean exempt, int logged) {
        start(Handling.NEW_MESSAGE, exempt);
        Map<String, String> beat = properties("rpcId", Hooks.path(12_000), "reqId", "r-17");

        Map<String, String> mail = pass(Handling.NEW_MESSAGE, HEARTBEATS, beat, "mail");
        pass(Handling.NEW_MESSAGE, "mail", mail, "done");

        assertThat(runaways()).hasSize(logged);
    }

    @Test
    void aLocalRetryOfOneMessageIsNoFurtherHop() {
        start(Handling.COPY, true);
        MessageExt order =
                on(ORDERS, delivered(pass(Handling.COPY, HEARTBEATS, properties("rpcId", Hooks.path(500)), ORDERS)));

        for (int attempt = 0; attempt < ROUNDS; attempt++) {
            hooks.consume(() -> false, order);
        }

        assertThat(runaways()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "soon", "-000000100000000", "0000000x00000000"})
    void aTallyThatCannotBeReadSparesNoHop(String tally) {
        start(Handling.COPY, true);

        pass(Handling.COPY, ORDERS, properties("rpcId", Hooks.path(500), "hopbound-tally", tally), "done");

        assertThat(runaways()).hasSize(1);
    }

    private void start(Handling how, boolean exempt) {
        hooks = telemetry.hooks(
                builder -> builder.setBoundOnly(how == Handling.BOUND_ONLY).setRunawayHops(ORDERS, LIMIT));
        if (exempt) {
            hooks.tracing.setRunawayHops(HEARTBEATS, 0);
        }
    }

    private Map<String, String> first(String topic) {
        return hooks.send(on(topic, message(properties("rpcId", "1.1", "reqId", "r-17"))));
    }

    /** Delivers a message on one topic, and returns what its listener sends to another. */
    private Map<String, String> pass(Handling how, String from, Map<String, String> stored, String to) {
        MessageExt consumed = on(from, delivered(stored));
        Map<String, String> next = new HashMap<>();
        BooleanSupplier listener = () -> {
            if (how == Handling.RELAYED) {
                HopboundPropagator.create().inject(Context.current(), next, Map::put);
                return true;
            } else if (how == Handling.BOUND_ONLY) {
                next.putAll(properties("rpcId", consumed.getProperty("rpcId") + ".1", "reqId", "r-17"));
            } else if (how != Handling.NEW_MESSAGE) {
                next.putAll(consumed.getProperties());
            }
            Message message = on(to, message(next));
            next.clear();
            next.putAll(hooks.send(message));
            return true;
        };
        if (how == Handling.COPY_FROM_A_LIST) {
            hooks.consume(listener, consumed, on(from, delivered(properties())));
        } else {
            hooks.consume(listener, consumed);
        }
        return how == Handling.RELAYED ? hooks.send(on(to, message(next))) : next;
    }

    private static <M extends Message> M on(String topic, M message) {
        message.setTopic(topic);
        return message;
    }

    private List<String> runaways() {
        return telemetry.log.stream()
                .filter(line -> line.contains("runaway loop"))
                .collect(toList());
    }
}
