package dev.hopbound.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hopbound.HeaderCarrier;
import dev.hopbound.HeaderEditor;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.SizeLimits;
import dev.hopbound.internal.SettingNames;
import dev.hopbound.internal.Version;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** A record's headers as a carrier. A key may repeat, and a value is bytes that need not be text. */
final class KafkaHeaders implements HeaderCarrier<Headers> {
    /** Returns an editor with the {@code otel.hopbound.*} settings of the client, or else of the system. */
    static HeaderEditor<Headers> editor(Map<String, ?> clientConfig) {
        Version.require("hopbound-kafka", Version.AT_COMPILE_TIME);
        clientConfig.keySet().forEach(SettingNames::check);
        try {
            return HopboundPropagator.builder()
                    .applySettings(name -> textOf(clientConfig.get(name)))
                    .build()
                    .editor(new KafkaHeaders(), SizeLimits.none());
        } catch (IllegalArgumentException e) {
            throw new ConfigException(e.getMessage());
        }
    }

    @Override
    public Iterable<String> keys(Headers headers) {
        List<String> keys = new ArrayList<>();
        headers.forEach(header -> keys.add(header.key()));
        return keys;
    }

    @Override
    public @Nullable String get(Headers headers, String key) {
        Header newest = headers.lastHeader(key);
        byte[] bytes = newest == null ? null : newest.value();
        if (bytes == null) {
            return null;
        }
        String text = new String(bytes, UTF_8);
        // Decoding puts U+FFFD for whatever is not UTF-8.
        return text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), bytes) ? text : null;
    }

    @Override
    public void set(Headers headers, String key, String value) {
        headers.remove(key).add(key, value.getBytes(UTF_8));
    }

    @Override
    public void remove(Headers headers, String key) {
        headers.remove(key);
    }

    /** A client's configuration holds numbers and lists as well as text. */
    private static @Nullable String textOf(@Nullable Object setting) {
        if (setting instanceof Collection) {
            // A blank text means "not set", so even an empty list gets a comma.
            return ((Collection<?>) setting).stream().map(String::valueOf).collect(Collectors.joining(",", "", ","));
        }
        return setting == null ? null : setting.toString();
    }
}
