package dev.hopbound.kafka;

import dev.hopbound.HeaderEditor;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.SizeLimits;
import dev.hopbound.Transport;
import dev.hopbound.internal.SettingNames;
import dev.hopbound.internal.Version;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** One interceptor's editor, with the {@code otel.hopbound.*} settings of its client, or else of the system. */
final class ClientEditor {
    private @Nullable HeaderEditor<Headers> editor;

    /** Returns the propagator that has those settings. */
    HopboundPropagator configure(Map<String, ?> clientConfig) {
        HopboundPropagator propagator = propagatorOf(clientConfig);
        editor = editorOf(propagator);
        return propagator;
    }

    /**
     * An application may make an interceptor itself and never configure it. The system's settings are read only then,
     * since a client could have overridden a bad one.
     */
    HeaderEditor<Headers> get() {
        if (editor == null) {
            editor = editorOf(propagatorOf(Collections.emptyMap()));
        }
        return editor;
    }

    private static HopboundPropagator propagatorOf(Map<String, ?> clientConfig) {
        Version.require("hopbound-kafka", Version.AT_COMPILE_TIME);
        clientConfig.keySet().forEach(SettingNames::check);
        try {
            return HopboundPropagator.builder()
                    .applySettings(name -> textOf(clientConfig.get(name)))
                    .build();
        } catch (IllegalArgumentException e) {
            throw new ConfigException(e.getMessage());
        }
    }

    private static HeaderEditor<Headers> editorOf(HopboundPropagator propagator) {
        return propagator.editor(new KafkaHeaders(), SizeLimits.none()).withTransport(Transport.KAFKA);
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
