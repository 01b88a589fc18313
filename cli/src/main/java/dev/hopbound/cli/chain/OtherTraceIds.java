package dev.hopbound.cli.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the trace id of a tracer whose headers the library only keeps from piling up. */
final class OtherTraceIds {
    private static final String SKYWALKING = "sw8";

    /** For each key, where a value has the id. */
    private static final Map<String, Pattern> SHAPES = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    static {
        add("(\\p{XDigit}{16,32}+)-", "b3", "sentry-trace");
        add("(\\p{XDigit}{8,32}+)(?![^,\\s])", "X-B3-TraceId", "X-INSTANA-T", "X_INSTANA_T", "ot-tracer-traceid");
        add("([0-9]{1,20}+)(?![^,\\s])", "x-datadog-trace-id");
        add("\\p{XDigit}{2}-(\\p{XDigit}{32})-", "elastic-apm-traceparent", "elasticapmtraceparent");
        add("(?:\\w++=[^;,]*+; ?){0,8}?Root=(1-\\p{XDigit}{8}-\\p{XDigit}{24})", "X-Amzn-Trace-Id");
        add("[01]-((?:[A-Za-z0-9+/]{4}){0,32}+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)-", SKYWALKING);
    }

    private OtherTraceIds() {}

    private static void add(String shape, String... keys) {
        for (String key : keys) {
            SHAPES.put(key, Pattern.compile("(?:^|,) ?" + shape));
        }
    }

    /** Of several tracers' ids it takes that of the first key, so that each message of a chain gives the same. */
    static @Nullable String in(Map<String, String> properties) {
        TreeMap<String, String> ids = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        properties.forEach((key, value) -> {
            Pattern shape = SHAPES.get(key);
            String id = shape == null ? "" : newest(shape.matcher(value));
            // Tracers write zeros for "no trace".
            if (!id.chars().allMatch(digit -> digit == '0')) {
                ids.put(
                        key,
                        key.equalsIgnoreCase(SKYWALKING)
                                ? new String(Base64.getDecoder().decode(id), UTF_8)
                                : id);
            }
        });
        return ids.isEmpty() ? null : ids.firstEntry().getValue();
    }

    /** Values that have piled up are joined by commas. */
    private static String newest(Matcher values) {
        String id = "";
        while (values.find()) {
            id = values.group(1);
        }
        return id;
    }
}
