package dev.hopbound.spring.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import dev.hopbound.rocketmq.RocketMqTracing;
import dev.hopbound.rocketmq.RunawayAction;
import dev.hopbound.spring.internal.actuator.HopboundEndpoint;
import dev.hopbound.spring.internal.actuator.HopboundEndpointAutoConfiguration;
import dev.hopbound.spring.internal.actuator.WebOperations;
import io.opentelemetry.api.OpenTelemetry;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.actuate.autoconfigure.endpoint.EndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.endpoint.jmx.JmxEndpointAutoConfiguration;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** On Boot 2.7, which exposes every endpoint over JMX. The adoption tests use HTTP, on each supported Boot. */
class EndpointTest {
    private static final String ACCESS = "management.endpoint.hopbound.access=";
    private static final ApplicationContextRunner UNEXPOSED =
            Wiring.WITH_PRODUCER.withConfiguration(AutoConfigurations.of(HopboundEndpointAutoConfiguration.class));
    private static final ApplicationContextRunner EXPOSED =
            UNEXPOSED.withPropertyValues("management.endpoints.web.exposure.include=*");
    private static final ApplicationContextRunner WRITABLE = EXPOSED.withPropertyValues(ACCESS + "unrestricted");

    private final MBeanServer server = MBeanServerFactory.newMBeanServer();
    private final ApplicationContextRunner overJmx = UNEXPOSED
            .withConfiguration(
                    AutoConfigurations.of(EndpointAutoConfiguration.class, JmxEndpointAutoConfiguration.class))
            .withBean(MBeanServer.class, () -> server)
            .withPropertyValues("spring.jmx.enabled=true");

    @Test
    void thereIsNoEndpointUnlessBootExposesIt() {
        Arrays.asList(
                        UNEXPOSED.withPropertyValues(ACCESS + "unrestricted"),
                        EXPOSED.withPropertyValues(ACCESS + "none"),
                        WRITABLE.withPropertyValues("management.endpoint.hopbound.enabled=false"),
                        WRITABLE.withPropertyValues("hopbound.enabled=false"),
                        WRITABLE.withClassLoader(new FilteredClassLoader("org.springframework.boot.actuate")))
                .forEach(runner -> runner.run(context -> assertThat(context)
                        .hasNotFailed()
                        .doesNotHaveBean(HopboundEndpoint.class)
                        .doesNotHaveBean(WebOperations.class)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nothing=set",
                "management.endpoints.enabled-by-default=true",
                "management.endpoints.access.default=unrestricted",
                "management.endpoint.hopbound.enabled=true",
                ACCESS + "read-only"
            })
    void onlyItsOwnAccessPropertyAllowsAChange(String property) {
        overJmx.withPropertyValues(property, "management.endpoints.web.exposure.include=*")
                .run(context -> {
                    assertThat(context).doesNotHaveBean(WebOperations.class);
                    assertThat(server.getMBeanInfo(mbean()).getOperations())
                            .extracting(MBeanOperationInfo::getName)
                            .containsExactly("state");
                });
    }

    @Test
    void aBadAccessIsNamed() {
        EXPOSED.withPropertyValues(ACCESS + "write")
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasStackTraceContaining("management.endpoint.hopbound.access"));
    }

    @Test
    void jmxMakesEveryChange() {
        overJmx.withPropertyValues(ACCESS + "UNRESTRICTED").run(context -> {
            invoke("park", Wiring.TRACE_ID);
            invoke("changeMode", "off");
            invoke("changeTopicMode", "orders", "observe");
            assertThat(invoke("state"))
                    .asInstanceOf(MAP)
                    .containsEntry("parked", Collections.singletonList(Wiring.TRACE_ID));
            assertThat(settings(context))
                    .contains(
                            entry("hopbound.rocketmq.mode", "off"),
                            entry("hopbound.rocketmq.topic.modes", "orders=observe"));

            invoke("release", Wiring.TRACE_ID);
            invoke("clearTopicMode", "orders");
            assertThat(context.getBean(RocketMqTracing.class).getParkedChains()).isEmpty();
            assertThat(settings(context)).containsEntry("hopbound.rocketmq.topic.modes", "");
            assertThatThrownBy(() -> invoke("changeMode", "loud")).hasMessageContaining("not 'loud'");
        });
    }

    @Test
    void itShowsEverySettingAsItStandsAndTheClients() {
        EXPOSED.withPropertyValues("hopbound.depth.cap=7", "hopbound.dialects=sofa,tlog")
                .withBean(
                        "running",
                        DefaultMQPushConsumer.class,
                        Wiring::runningConsumer,
                        bean -> bean.setDestroyMethodName(""))
                .run(context -> {
                    context.getBean(RocketMqTracing.class).setRunawayHops("orders", 9);
                    context.getBean(RocketMqTracing.class).setRunawayAction(RunawayAction.DEAD_LETTER);

                    assertThat(settings(context))
                            .contains(
                                    entry("hopbound.depth.cap", "7"),
                                    entry("hopbound.dialects", "sofa,tlog"),
                                    entry("hopbound.path.policy", "replace"),
                                    entry("hopbound.rocketmq.runaway.hops", ""),
                                    entry("hopbound.rocketmq.runaway.topic.hops", "orders=9"),
                                    entry("hopbound.rocketmq.runaway.action", "dead-letter"));
                    assertThat(HopboundRocketMqAutoConfiguration.propertyNames(
                                    new SpringSettings(context.getEnvironment())))
                            .filteredOn(name -> !settings(context).containsKey(name))
                            .containsOnly("hopbound.enabled", "hopbound.micrometer.enabled");
                    Map<String, Object> state =
                            context.getBean(HopboundEndpoint.class).state();
                    assertThat(state.get("hooked")).asInstanceOf(LIST).containsExactly("the bean 'defaultMQProducer'");
                    assertThat(state.get("leftAlone")).asInstanceOf(MAP).containsOnlyKeys("the bean 'running'");
                });
    }

    @Test
    void aModeReachesTheWireAndEveryTracingBean() {
        WRITABLE.withBean("own", RocketMqTracing.class, EndpointTest::tracing, bean -> bean.setPrimary(true))
                .withBean("rocketMqTracing", RocketMqTracing.class, EndpointTest::tracing)
                .run(context -> {
                    WebOperations web = context.getBean(WebOperations.class);
                    DefaultMQProducer producer = context.getBean(DefaultMQProducer.class);

                    web.set("mode", " Observe ");
                    web.setForTopic("topics", "orders", "enforce");
                    assertThat(Wiring.afterHooks(producer, "alerts")).containsEntry("rpcId", Wiring.PATH);
                    assertThat(Wiring.afterHooks(producer, "orders").get("rpcId"))
                            .matches(Wiring.ANCHOR);
                    assertThat(settings(context)).containsEntry("hopbound.rocketmq.mode", "observe");

                    web.unset("topics", "orders");
                    assertThat(Wiring.afterHooks(producer, "orders")).containsEntry("rpcId", Wiring.PATH);
                });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "enforce; a=enforce; []",
                "enforce; a=off,b=observe; [Parking has no effect on a, b, where the mode is not enforce.]",
                "observe; a=off; [Parking has no effect, since the general mode is observe and not enforce.]",
                "off; a=enforce; [Parking has no effect except on a, since the general mode is off and not enforce.]"
            })
    void parkingSaysWhereItHasNoEffect(String mode, String topicModes, String warnings) {
        WRITABLE.withPropertyValues("hopbound.rocketmq.mode=" + mode, "hopbound.rocketmq.topic.modes=" + topicModes)
                .run(context -> assertThat(context.getBean(WebOperations.class)
                                .set("parked", Wiring.TRACE_ID)
                                .getBody()
                                .get("warnings"))
                        .hasToString(warnings));
    }

    @Test
    void parkingSaysThatItMissesGrpcConsumers() {
        WRITABLE.run(context -> {
            context.getBean(Coverage.class).hook(Coverage.Client.GRPC, "a listener", () -> {});
            assertThat(context.getBean(WebOperations.class)
                            .set("parked", Wiring.TRACE_ID)
                            .getBody()
                            .get("warnings"))
                    .asString()
                    .contains("no effect on consumers of the gRPC client");
        });
    }

    @Test
    void badInputIsNamedAndChangesNothing() {
        WRITABLE.run(context -> {
            WebOperations web = context.getBean(WebOperations.class);
            Map<String, Object> before = context.getBean(HopboundEndpoint.class).state();

            assertRefused(web.set("mode", "lo\nud"), 400, "The mode takes one of [off, observe, enforce], not 'lo?ud'");
            assertRefused(web.set("parked", "000"), 400, "whole of its chain id");
            assertRefused(web.unset("parked", "a b"), 400, "whole of its chain id");
            assertRefused(web.setForTopic("topics", "a.b", "off"), 400, "not 'a.b'");
            assertRefused(web.setForTopic("topics", "orders", "no"), 400, "not 'no'");
            assertRefused(web.setForTopic("parked", "orders", "off"), 400, "no such operation");
            assertRefused(web.set("park", "off"), 400, "no such operation");
            assertRefused(web.unset("mode", "off"), 400, "no such operation");

            assertThat(context.getBean(HopboundEndpoint.class).state()).isEqualTo(before);
            assertThat(web.unset("parked", "r-1").getBody()).containsEntry("result", "The chain r-1 was not parked.");
        });
    }

    @Test
    void aServiceWithNoClientSaysSo() {
        WRITABLE.withClassLoader(new FilteredClassLoader(Coverage.REMOTING_CLIENT))
                .run(context -> {
                    WebOperations web = context.getBean(WebOperations.class);
                    assertRefused(web.set("parked", Wiring.TRACE_ID), 409, "Parking can have no effect here");
                    assertRefused(web.set("mode", "off"), 409, "no RocketMQ client");
                });
    }

    private static void assertRefused(WebEndpointResponse<Map<String, Object>> response, int status, String cause) {
        assertThat(response.getStatus()).isEqualTo(status);
        assertThat(response.getBody().get("error")).asString().contains(cause);
    }

    private static RocketMqTracing tracing() {
        return RocketMqTracing.create(OpenTelemetry.noop());
    }

    @SuppressWarnings("unchecked")
    private static Map<String, String> settings(ApplicationContext context) {
        Object byBean = context.getBean(HopboundEndpoint.class).state().get("settings");
        return ((Map<String, Map<String, String>>) byBean).get("rocketMqTracing");
    }

    private Object invoke(String operation, Object... arguments) throws Exception {
        return server.invoke(mbean(), operation, arguments, null);
    }

    private static ObjectName mbean() throws Exception {
        return new ObjectName("org.springframework.boot:type=Endpoint,name=Hopbound");
    }
}
