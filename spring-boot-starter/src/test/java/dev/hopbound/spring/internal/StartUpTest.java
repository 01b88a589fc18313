package dev.hopbound.spring.internal;

import static dev.hopbound.spring.internal.Wiring.ANCHOR;
import static dev.hopbound.spring.internal.Wiring.STARTER;
import static dev.hopbound.spring.internal.Wiring.WITH_PRODUCER;
import static dev.hopbound.spring.internal.Wiring.afterHooks;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.impl.producer.DefaultMQProducerImpl;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.spring.core.RocketMQTemplate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.annotation.Bean;

/** An application that started without the starter starts with it, and is told what has the hooks. */
class StartUpTest {
    private final Logger logger =
            Logger.getLogger(StartUpTest.class.getPackage().getName());
    private final List<String> log = new ArrayList<>();
    private final Handler handler = new Handler() {
        @Override
        public void publish(LogRecord entry) {
            log.add(entry.getLevel() + " " + entry.getMessage());
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    @BeforeEach
    void listen() {
        logger.addHandler(handler);
    }

    @AfterEach
    void stopListening() {
        logger.removeHandler(handler);
    }

    @Test
    void anExporterMayNeedATemplate() {
        WITH_PRODUCER.withUserConfiguration(Template.class, Exporting.class).run(context -> {
            afterHooks(context.getBean(DefaultMQProducer.class), "orders");

            assertThat(context.getBean(InMemorySpanExporter.class).getFinishedSpanItems())
                    .hasSize(1);
        });
    }

    @Test
    void theApplicationMayInstallATracingOfItsOwnOnABean() {
        WITH_PRODUCER.run(context -> {
            DefaultMQProducer producer = context.getBean(DefaultMQProducer.class);

            RocketMqTracing.create(OpenTelemetry.noop()).install(producer);

            assertThat(afterHooks(producer, "orders").get("rpcId")).matches(ANCHOR);
        });
    }

    @Test
    void theApplicationsTracingBeanMayNeedAProducer() {
        WITH_PRODUCER
                .withUserConfiguration(InstallsItself.class)
                .run(context -> assertThat(afterHooks(context.getBean(DefaultMQProducer.class), "orders")
                                .get("rpcId"))
                        .matches(ANCHOR));

        assertThat(log).anyMatch(line -> line.contains("RocketMqTracing bean depends on it"));
    }

    @Test
    void theApplicationStillGetsItsOnlyPropagator() {
        TextMapPropagator own = W3CTraceContextPropagator.getInstance();
        STARTER.withBean("own", TextMapPropagator.class, () -> own)
                .run(context ->
                        assertThat(context.getBean(TextMapPropagator.class)).isSameAs(own));
    }

    @Test
    void withSeveralOpenTelemetryBeansMessagesAreBoundedAndItIsSaid() {
        WITH_PRODUCER
                .withBean("one", OpenTelemetry.class, OpenTelemetry::noop)
                .withBean("two", OpenTelemetry.class, () -> OpenTelemetry.propagating(ContextPropagators.noop()))
                .run(context -> assertThat(afterHooks(context.getBean(DefaultMQProducer.class), "orders")
                                .get("rpcId"))
                        .matches(ANCHOR));

        assertThat(log).anyMatch(line -> line.startsWith("WARNING Hopbound uses no OpenTelemetry bean"));
    }

    @Test
    void aStandInForAProducerIsLeftAlone() {
        DefaultMQProducer standIn = new DefaultMQProducer() {
            @Override
            @SuppressWarnings("deprecation")
            public DefaultMQProducerImpl getDefaultMQProducerImpl() {
                return null;
            }

            @Override
            public void shutdown() {}
        };
        STARTER.withBean("standIn", DefaultMQProducer.class, () -> standIn)
                .run(context -> assertThat(context).hasNotFailed());

        assertThat(log).anyMatch(line -> line.startsWith("WARNING Hopbound leaves the bean 'standIn' as it is"));
    }

    @Test
    void aClientBeanIsHookedWithoutRocketMqSpringAndNamed() {
        STARTER.withClassLoader(new FilteredClassLoader(
                        "org.apache.rocketmq.spring", "org.apache.rocketmq.client.apis", "com.aliyun"))
                .withBean("sender", DefaultMQProducer.class, Wiring::producer)
                .run(context -> assertThat(afterHooks(context.getBean(DefaultMQProducer.class), "orders")
                                .get("rpcId"))
                        .matches(ANCHOR));

        assertThat(log).containsExactly("INFO Hopbound hooked the bean 'sender'");
    }

    @Test
    void aClientOnTheClassPathWithNothingHookedIsWarnedOf() {
        STARTER.withBean(
                        "running",
                        DefaultMQPushConsumer.class,
                        Wiring::runningConsumer,
                        bean -> bean.setDestroyMethodName(""))
                .run(context -> assertThat(log)
                        .anyMatch(line -> line.startsWith("WARNING Hopbound leaves the bean 'running' as it is"))
                        .anyMatch(line -> line.startsWith("WARNING rocketmq-client is on the class path, but")));
    }

    @Test
    void aShadedClientIsWarnedOf() {
        WITH_PRODUCER.run(context -> assertThat(log).anyMatch(line -> line.startsWith("WARNING ons-client is on the")));
    }

    static class InstallsItself {
        @Bean
        RocketMqTracing tracing(DefaultMQProducer producer) {
            RocketMqTracing tracing = RocketMqTracing.create(OpenTelemetry.noop());
            tracing.install(producer);
            return tracing;
        }
    }

    static class Template {
        @Bean
        RocketMQTemplate template(DefaultMQProducer producer) {
            RocketMQTemplate template = new RocketMQTemplate();
            template.setProducer(producer);
            return template;
        }
    }

    static class Exporting {
        Exporting(RocketMQTemplate template) {
            assertThat(template.getProducer()).isNotNull();
        }

        @Bean
        InMemorySpanExporter exporter() {
            return InMemorySpanExporter.create();
        }

        @Bean
        OpenTelemetrySdk openTelemetry(InMemorySpanExporter exporter) {
            return OpenTelemetrySdk.builder()
                    .setTracerProvider(SdkTracerProvider.builder()
                            .addSpanProcessor(SimpleSpanProcessor.create(exporter))
                            .build())
                    .build();
        }
    }
}
