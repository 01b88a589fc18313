package dev.hopbound.rocketmq;

import static dev.hopbound.rocketmq.Hooks.delivered;
import static dev.hopbound.rocketmq.Hooks.path;
import static dev.hopbound.rocketmq.Hooks.properties;
import static dev.hopbound.rocketmq.Hooks.repeat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.sun.management.ThreadMXBean;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import dev.hopbound.rocketmq.internal.RecentChains;
import dev.hopbound.rocketmq.internal.TracingAccess;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.context.Context;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.rocketmq.client.apis.consumer.ConsumeResult;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RecentChainsTest {
    private final AtomicLong millis = new AtomicLong();
    private final RecentChains chains = new RecentChains(millis::get);
    private final Hooks hooks = new Hooks(RocketMqTracing.create(OpenTelemetry.noop()));

    @BeforeEach
    void watch() {
        TracingAccess.of(hooks.tracing).reportTo(chains);
    }

    @Test
    void aChainIsListedAsItCameWithItsIdsAndNoOtherValue() {
        Map<String, String> came = properties(
                "traceparent", Hooks.TRACEPARENT, "rpcId", path(500), "reqId", "r-1", "UNIQ_KEY", "m-1", "KEYS", "pin");

        hooks.consume(() -> true, delivered(came));

        assertThat(chains.largest()).isEqualTo(chains.longest()).hasSize(1);
        assertThat(chains.longest().get(0))
                .containsOnly(
                        entry("chainId", Hooks.TRACE),
                        entry("traceId", Hooks.TRACE),
                        entry("legacyTraceId", "r-1"),
                        entry("messageId", "m-1"),
                        entry("topic", Hooks.TOPIC),
                        entry("group", Hooks.GROUP),
                        entry("hops", 500),
                        entry("bytes", PropertyBudget.sizeOf(came)),
                        entry("largestProperty", "rpcId"),
                        entry("largestPropertyBytes", 1_006),
                        entry("seen", "1970-01-01T00:00:00Z"));
    }

    @Test
    void theGrpcClientReportsToo() {
        GrpcTracing grpc = GrpcTracing.create(OpenTelemetry.noop());
        TracingAccess.of(grpc).reportTo(chains);

        grpc.wrap("readers", message -> ConsumeResult.SUCCESS).consume(GrpcStubs.view(inChain(1, 70)));

        assertThat(chains.longest().get(0))
                .contains(entry("chainId", id(1)), entry("hops", 70), entry("group", "readers"));
    }

    @Test
    void messagesWithNoTraceHaveAPlaceEachAndAKeyStaysShortText() {
        for (int i = 1; i <= 30; i++) {
            hooks.consume(
                    () -> true, delivered(properties("a\nb" + repeat("k", 500), repeat("v", i), "UNIQ_KEY", id(i))));
        }

        assertThat(chains.longest()).isEmpty();
        assertThat(chains.largest()).hasSize(20);
        assertThat(chains.largest().get(0))
                .doesNotContainKey("chainId")
                .contains(entry("bytes", 577), entry("largestProperty", "a?b" + repeat("k", 125) + "..."));
    }

    @Test
    void ofManyChainsOnManyThreadsTheTwentyLongestStayOnceEach() {
        List<Integer> order = new ArrayList<>();
        IntStream.rangeClosed(1, 1_000).forEach(order::add);
        Collections.shuffle(order, new Random(1));

        order.parallelStream().forEach(chain -> {
            deliver(chain, chain + 1);
            deliver(chain, chain + 2);
            deliver(chain, chain);
        });

        assertThat(chains.longest())
                .extracting(facts -> facts.get("hops"))
                .containsExactly(IntStream.range(0, 20).mapToObj(i -> 1_002 - i).toArray());
        assertThat(chains.largest()).hasSize(20);
    }

    @Test
    void chainsThatEndedAnHourAgoGiveWayToShorterOnes() {
        IntStream.rangeClosed(1, 20).forEach(chain -> deliver(chain, 90));
        millis.set(Duration.ofMinutes(59).toMillis());
        deliver(1, 91);
        deliver(21, 5);
        assertThat(chains.longest()).hasSize(20).noneMatch(facts -> facts.containsValue(id(21)));

        millis.set(Duration.ofMinutes(60).toMillis());
        assertThat(chains.longest()).hasSize(1);
        deliver(21, 6);

        assertThat(chains.longest()).extracting(facts -> facts.get("chainId")).containsExactly(id(1), id(21));
    }

    @Test
    void aChainThatMakesNoListAllocatesNothing() {
        IntStream.rangeClosed(1, 20).forEach(chain -> deliver(chain, 90));
        Map<String, String> properties = inChain(21, 3);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        @SuppressWarnings("deprecation") // Java 8 has nothing else.
        long thread = Thread.currentThread().getId();

        long before = threads.getThreadAllocatedBytes(thread);
        for (int i = 0; i < 100_000; i++) {
            chains.offer("orders", "readers", Context.root(), properties, 3, 100);
        }

        assertThat(threads.getThreadAllocatedBytes(thread) - before).isLessThan(100_000);
    }

    private void deliver(int chain, int hops) {
        hooks.consume(() -> true, delivered(inChain(chain, hops)));
    }

    private static Map<String, String> inChain(int chain, int hops) {
        return properties("traceparent", "00-" + id(chain) + "-" + Hooks.SPAN + "-01", "rpcId", path(hops));
    }

    private static String id(int chain) {
        return String.format(Locale.ROOT, "%032d", chain);
    }
}
