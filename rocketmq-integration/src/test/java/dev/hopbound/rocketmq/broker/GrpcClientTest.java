package dev.hopbound.rocketmq.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.Chain;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.rocketmq.GrpcPropagation;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.Map;
import org.apache.rocketmq.client.apis.ClientServiceProvider;
import org.apache.rocketmq.client.apis.message.Message;
import org.apache.rocketmq.client.apis.message.MessageBuilder;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.junit.jupiter.api.Test;

/** The documented use of {@link GrpcPropagation}, with the gRPC client's own message builder. No proxy runs. */
class GrpcClientTest {
    private static final int PROXY_LIMIT = 16 * 1024;

    private final ClientServiceProvider provider = ClientServiceProvider.loadService();
    private final Telemetry telemetry = new Telemetry(Sampler.alwaysOn(), HopboundPropagator.create());
    private final GrpcPropagation propagation = GrpcPropagation.create(telemetry.openTelemetry);

    @Test
    void aResentMessageKeepsItsChainAndItsSize() {
        Map<String, String> legacy = Messages.legacy("orders", "", 16_000, true).getProperties();

        Message first = resend(legacy, "orders", new byte[1]);
        Message second = resend(first.getProperties(), "orders", new byte[1]);

        Messages.assertCompacted(first.getProperties());
        assertThat(bytesOf(second)).isEqualTo(bytesOf(first));
        Chain chain = Chain.fromContext(propagation.extract(second.getProperties()));
        assertThat(chain.getId()).isEqualTo(Messages.LEGACY_TRACE_ID);
        assertThat(chain.getHops()).isEqualTo(8_003);
    }

    @Test
    void theBuilderAcceptsWhatBlankOrLargeBaggageLeaves() {
        Map<String, String> received = Messages.legacy("orders", "", 10, true).getProperties();
        received.put("baggage", "lane=,bulk=" + Messages.repeat("b", 4_000));
        received.put("padding", Messages.repeat("x", 14_000));

        Message message = resend(received, "orders", new byte[1]);

        assertThat(bytesOf(message)).isLessThan(PROXY_LIMIT);
        assertThat(message.getProperties()).containsKeys("traceparent", "padding");
    }

    private Message resend(Map<String, String> received, String topic, byte[] body) {
        try (Scope scope = propagation.extract(received).makeCurrent()) {
            MessageBuilder builder =
                    provider.newMessageBuilder().setTopic(topic).setBody(body);
            propagation.inject(Context.current(), received).forEach(builder::addProperty);
            return builder.build();
        }
    }

    private static int bytesOf(Message message) {
        return MessageDecoder.messageProperties2String(message.getProperties()).getBytes(UTF_8).length;
    }
}
