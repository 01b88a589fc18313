package dev.hopbound.spring.internal;

import static dev.hopbound.spring.internal.Wiring.STARTER;
import static dev.hopbound.spring.internal.Wiring.TRACE_ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.hopbound.rocketmq.ProcessScope;
import dev.hopbound.rocketmq.RocketMqTracing;
import dev.hopbound.spring.RocketMqTracingCustomizer;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextStorage;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.testing.context.SettableContextStorageProvider;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** The adoption tests show the same in Boot, with HTTP requests. */
class MdcTest {
    private static final String REQ_ID = "shop^^41|1700000000";
    private static final ApplicationContextRunner ALL_KEYS =
            STARTER.withPropertyValues("hopbound.rocketmq.mdc.enabled=true");

    private final ExecutorService pool = Executors.newSingleThreadExecutor();
    private ContextStorage plain;

    @BeforeEach
    void wrapTheStorage() {
        ContextStorage.get();
        plain = SettableContextStorageProvider.getContextStorage();
        SettableContextStorageProvider.setContextStorage(new MdcStorage(plain));
    }

    @AfterEach
    void cleanUp() {
        SettableContextStorageProvider.setContextStorage(plain);
        pool.shutdown();
        MDC.clear();
    }

    @Test
    void byDefaultAListenerAndItsTaskHaveTheChainAndTheLegacyIds() {
        STARTER.run(context -> assertThat(inAListenerAndItsTask(context, Wiring.PATH))
                .containsOnlyKeys("chainId", "reqId", "rpcId")
                .contains(entry("chainId", TRACE_ID), entry("reqId", REQ_ID))
                .hasEntrySatisfying("rpcId", anchor -> assertThat(anchor).matches(Wiring.ANCHOR)));
    }

    @Test
    void theSettingOrACustomizerAddsTheOtherKeys() {
        RocketMqTracingCustomizer customizer = builder -> builder.setMdcEnabled(true);
        ALL_KEYS.run(context -> assertThat(inAListenerAndItsTask(context, Wiring.PATH))
                .hasSize(5)
                .contains(entry("chain_id", TRACE_ID), entry("trace_id", TRACE_ID)));
        STARTER.withBean(RocketMqTracingCustomizer.class, () -> customizer)
                .run(context ->
                        assertThat(inAListenerAndItsTask(context, Wiring.PATH)).hasSize(5));
    }

    @Test
    void aChainAtTheDepthCapKeepsItsKeysWithoutAnSdk() {
        ALL_KEYS.run(context -> assertThat(
                        inAListenerAndItsTask(context, "1" + String.join("", Collections.nCopies(500, ".1"))))
                .hasSize(5)
                .containsEntry("chainId", TRACE_ID));
    }

    @Test
    void whileObservingOnlyAnEnforcedTopicHasKeysAndOnlyOnRequest() {
        String[] observing = {"hopbound.rocketmq.mode=observe", "hopbound.rocketmq.topic.modes=orders=enforce"};
        STARTER.withPropertyValues(observing)
                .run(context ->
                        assertThat(inAListenerAndItsTask(context, Wiring.PATH)).isEmpty());
        ALL_KEYS.withPropertyValues(observing).run(context -> {
            assertThat(inAListenerAndItsTask(context, Wiring.PATH)).hasSize(5);
            try (Scope ignored = newSpan().makeCurrent()) {
                assertThat(entries()).isEmpty();
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"chainId", "chain_id", "trace_id", "reqId", "rpcId"})
    void anEntryThatWasThereStays(String key) {
        ALL_KEYS.run(context -> {
            MDC.put(key, "theirs");
            try (ProcessScope ignored = process(context, Wiring.PATH)) {
                assertThat(entries()).hasSize(5).containsEntry(key, "theirs");
                try (Scope child = newSpan().makeCurrent()) {
                    assertThat(entries()).containsEntry(key, "theirs");
                }
            }
            assertThat(entries()).containsOnly(entry(key, "theirs"));
        });
    }

    @Test
    void anEqualEntryThatAnOldTracerPutsLaterStays() {
        ALL_KEYS.run(context -> {
            try (ProcessScope ignored = process(context, Wiring.PATH)) {
                MDC.put("reqId", REQ_ID);
                try (Scope outside = Context.root().makeCurrent()) {
                    assertThat(entries()).containsOnly(entry("reqId", REQ_ID));
                }
            }
            assertThat(entries()).containsOnly(entry("reqId", REQ_ID));
        });
    }

    @Test
    void aCopyThatTheApplicationPutsBackIsStillCleared() {
        ALL_KEYS.run(context -> {
            try (ProcessScope ignored = process(context, Wiring.PATH)) {
                Map<String, String> copy = entries();
                try (Scope child = newSpan().makeCurrent()) {
                    assertThat(MDC.get("rpcId")).matches(Wiring.ANCHOR).isNotEqualTo(copy.get("rpcId"));
                    try (Scope outside = Context.root().makeCurrent()) {
                        assertThat(entries()).isEmpty();
                    }
                }
                assertThat(entries()).isEqualTo(copy);
                MDC.setContextMap(copy);
            }
            assertThat(entries()).isEmpty();
        });
    }

    @Test
    @SuppressWarnings("MustBeClosedChecker") // Leaving it open is the fault under test.
    void aScopeThatAListenerLeavesOpenLeavesNoEntry() {
        ALL_KEYS.run(context -> {
            try (ProcessScope ignored = process(context, Wiring.PATH)) {
                newSpan().makeCurrent();
            }
            assertThat(entries()).isEmpty();
        });
    }

    @Test
    void aStarterThatIsOffOrClosedSetsNothing() {
        STARTER.run(context -> {
            try (Scope ignored = newSpan().makeCurrent()) {
                assertThat(entries()).containsOnly(entry("chainId", TRACE_ID));
            }
        });
        STARTER.withPropertyValues("hopbound.enabled=false").run(context -> {
            try (Scope ignored = newSpan().makeCurrent()) {
                assertThat(entries()).isEmpty();
            }
        });
    }

    /** Returns the entries, which must be the same in both, and gone from both threads afterwards. */
    private Map<String, String> inAListenerAndItsTask(ApplicationContext context, String path) throws Exception {
        Map<String, String> inListener;
        try (ProcessScope ignored = process(context, path)) {
            inListener = entries();
            assertThat(Context.taskWrapping(pool).submit(MdcTest::entries).get())
                    .isEqualTo(inListener);
        }
        assertThat(entries()).isEmpty();
        assertThat(pool.submit(MdcTest::entries).get()).isEmpty();
        return inListener;
    }

    private static ProcessScope process(ApplicationContext context, String path) {
        MessageExt message = new MessageExt();
        message.setTopic("orders");
        message.putUserProperty("traceparent", Wiring.TRACEPARENT);
        message.putUserProperty("rpcId", path);
        message.putUserProperty("reqId", REQ_ID);
        return context.getBean(RocketMqTracing.class).process("readers", message);
    }

    private static Span newSpan() {
        return Span.wrap(
                SpanContext.create(TRACE_ID, "00f067aa0ba902b7", TraceFlags.getSampled(), TraceState.getDefault()));
    }

    private static Map<String, String> entries() {
        Map<String, String> entries = MDC.getCopyOfContextMap();
        return entries == null ? new HashMap<>() : entries;
    }
}
