package dev.hopbound.benchmarks;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.sdk.HopboundSdk;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.context.propagation.TextMapSetter;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SdkTracerProviderBuilder;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.jspecify.annotations.Nullable;

/** The carriers and SDKs that the benchmarks share. */
final class Inputs {
    private static final List<String> SERVICES = List.of("AlertService", "Billing", "order-gateway", "InventorySync");

    private static final TextMapSetter<Map<String, String>> SETTER = (carrier, key, value) -> {
        if (carrier != null) {
            carrier.put(key, value);
        }
    };

    private static final TextMapGetter<Map<String, String>> GETTER = new TextMapGetter<>() {
        @Override
        @SuppressWarnings("deprecation")
        public Iterable<String> keys(Map<String, String> carrier) {
            return carrier.keySet();
        }

        @Override
        public @Nullable String get(@Nullable Map<String, String> carrier, String key) {
            return carrier == null ? null : carrier.get(key);
        }
    };

    private Inputs() {}

    static Context extract(TextMapPropagator propagator, Map<String, String> in) {
        return propagator.extract(Context.root(), in, GETTER);
    }

    /** Extracts and injects. The target is reused, so that only the propagator's own work counts. */
    static Map<String, String> hop(TextMapPropagator propagator, Map<String, String> in, Map<String, String> out) {
        propagator.inject(extract(propagator, in), out, SETTER);
        return out;
    }

    /** Returns the two W3C fields of a message that has made about so many hops, with ids of its own. */
    static Map<String, String> w3c(Random random, int hops, boolean sampled) {
        String spanId = hex(random, 16);
        String traceParent = "00-" + hex(random, 32) + "-" + spanId + (sampled ? "-01" : "-00");
        int depth = 1 + random.nextInt(20);
        String lineage = String.format(
                Locale.ROOT, "hb=10-%08d-%05d-%s-%s", hops + depth, depth, hex(random, 32), spanId.substring(8));
        return received(Map.of("traceparent", traceParent, "tracestate", lineage));
    }

    /** Returns the properties of a message like the incident's, once Hopbound has sent it. */
    static Map<String, String> incident(Random random) {
        String service = SERVICES.get(random.nextInt(SERVICES.size()));
        Map<String, String> properties = new HashMap<>(Map.of(
                "uber-trace-id",
                String.join("%3A", hex(random, 32), hex(random, 16), hex(random, 16), "0"),
                "uberctx-us_app",
                service,
                "uberctx-us",
                "asyncSend%3Aalert_delay_" + hex(random, 1 + random.nextInt(9)),
                "rpcId",
                path(200 + random.nextInt(32_000)),
                "reqId",
                hex(random, 32),
                "clientAppId",
                service,
                "KEYS",
                Long.toString(random.nextLong(10_000_000_000_000_000L)),
                "TAGS",
                "remind",
                "UNIQ_KEY",
                messageId(random),
                "WAIT",
                "true"));
        return received(hop(HopboundPropagator.create(), properties, new HashMap<>(properties)));
    }

    /** Returns a map of the usual capacity, with strings that are not the same objects as any constant. */
    private static Map<String, String> received(Map<String, String> properties) {
        return new HashMap<>(decoded(properties));
    }

    /** Returns the properties as RocketMQ's client hands them over. Its map has 128 buckets, which are slow to list. */
    static Map<String, String> decoded(Map<String, String> properties) {
        return MessageDecoder.string2messageProperties(MessageDecoder.messageProperties2String(properties));
    }

    static String messageId(Random random) {
        return hex(random, 32).toUpperCase(Locale.ROOT);
    }

    static String hex(Random random, int digits) {
        byte[] bytes = new byte[digits];
        random.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes).substring(digits);
    }

    static String path(int length) {
        Random random = new Random(1);
        StringBuilder path = new StringBuilder("1");
        while (path.length() < length) {
            path.append('.').append(random.nextInt(20) == 0 ? 2 + random.nextInt(19) : 1);
        }
        return path.toString();
    }

    static OpenTelemetry hopboundSdk(Sampler sampler) {
        return HopboundSdk.builder(tracerProvider(), sampler, HopboundPropagator.create())
                .build();
    }

    /** Its processor does nothing. Without one, the SDK would record no span. */
    static SdkTracerProviderBuilder tracerProvider() {
        return SdkTracerProvider.builder().addSpanProcessor(new SpanProcessor() {
            @Override
            public void onStart(Context parentContext, ReadWriteSpan span) {}

            @Override
            public boolean isStartRequired() {
                return false;
            }

            @Override
            public void onEnd(ReadableSpan span) {}

            @Override
            public boolean isEndRequired() {
                return true;
            }
        });
    }
}
