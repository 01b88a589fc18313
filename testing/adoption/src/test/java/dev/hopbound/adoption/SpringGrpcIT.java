package dev.hopbound.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedProxy.Resolver.class)
class SpringGrpcIT {
    @Test
    void listenersTemplatesAndProducerBeansAreWrapped(SharedProxy proxy) throws Exception {
        try (Service service = new Service(proxy.shared, "spring-grpc", "3.5")) {
            proxy.shared.setMessageType(service.topic, "NORMAL");
            BootService.exporting(service)
                    .running("GrpcApplication")
                    .onJava17()
                    .set(Actuator.EXPOSURE, "hopbound")
                    .set(Actuator.ACCESS, "unrestricted")
                    .set("hopbound.depth.cap", ResendChain.DEPTH_CAP)
                    .set("rocketmq.producer.endpoints", proxy.endpoint)
                    .set("rocketmq.producer.topic", service.topic)
                    .set("rocketmq.producer.ssl-enabled", false)
                    .set("rocketmq.producer.request-timeout", 60);

            ResendChain chain = ResendChain.through(service);

            theEndpointListsTheChainAndCannotParkIt(new Actuator(service));
            chain.isBounded().isTraced();
            assertThat(chain.resent())
                    .extracting(SpringGrpcIT::sizeWithoutSpringsHeaders)
                    .isSortedAccordingTo(Comparator.reverseOrder());
            assertThat(service.output().lines())
                    .filteredOn("Decorated, in a span: true"::equals)
                    .hasSize(ResendChain.RESENDS + 1);

            assertThat(service.output())
                    .contains("the bean 'rocketMQClientTemplate'", "the bean 'extendedGrpcTemplate'")
                    .contains("the bean 'plainProducer'", "the listener of the group '" + service.topic + "'")
                    .doesNotContain("Hopbound leaves", "has hooked none");
        }
    }

    private static void theEndpointListsTheChainAndCannotParkIt(Actuator actuator) throws Exception {
        assertThat(actuator.state().at("/longestChains/0/chainId").asText()).isEqualTo(ResendChain.CHAIN_ID);
        assertThat(actuator.call("POST", "/parked/" + ResendChain.CHAIN_ID, 409)
                        .get("error")
                        .asText())
                .contains("the gRPC client cannot");
        actuator.call("POST", "/topics/audit/off", 200);
        assertThat(actuator.state()
                        .at("/settings/hopboundGrpcTracing/hopbound.rocketmq.topic.modes")
                        .asText())
                .isEqualTo("audit=off");
    }

    /** A template adds these headers, and a plain producer does not. Each also costs two separators. */
    private static int sizeWithoutSpringsHeaders(MessageExt message) {
        return message.getStoreSize()
                - Stream.of("id", "timestamp", "contentType")
                        .filter(message.getProperties()::containsKey)
                        .mapToInt(key -> key.length() + message.getProperty(key).length() + 2)
                        .sum();
    }
}
