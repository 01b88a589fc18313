package dev.hopbound.conformance;

import dev.hopbound.HeaderCarrier;
import io.grpc.InternalMetadata;
import io.grpc.Metadata;
import java.util.ArrayList;
import java.util.List;

/** gRPC folds the case of keys, lets them repeat, and has only printable ASCII in its values. */
class GrpcMetadataTest extends EditorContract<Metadata> implements HeaderCarrier<Metadata> {
    @Override
    protected boolean allowsKey(String key) {
        return key.matches("[A-Za-z0-9_.-]+");
    }

    @Override
    protected boolean allowsValue(String value) {
        return value.chars().allMatch(c -> c >= ' ' && c <= '~');
    }

    @Override
    protected Metadata newMessage() {
        return new Metadata();
    }

    @Override
    protected HeaderCarrier<Metadata> carrier() {
        return this;
    }

    @Override
    protected void addHeader(Metadata headers, String key, String value) {
        headers.put(text(key), value);
    }

    @Override
    protected Metadata overTheWire(Metadata headers) {
        return InternalMetadata.newMetadata(InternalMetadata.serialize(headers));
    }

    @Override
    public Iterable<String> keys(Metadata headers) {
        List<String> keys = new ArrayList<>();
        for (String key : headers.keys()) {
            headers.getAll(text(key)).forEach(value -> keys.add(key));
        }
        return keys;
    }

    @Override
    public String get(Metadata headers, String key) {
        return headers.get(text(key));
    }

    @Override
    public void set(Metadata headers, String key, String value) {
        // The name of a baggage entry becomes part of a uberctx-* key, and may have any sign.
        if (allowsKey(key)) {
            remove(headers, key);
            headers.put(text(key), value);
        }
    }

    @Override
    public void remove(Metadata headers, String key) {
        headers.discardAll(text(key));
    }

    @Override
    public List<String> getAll(Metadata headers, String key) {
        List<String> values = new ArrayList<>();
        if (headers.containsKey(text(key))) {
            headers.getAll(text(key)).forEach(values::add);
        }
        return values;
    }

    @Override
    public void replaceValues(Metadata headers, String key, int from, int to, String value) {
        List<String> values = getAll(headers, key);
        values.subList(from, to).clear();
        if (value != null) {
            values.add(from, value);
        }
        remove(headers, key);
        values.forEach(kept -> headers.put(text(key), kept));
    }

    private static Metadata.Key<String> text(String key) {
        return Metadata.Key.of(key, Metadata.ASCII_STRING_MARSHALLER);
    }
}
