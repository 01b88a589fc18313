package dev.hopbound.kafka;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Folds long paths and drops piled-up tracing headers before the application sees a record, so that any producer resends
 * a small one. It never makes a record larger, and makes no spans. List it last in {@code interceptor.classes}.
 *
 * @param <K> the record's key
 * @param <V> the record's value
 */
public final class HopboundConsumerInterceptor<K, V> implements ConsumerInterceptor<K, V> {
    private final ClientEditor editor = new ClientEditor();

    /** For the Kafka client, which makes its interceptors by name. */
    public HopboundConsumerInterceptor() {}

    @Override
    public void configure(Map<String, ?> config) {
        editor.configure(config);
    }

    @Override
    public ConsumerRecords<K, V> onConsume(ConsumerRecords<K, V> records) {
        LastPoll.forget();
        for (TopicPartition partition : records.partitions()) {
            // Not by an iterator, which OpenTelemetry takes for the application's processing, and makes spans for.
            for (ConsumerRecord<?, ?> record : records.records(partition).toArray(new ConsumerRecord<?, ?>[0])) {
                editor.get().compact(record.headers());
                LastPoll.note(record.headers());
            }
        }
        return records;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void close() {
        LastPoll.forget();
    }
}
