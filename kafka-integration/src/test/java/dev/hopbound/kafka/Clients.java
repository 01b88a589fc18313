package dev.hopbound.kafka;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Stock Kafka clients for one topic. */
final class Clients {
    static final Map<String, ?> PLAIN = Collections.emptyMap();
    static final Map<String, ?> HOPBOUND_PRODUCER =
            Collections.singletonMap("interceptor.classes", "dev.hopbound.kafka.HopboundProducerInterceptor");
    static final Map<String, ?> HOPBOUND_CONSUMER =
            Collections.singletonMap("interceptor.classes", "dev.hopbound.kafka.HopboundConsumerInterceptor");

    private final String address;
    private final String topic;

    Clients(String address, String topic) {
        this.address = address;
        this.topic = topic;
    }

    /** Returns what a producer with Kafka's own serializers tells its interceptor. */
    static Map<String, Object> textProducerConfig() {
        Map<String, Object> config = new HashMap<>(HOPBOUND_PRODUCER);
        config.put("key.serializer", StringSerializer.class);
        config.put("value.serializer", StringSerializer.class);
        return config;
    }

    <V> Producer<String, V> producer(Map<String, ?> extra) {
        Map<String, Object> config = configWith(extra);
        config.put("linger.ms", 0);
        config.putIfAbsent("value.serializer", StringSerializer.class.getName());
        return new KafkaProducer<>(config, new StringSerializer(), null);
    }

    /** Returns a consumer that starts at the topic's first record, and gets one record a poll. */
    Consumer<String, String> consumer(Map<String, ?> extra) {
        Map<String, Object> config = configWith(extra);
        config.put("max.poll.records", 1);
        config.put("fetch.max.wait.ms", 20);
        Consumer<String, String> consumer =
                new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
        TopicPartition partition = new TopicPartition(topic, 0);
        consumer.assign(Collections.singleton(partition));
        consumer.seek(partition, 0);
        return consumer;
    }

    ProducerRecord<String, String> record(Headers headers) {
        return record("value", headers);
    }

    ProducerRecord<String, String> record(String value, Headers headers) {
        return new ProducerRecord<>(topic, null, "key", value, headers);
    }

    /** Returns an iterator over one record. OpenTelemetry's process span lasts until the iterator is used again. */
    static Iterator<ConsumerRecord<String, String>> poll(Consumer<String, String> consumer) {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        while (deadline - System.nanoTime() > 0) {
            Iterator<ConsumerRecord<String, String>> records =
                    consumer.poll(Duration.ofSeconds(1)).iterator();
            if (records.hasNext()) {
                return records;
            }
        }
        throw new AssertionError("No record came");
    }

    static Headers next(Consumer<String, String> consumer) {
        return poll(consumer).next().headers();
    }

    private Map<String, Object> configWith(Map<String, ?> extra) {
        Map<String, Object> config = new HashMap<>(extra);
        config.put("bootstrap.servers", address);
        config.put("enable.metrics.push", false);
        config.put("retry.backoff.ms", 20);
        return config;
    }
}
