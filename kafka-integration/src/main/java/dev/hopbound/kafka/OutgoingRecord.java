package dev.hopbound.kafka;

import java.util.Iterator;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * A record with the tracing headers of one send. The caller's record gets none of those, but all else that it would get
 * untraced: the edits of serializers and later interceptors, and the client's seal.
 */
final class OutgoingRecord<K, V> extends ProducerRecord<K, V> {
    private final Headers headers;

    OutgoingRecord(ProducerRecord<K, V> callers, Headers edited) {
        super(callers.topic(), callers.partition(), callers.timestamp(), callers.key(), callers.value(), edited);
        headers = new WritingThrough(edited, callers.headers());
    }

    @Override
    public Headers headers() {
        return headers;
    }

    /** The client seals headers only of this class. Each write goes to the caller's first, which may be sealed. */
    private static final class WritingThrough extends RecordHeaders {
        private final Headers callers;

        WritingThrough(Headers edited, Headers callers) {
            super(edited);
            this.callers = callers;
        }

        /** The other {@code add} calls this one. */
        @Override
        public Headers add(Header header) {
            callers.add(header);
            return super.add(header);
        }

        @Override
        public Headers remove(String key) {
            callers.remove(key);
            for (Iterator<Header> own = super.iterator(); own.hasNext(); ) {
                if (own.next().key().equals(key)) {
                    own.remove();
                }
            }
            return this;
        }

        @Override
        public Iterator<Header> iterator() {
            Iterator<Header> own = super.iterator();
            return new Iterator<Header>() {
                private @Nullable Header last;

                @Override
                public boolean hasNext() {
                    return own.hasNext();
                }

                @Override
                public Header next() {
                    last = own.next();
                    return last;
                }

                @Override
                public void remove() {
                    removeFromCallers(last);
                    last = null;
                    own.remove();
                }
            };
        }

        @Override
        public void setReadOnly() {
            super.setReadOnly();
            if (callers instanceof RecordHeaders) {
                ((RecordHeaders) callers).setReadOnly();
            }
        }

        @SuppressWarnings("ReferenceEquality") // An equal header may stand beside it.
        private void removeFromCallers(@Nullable Header header) {
            for (Iterator<Header> theirs = callers.iterator(); theirs.hasNext(); ) {
                if (theirs.next() == header) {
                    theirs.remove();
                    return;
                }
            }
        }
    }
}
