package dev.hopbound.spring.internal;

import static dev.hopbound.spring.internal.Wiring.ANCHOR;
import static dev.hopbound.spring.internal.Wiring.PATH;
import static dev.hopbound.spring.internal.Wiring.WITH_PRODUCER;
import static dev.hopbound.spring.internal.Wiring.afterHooks;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.PathPolicy;
import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.RocketMqTracing;
import dev.hopbound.spring.RocketMqTracingCustomizer;
import io.opentelemetry.context.propagation.ContextPropagators;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;

class SettingsTest {
    @Test
    void switchedOffItAddsNothing() {
        WITH_PRODUCER.withPropertyValues("hopbound.enabled=false").run(context -> {
            assertThat(context)
                    .doesNotHaveBean(RocketMqTracing.class)
                    .doesNotHaveBean(HopboundPropagator.class)
                    .doesNotHaveBean(ContextPropagators.class);
            assertThat(sent(context, "orders")).containsEntry("rpcId", PATH);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "hopbound.path.policy=drop, hopbound.enabled=true",
        "otel.hopbound.path.policy=drop, hopbound.enabled=true",
        "hopbound.path.policy=drop, otel.hopbound.path.policy=preserve"
    })
    void thePropagatorsSettingsReachTheHooks(String first, String second) {
        WITH_PRODUCER
                .withPropertyValues(first, second)
                .run(context -> assertThat(sent(context, "orders")).doesNotContainKey("rpcId"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "hopbound.rocketmq.topic.modes=audit=off,billing=observe | hopbound.enabled=true",
                "hopbound.rocketmq.topic.modes[0]=audit=off | hopbound.rocketmq.topic.modes[1]=billing=observe"
            })
    void aListIsTextOrASequence(String first, String second) {
        WITH_PRODUCER.withPropertyValues(first, second).run(context -> {
            assertThat(sent(context, "audit")).containsEntry("rpcId", PATH);
            assertThat(sent(context, "billing")).containsEntry("rpcId", PATH);
            assertThat(sent(context, "orders").get("rpcId")).matches(ANCHOR);
        });
    }

    /** YAML reads a bare {@code off} as a boolean. */
    @Test
    void aModeOfOffInYamlIsOff() {
        WITH_PRODUCER
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new MapPropertySource(
                                "yaml", Collections.singletonMap("hopbound.rocketmq.mode", false))))
                .run(context -> assertThat(sent(context, "orders")).containsEntry("rpcId", PATH));
    }

    @ParameterizedTest
    @CsvSource({
        "hopbound.depth.cap, 0",
        "hopbound.rocketmq.mode, loud",
        "hopbound.depth-cap, 5",
        "hopbound.micrometer.enabled, no",
        "hopbound.enabled, yes"
    })
    void aBadSettingStopsTheStartAndIsNamed(String name, String value) {
        WITH_PRODUCER
                .withPropertyValues(name + "=" + value)
                .run(context -> assertThat(context).getFailure().rootCause().hasMessageContaining(name));
    }

    @Test
    void valuesAreTakenAsMeantAndAMisspeltLongNameGetsAWarning() throws IOException {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        StreamHandler handler = new StreamHandler(log, new SimpleFormatter());
        Logger logger = Logger.getLogger("dev.hopbound.HopboundPropagator");
        logger.addHandler(handler);
        try {
            WITH_PRODUCER
                    .withPropertyValues(
                            "hopbound.rocketmq.topic.modes='audit=off,billing=off'",
                            "otel.hopbound.dialects[0]=ETrace",
                            "otel.hopbound.rocketmq.mod=off")
                    .run(context -> {
                        assertThat(sent(context, "audit")).containsEntry("rpcId", PATH);
                        assertThat(sent(context, "orders").get("rpcId")).matches(ANCHOR);
                    });
        } finally {
            logger.removeHandler(handler);
            handler.close();
        }

        assertThat(log.toString("UTF-8"))
                .containsOnlyOnce("is not a setting")
                .contains("rocketmq.mod is not a setting. The nearest is otel.hopbound.rocketmq.mode");
    }

    @Test
    void aMisspeltShortNameStopsTheStartWithTheNearest() {
        WITH_PRODUCER
                .withPropertyValues("hopbound.depth-cap=5")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageEndingWith("The nearest is hopbound.depth.cap"));
    }

    @Test
    void aCustomDialectIsDescribedByProperties() {
        withAcmeDialect()
                .run(context -> assertThat(sent(context, "orders").get("rpcId")).matches(ANCHOR));
    }

    @ParameterizedTest
    @CsvSource({"hopbound.dialect.acme.trace.key", "hopbound.dialect.acne.root"})
    void aMisspeltSettingOfADialectStopsTheStart(String name) {
        withAcmeDialect()
                .withPropertyValues(name + "=1")
                .run(context -> assertThat(context).getFailure().rootCause().hasMessageStartingWith(name + " is not"));
    }

    @Test
    void aPropagatorBeanOfTheApplicationsOwnWins() {
        HopboundPropagator own =
                HopboundPropagator.builder().setPathPolicy(PathPolicy.DROP).build();
        WITH_PRODUCER
                .withBean(HopboundPropagator.class, () -> own)
                .run(context -> assertThat(sent(context, "orders")).doesNotContainKey("rpcId"));
    }

    @Test
    void aCustomizerOverridesTheProperties() {
        WITH_PRODUCER
                .withPropertyValues("hopbound.rocketmq.mode=enforce")
                .withBean(RocketMqTracingCustomizer.class, () -> builder -> builder.setMode(Mode.OFF))
                .run(context -> assertThat(sent(context, "orders")).containsEntry("rpcId", PATH));
    }

    @Test
    void theTracingBeanChangesTheModeOfARunningApplication() {
        WITH_PRODUCER.run(context -> {
            assertThat(sent(context, "orders").get("rpcId")).matches(ANCHOR);
            context.getBean(RocketMqTracing.class).setMode(Mode.OFF);
            assertThat(sent(context, "orders")).containsEntry("rpcId", PATH);
        });
    }

    @Test
    void theMetadataListsEverySetting() throws IOException {
        File metadata = new File("src/main/resources/META-INF/spring-configuration-metadata.json");

        assertThat(new ObjectMapper().readTree(metadata).findValuesAsText("name"))
                .containsExactlyInAnyOrderElementsOf(
                        HopboundRocketMqAutoConfiguration.propertyNames(new SpringSettings(new StandardEnvironment())));
    }

    /** No built-in dialect that is left on knows the key. */
    private static ApplicationContextRunner withAcmeDialect() {
        return WITH_PRODUCER.withPropertyValues(
                "hopbound.dialects=sofa",
                "hopbound.custom.dialects=acme",
                "hopbound.dialect.acme.path.key=rpcId",
                "hopbound.dialect.acme.root=1",
                "hopbound.dialect.acme.never.shed.keys[0]=acme-test");
    }

    private static Map<String, String> sent(ApplicationContext context, String topic) {
        return afterHooks(context.getBean(DefaultMQProducer.class), topic);
    }
}
