package dev.hopbound.conformance;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import io.opentelemetry.api.OpenTelemetry;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Handler;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.platform.testkit.engine.EngineTestKit;

/** jqwik leaves its shrinker running when the time for shrinking is up. */
class AbandonedShrinkerTest {
    private static final Logger HOPBOUND = Logger.getLogger("dev.hopbound");
    private static final Logger JQWIK = Logger.getLogger("net.jqwik.engine.properties.shrinking.PropertyShrinker");

    private static final CompletableFuture<Thread> shrinker = new CompletableFuture<>();
    private static final CompletableFuture<Void> timeIsUp = new CompletableFuture<>();
    private static final AtomicInteger tries = new AtomicInteger();

    @Test
    void itEndsWithItsPropertyAndGivesTheLoggersBack() throws Exception {
        Handler[] before = HOPBOUND.getHandlers();
        JQWIK.setFilter(timeout -> {
            timeIsUp.complete(null);
            return false;
        });
        try {
            EngineTestKit.engine("jqwik")
                    .configurationParameter("jqwik.shrinking.bounded.seconds", "1")
                    .configurationParameter("jqwik.reporting.usejunitplatform", "true")
                    .selectors(selectMethod(SlowToShrink.class, "neverLarger", Scenario.class))
                    .execute()
                    .testEvents()
                    .assertStatistics(tests -> tests.failed(1));
        } finally {
            JQWIK.setFilter(null);
        }
        int triesInTheProperty = tries.get();
        Handler[] after = HOPBOUND.getHandlers();

        awaitTheEndOf(shrinker.get(1, MINUTES));

        assertThat(after).containsExactly(before);
        assertThat(tries).hasValue(triesInTheProperty);
    }

    private static void awaitTheEndOf(Thread thread) throws InterruptedException {
        if (thread instanceof ForkJoinWorkerThread) {
            assertThat(ForkJoinPool.commonPool().awaitQuiescence(1, MINUTES)).isTrue();
        } else {
            thread.join(MINUTES.toMillis(1));
            assertThat(thread.isAlive()).isFalse();
        }
    }

    /** No later try fails as the first did, so the shrinker would search on through all its candidates. */
    static class SlowToShrink extends BrokenServices.WrittenBeforeTheEditor {
        @Override
        protected Service newService(OpenTelemetry openTelemetry) {
            if (tries.incrementAndGet() == 1) {
                throw new AssertionError("the failure to shrink");
            }
            shrinker.complete(Thread.currentThread());
            timeIsUp.join();
            return (received, copy, listener) -> {
                throw new IllegalStateException("another failure");
            };
        }
    }
}
