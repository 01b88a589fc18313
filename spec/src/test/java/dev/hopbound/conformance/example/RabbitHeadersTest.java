package dev.hopbound.conformance.example;

import com.rabbitmq.client.impl.ValueReader;
import com.rabbitmq.client.impl.ValueWriter;
import dev.hopbound.HeaderCarrier;
import dev.hopbound.conformance.EditorContract;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

public class RabbitHeadersTest extends EditorContract<Map<String, Object>> {
    @Override
    protected Map<String, Object> newMessage() {
        return new HashMap<>();
    }

    @Override
    protected HeaderCarrier<Map<String, Object>> carrier() {
        return new RabbitHeaders();
    }

    @Override
    public Map<String, Object> overTheWire(Map<String, Object> headers) throws IOException {
        ByteArrayOutputStream wire = new ByteArrayOutputStream();
        new ValueWriter(new DataOutputStream(wire)).writeTable(headers);
        DataInputStream received = new DataInputStream(new ByteArrayInputStream(wire.toByteArray()));
        return new HashMap<>(new ValueReader(received).readTable());
    }
}
