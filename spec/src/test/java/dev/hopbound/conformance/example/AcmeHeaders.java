package dev.hopbound.conformance.example;

import dev.hopbound.Dialect;
import dev.hopbound.HeaderCarrier;
import dev.hopbound.HeaderEditor;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.SizeLimits;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.util.Map;

public final class AcmeHeaders {
    static final Dialect ACME = Dialect.builder("acme")
            .pathKey("Acme-Path")
            .traceIdKey("Acme-Trace")
            .neverShedKey("Acme-Load-Test")
            .build();
    static final HeaderEditor<Map<String, String>> EDITOR = HopboundPropagator.builder()
            .addDialect(ACME)
            .build()
            .editor(HeaderCarrier.ofMap(), SizeLimits.ofBytes(4096));

    public static void deliver(Map<String, String> headers, Runnable listener) {
        try (Scope scope = EDITOR.extract(headers).makeCurrent()) {
            listener.run();
        }
    }

    public static void beforeSend(Map<String, String> headers) {
        EDITOR.inject(Context.current(), headers);
    }
}
