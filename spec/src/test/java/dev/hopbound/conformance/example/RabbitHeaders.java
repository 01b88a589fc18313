package dev.hopbound.conformance.example;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.LongString;
import dev.hopbound.HeaderCarrier;
import dev.hopbound.HeaderEditor;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.SizeLimits;
import dev.hopbound.Transport;
import io.opentelemetry.context.Context;
import java.util.HashMap;
import java.util.Map;

public class RabbitHeaders implements HeaderCarrier<Map<String, Object>> {
    // AMQP spends six bytes on the type and the two lengths of a text header.
    private static final HeaderEditor<Map<String, Object>> EDITOR = HopboundPropagator.create()
            .editor(new RabbitHeaders(), SizeLimits.ofBytes(65_536).withFieldOverhead(6))
            .withTransport(Transport.RABBITMQ);

    public static Context contextOf(BasicProperties delivered) {
        return EDITOR.extract(copyOfHeaders(delivered));
    }

    public static BasicProperties beforePublish(BasicProperties properties) {
        Map<String, Object> headers = copyOfHeaders(properties);
        EDITOR.inject(Context.current(), headers);
        return properties.builder().headers(headers).build();
    }

    private static Map<String, Object> copyOfHeaders(BasicProperties properties) {
        return properties.getHeaders() == null ? new HashMap<>() : new HashMap<>(properties.getHeaders());
    }

    @Override
    public Iterable<String> keys(Map<String, Object> headers) {
        return headers.keySet();
    }

    @Override
    public String get(Map<String, Object> headers, String key) {
        // Text is sent as a String, and arrives as a LongString.
        Object value = headers.get(key);
        return value instanceof String || value instanceof LongString ? value.toString() : null;
    }

    @Override
    public void set(Map<String, Object> headers, String key, String value) {
        headers.put(key, value);
    }

    @Override
    public void remove(Map<String, Object> headers, String key) {
        headers.remove(key);
    }
}
