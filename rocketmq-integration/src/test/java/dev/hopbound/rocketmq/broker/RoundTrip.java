package dev.hopbound.rocketmq.broker;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONReader;
import com.alibaba.fastjson2.JSONWriter;
import com.caucho.hessian.io.Hessian2Input;
import com.caucho.hessian.io.Hessian2Output;
import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.jsontype.BasicPolymorphicTypeValidator;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;

/** Serializers that write class names, as an outbox, a cache or an RPC framework uses them on a message. */
public enum RoundTrip {
    KRYO {
        @Override
        public Message of(Message message) {
            Kryo kryo = KRYOS.get();
            Output bytes = new Output(1_024, -1);
            kryo.writeClassAndObject(bytes, message);
            return (Message) kryo.readClassAndObject(new Input(bytes.toBytes()));
        }
    },
    JACKSON {
        @Override
        public Message of(Message message) throws IOException {
            return MAPPER.readValue(MAPPER.writeValueAsBytes(message), Message.class);
        }
    },
    HESSIAN {
        @Override
        public Message of(Message message) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            Hessian2Output output = new Hessian2Output(bytes);
            output.writeObject(withoutAddresses(message));
            output.close();
            return (Message) new Hessian2Input(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        }
    },
    FASTJSON2 {
        @Override
        public Message of(Message message) {
            String json = JSON.toJSONString(
                    withoutAddresses(message), JSONWriter.Feature.WriteClassName, JSONWriter.Feature.FieldBased);
            return JSON.parseObject(
                    json,
                    Message.class,
                    JSONReader.autoTypeFilter("org.apache.rocketmq.", "java.util.", "dev.hopbound."),
                    JSONReader.Feature.FieldBased);
        }
    };

    private static final ThreadLocal<Kryo> KRYOS = ThreadLocal.withInitial(() -> {
        Kryo kryo = new Kryo();
        kryo.setRegistrationRequired(false);
        kryo.register(InetSocketAddress.class, new JavaSerializer());
        return kryo;
    });
    private static final ObjectMapper MAPPER = new ObjectMapper()
            .setVisibility(PropertyAccessor.ALL, Visibility.NONE)
            .setVisibility(PropertyAccessor.FIELD, Visibility.ANY)
            .activateDefaultTyping(
                    BasicPolymorphicTypeValidator.builder()
                            .allowIfSubType(Object.class)
                            .build(),
                    ObjectMapper.DefaultTyping.NON_FINAL);

    public abstract Message of(Message message) throws IOException;

    /** For a serializer that reflects on a delivery's socket addresses, which Java 17 forbids. The map is the same. */
    private static Message withoutAddresses(Message message) {
        Message plain = new Message(message.getTopic(), message.getBody());
        MessageAccessor.setProperties(plain, message.getProperties());
        return plain;
    }
}
