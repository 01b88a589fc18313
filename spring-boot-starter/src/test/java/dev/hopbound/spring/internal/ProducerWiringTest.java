package dev.hopbound.spring.internal;

import static dev.hopbound.spring.internal.Wiring.ANCHOR;
import static dev.hopbound.spring.internal.Wiring.PATH;
import static dev.hopbound.spring.internal.Wiring.STARTER;
import static dev.hopbound.spring.internal.Wiring.afterHooks;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.testing.junit5.OpenTelemetryExtension;
import java.util.Collections;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.ServiceState;
import org.apache.rocketmq.spring.annotation.ExtRocketMQTemplateConfiguration;
import org.apache.rocketmq.spring.core.RocketMQTemplate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.test.context.FilteredClassLoader;

@SuppressWarnings("deprecation")
class ProducerWiringTest {
    @RegisterExtension
    static final OpenTelemetryExtension otel = OpenTelemetryExtension.create();

    private final DefaultMQProducer producer = Wiring.producer();

    @Test
    void aTemplateWhoseProducerIsNoBeanGetsTheHooks() {
        STARTER.withBean(RocketMQTemplate.class, this::template)
                .run(context ->
                        assertThat(afterHooks(producer, "orders").get("rpcId")).matches(ANCHOR));
    }

    @Test
    void aProducerBeanInATemplateMakesOneSpanWithTheApplicationsOpenTelemetry() {
        STARTER.withBean(OpenTelemetry.class, otel::getOpenTelemetry, bean -> bean.setDestroyMethodName(""))
                .withBean(DefaultMQProducer.class, () -> producer)
                .withBean(RocketMQTemplate.class, this::template)
                .run(context -> {
                    String traceparent = afterHooks(producer, "orders").get("traceparent");

                    assertThat(otel.getSpans()).hasSize(1);
                    assertThat(traceparent).contains(otel.getSpans().get(0).getSpanId());
                });
    }

    @Test
    void anExtendedTemplateGetsTheHooksAndItsAsyncSendsTheirCallersContext() {
        STARTER.withBean(Extended.class, () -> new Extended(producer)).run(context -> {
            assertThat(afterHooks(producer, "orders").get("rpcId")).matches(ANCHOR);
            assertThat(producer.getDefaultMQProducerImpl().getAsyncSenderExecutor())
                    .isInstanceOf(ThreadPoolExecutor.class);
            try (Scope ignored = Baggage.builder().put("tenant", "a").build().makeCurrent()) {
                AtomicReference<String> seen = new AtomicReference<>();
                producer.getDefaultMQProducerImpl()
                        .getAsyncSenderExecutor()
                        .submit(() -> seen.set(Baggage.current().getEntryValue("tenant")))
                        .get();
                assertThat(seen.get()).isEqualTo("a");
            }
        });
    }

    @Test
    void anExtendedTemplateShedsBaggageToFitItsProducersMaxMessageSize() {
        String large = String.join("", Collections.nCopies(3_000, "x"));
        STARTER.withBean(Extended.class, () -> new Extended(producer)).run(context -> {
            try (Scope ignored = Baggage.builder().put("large", large).build().makeCurrent()) {
                assertThat(afterHooks(producer, "orders")).containsKey("baggage");
                producer.setMaxMessageSize(2_048);
                assertThat(afterHooks(producer, "orders")).doesNotContainKey("baggage");
            }
        });
    }

    @Test
    void aProducerThatTheApplicationStartedIsLeftAlone() {
        producer.getDefaultMQProducerImpl().setServiceState(ServiceState.RUNNING);

        STARTER.withBean(DefaultMQProducer.class, () -> producer).run(context -> {
            assertThat(context).hasNotFailed();
            assertThat(afterHooks(producer, "orders")).containsEntry("rpcId", PATH);
        });
        producer.getDefaultMQProducerImpl().setServiceState(ServiceState.CREATE_JUST);
    }

    @Test
    void withoutRocketMqThereIsOnlyThePropagator() {
        STARTER.withClassLoader(new FilteredClassLoader("org.apache.rocketmq"))
                .run(context -> assertThat(context)
                        .hasSingleBean(HopboundPropagator.class)
                        .doesNotHaveBean(RocketMqTracing.class));
    }

    private RocketMQTemplate template() {
        RocketMQTemplate template = new RocketMQTemplate();
        template.setProducer(producer);
        return template;
    }

    /** Gets its producer at the moment at which rocketmq-spring would give it one. */
    @ExtRocketMQTemplateConfiguration
    static class Extended extends RocketMQTemplate implements SmartInitializingSingleton {
        private final DefaultMQProducer late;

        Extended(DefaultMQProducer late) {
            this.late = late;
        }

        @Override
        public void afterSingletonsInstantiated() {
            late.getDefaultMQProducerImpl().setServiceState(ServiceState.RUNNING);
            setProducer(late);
        }

        @Override
        public void destroy() {}
    }
}
