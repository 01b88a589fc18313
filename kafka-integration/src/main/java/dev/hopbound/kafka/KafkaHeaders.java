package dev.hopbound.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hopbound.HeaderCarrier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** A record's headers as a carrier. A key may repeat, and a value is bytes that need not be text. */
final class KafkaHeaders implements HeaderCarrier<Headers> {
    @Override
    public Iterable<String> keys(Headers headers) {
        List<String> keys = new ArrayList<>();
        headers.forEach(header -> keys.add(header.key()));
        return keys;
    }

    @Override
    public @Nullable String get(Headers headers, String key) {
        return textIn(headers.lastHeader(key));
    }

    @Override
    public List<@Nullable String> getAll(Headers headers, String key) {
        List<@Nullable String> values = new ArrayList<>();
        headers.headers(key).forEach(header -> values.add(textIn(header)));
        return values;
    }

    @Override
    public void replaceValues(Headers headers, String key, int from, int to, @Nullable String value) {
        List<Header> all = new ArrayList<>();
        headers.headers(key).forEach(all::add);
        all.subList(from, to).clear();
        if (value != null) {
            all.add(from, new RecordHeader(key, value.getBytes(UTF_8)));
        }
        headers.remove(key);
        all.forEach(headers::add);
    }

    @Override
    public void set(Headers headers, String key, String value) {
        headers.remove(key).add(key, value.getBytes(UTF_8));
    }

    @Override
    public void remove(Headers headers, String key) {
        headers.remove(key);
    }

    private static @Nullable String textIn(@Nullable Header header) {
        byte[] bytes = header == null ? null : header.value();
        if (bytes == null) {
            return null;
        }
        String text = new String(bytes, UTF_8);
        // Decoding puts U+FFFD for whatever is not UTF-8.
        return text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), bytes) ? text : null;
    }
}
