package dev.hopbound.kafka;

import dev.hopbound.Chain;
import dev.hopbound.Edit;
import io.opentelemetry.api.trace.TraceId;
import io.opentelemetry.context.Context;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Logger;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * Leaves one tracing context on a record, and folds its paths. That context is the current one, unless another tracer has
 * written its own for this send, or there is none. It makes no spans. List it last in {@code interceptor.classes}.
 *
 * @param <K> the record's key
 * @param <V> the record's value
 */
public final class HopboundProducerInterceptor<K, V> implements ProducerInterceptor<K, V> {
    private static final Logger logger = Logger.getLogger(HopboundProducerInterceptor.class.getName());
    private static final String TRACEPARENT = "traceparent";

    private final AtomicBoolean warned = new AtomicBoolean();
    private final ClientEditor editor = new ClientEditor();
    private @Nullable GrownHeaders grown;
    private RequestLimit limit = new RequestLimit(Collections.emptyMap());

    /** For the Kafka client, which makes its interceptors by name. */
    public HopboundProducerInterceptor() {}

    @Override
    public void configure(Map<String, ?> config) {
        grown = new GrownHeaders(editor.configure(config), config);
        limit = new RequestLimit(config);
    }

    @Override
    public ProducerRecord<K, V> onSend(ProducerRecord<K, V> record) {
        Headers edited = new RecordHeaders(record.headers());
        Edit edit = leaveOneContext(edited);
        if (grown != null) {
            grown.check(record.topic(), edited);
        }
        if (!edit.hasChanged()) {
            return record;
        }
        if (limit.admits(record, edited)) {
            return new OutgoingRecord<>(record, edited);
        }
        if (!limit.knowsSizes()
                && !Objects.equals(
                        edited.lastHeader(TRACEPARENT), record.headers().lastHeader(TRACEPARENT))) {
            warnOnce();
        }
        Headers compacted = new RecordHeaders(record.headers());
        return editor.get().compact(compacted).hasChanged() ? new OutgoingRecord<>(record, compacted) : record;
    }

    @Override
    public void onAcknowledgement(RecordMetadata metadata, Exception exception) {}

    @Override
    public void close() {
        if (grown != null) {
            grown.close();
        }
    }

    private Edit leaveOneContext(Headers headers) {
        Context current = Context.current();
        Chain chain = Chain.fromContext(current);
        // A chain that came as a bare path has hops, but no id until a span starts.
        boolean hasContext = TraceId.isValid(chain.getId()) || chain.getHops() > 0;
        return hasContext && !isAhead(Chain.fromContext(editor.get().extract(headers)), chain)
                ? editor.get().inject(current, headers)
                : editor.get().bound(headers);
    }

    /** A copied context is no further along than the current one. One that is, a tracer has just written. */
    private static boolean isAhead(Chain onRecord, Chain current) {
        boolean sameChain = onRecord.getId().equals(current.getId()) || !TraceId.isValid(current.getId());
        return sameChain && onRecord.getHops() > current.getHops();
    }

    private void warnOnce() {
        if (!warned.getAndSet(true)) {
            logger.warning("Kafka records leave without the current trace context. Hopbound cannot tell how large this"
                    + " producer's serializers or later interceptors make a record, so an added header could fail the"
                    + " send. Set " + RequestLimit.MAX_SERIALIZED_BYTES + " in the producer's configuration");
        }
    }
}
