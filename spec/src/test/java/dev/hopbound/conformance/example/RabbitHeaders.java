package dev.hopbound.conformance.example;

import com.rabbitmq.client.LongString;
import dev.hopbound.HeaderCarrier;
import java.util.Map;

public class RabbitHeaders implements HeaderCarrier<Map<String, Object>> {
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
