package dev.hopbound.conformance.example;

import static java.util.Collections.nCopies;
import static java.util.Collections.singletonMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.impl.AMQImpl;
import dev.hopbound.Chain;
import io.opentelemetry.context.Scope;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Runs what the manual says of {@link RabbitHeaders}, on frames that RabbitMQ's client encodes and decodes. */
class RabbitLoopTest {
    @Test
    void aRepublishedMessageKeepsItsSizeItsCountAndItsOwnHeaders() throws IOException {
        Map<String, Object> headers = new HashMap<>();
        headers.put("rpcId", "1" + String.join("", nCopies(999, ".1")));
        headers.put("attempt", 3);
        BasicProperties message = delivered(withHeaders(headers));
        Set<Integer> sizes = new HashSet<>();

        for (int hops = 1_000; hops < 1_100; hops++) {
            try (Scope scope = RabbitHeaders.contextOf(message).makeCurrent()) {
                assertThat(Chain.current().getHops()).isEqualTo(hops);
                message = delivered(RabbitHeaders.beforePublish(message));
            }
            sizes.add(sizeOf(message));
        }

        assertThat(sizes).hasSize(1);
        assertThat(message.getHeaders()).containsEntry("attempt", 3);
        assertThat(message.getHeaders().get("rpcId").toString()).hasSize(37);
    }

    @Test
    void aMessageWithNoHeadersStartsAChain() throws IOException {
        BasicProperties message = delivered(RabbitHeaders.beforePublish(new BasicProperties()));

        assertThat(Chain.fromContext(RabbitHeaders.contextOf(message)).getHops())
                .isEqualTo(1);
    }

    @Test
    void aTextHeaderCostsSixBytesMoreThanItsKeyAndValue() throws IOException {
        assertThat(sizeOf(withHeaders(singletonMap("k", "v"))) - sizeOf(withHeaders(new HashMap<>())))
                .isEqualTo(2 + 6);
    }

    private static BasicProperties withHeaders(Map<String, Object> headers) {
        return new BasicProperties.Builder().headers(headers).build();
    }

    private static BasicProperties delivered(BasicProperties sent) throws IOException {
        return (BasicProperties)
                AMQImpl.readContentHeaderFrom(sent.toFrame(1, 0).getInputStream());
    }

    private static int sizeOf(BasicProperties message) throws IOException {
        return message.toFrame(1, 0).size();
    }
}
