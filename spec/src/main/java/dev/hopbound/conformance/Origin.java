package dev.hopbound.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.commons.codec.net.URLCodec;
import org.jspecify.annotations.Nullable;

/** The tracing fields that a chain's first message came with. */
final class Origin {
    enum Headers {
        W3C,
        JAEGER,
        BOTH,
        NONE
    }

    /** A path in one dialect. */
    static final class Legacy {
        final PathFormat dialect;
        final String path;
        final @Nullable String traceId;
        final boolean lowerCaseKeys;

        Legacy(PathFormat dialect, String path, @Nullable String traceId, boolean lowerCaseKeys) {
            this.dialect = dialect;
            this.path = path;
            // Written and read back, since a user's dialect may have no key for a trace id.
            this.traceId = dialect.traceIdIn(dialect.write(path, traceId));
            this.lowerCaseKeys = lowerCaseKeys;
        }
    }

    static final String OTHER_VENDOR = "other=t61rcWkgMzE";

    private static final String TRACE_ID = "7c1d52e09ab34f6688d0c4a1f2e3b597";
    private static final String SPAN_ID = "19f4c2aa07d3e6b1";

    final Headers headers;
    final boolean sampled;
    final @Nullable Legacy legacy;
    final Map<String, String> baggage;
    final boolean otherVendor;

    /** The count in an {@code hb} member, or 0 for none. */
    private final int earlierHops;

    Origin(
            Headers headers,
            boolean sampled,
            @Nullable Legacy legacy,
            Map<String, String> baggage,
            boolean otherVendor,
            int earlierHops) {
        this.headers = headers == Headers.NONE && legacy == null ? Headers.W3C : headers;
        this.sampled = sampled;
        this.legacy = legacy;
        this.baggage = baggage;
        this.otherVendor = otherVendor && hasW3c();
        this.earlierHops = hasW3c() ? earlierHops : 0;
    }

    int hops() {
        return Math.max(Math.max(1, earlierHops), legacy == null ? 0 : Paths.levels(legacy.path));
    }

    /** Returns the dialects that the chain's legacy services speak. */
    List<PathFormat> dialects() {
        return legacy == null ? Collections.emptyList() : Collections.singletonList(legacy.dialect);
    }

    /** Returns whether the chain id comes from a legacy trace id, and so outlives the W3C headers. */
    boolean isDerived() {
        return headers == Headers.NONE && legacy != null && legacy.traceId != null;
    }

    Map<String, String> fields() {
        Map<String, String> fields = new LinkedHashMap<>();
        if (hasW3c()) {
            fields.put(Messages.TRACEPARENT, "00-" + TRACE_ID + "-" + SPAN_ID + (sampled ? "-01" : "-00"));
            fields.put(Messages.TRACESTATE, traceState());
        }
        if (headers == Headers.JAEGER || headers == Headers.BOTH) {
            String colon = headers == Headers.JAEGER ? "%3A" : ":";
            fields.put(Messages.JAEGER, String.join(colon, TRACE_ID, SPAN_ID, "0", sampled ? "1" : "0"));
        }
        StringJoiner members = new StringJoiner(",");
        baggage.forEach((key, value) -> {
            if (headers == Headers.JAEGER && !value.isEmpty()) {
                fields.put("uberctx-" + key, percentEncode(value));
            } else {
                members.add(key + "=" + percentEncode(value));
            }
        });
        fields.put(Messages.BAGGAGE, members.toString());
        fields.values().removeIf(String::isEmpty);
        if (legacy != null) {
            boolean lowerCase = legacy.lowerCaseKeys;
            legacy.dialect
                    .write(legacy.path, legacy.traceId)
                    .forEach((key, value) -> fields.put(lowerCase ? key.toLowerCase(Locale.ROOT) : key, value));
        }
        return fields;
    }

    private boolean hasW3c() {
        return headers == Headers.W3C || headers == Headers.BOTH;
    }

    private String traceState() {
        StringJoiner members = new StringJoiner(",");
        if (otherVendor) {
            members.add(OTHER_VENDOR);
        }
        if (earlierHops > 0) {
            members.add(
                    String.format(Locale.ROOT, "hb=10-%08d-00001-%s-%s", earlierHops, TRACE_ID, SPAN_ID.substring(8)));
        }
        return members.toString();
    }

    private static String percentEncode(String value) {
        return new String(URLCodec.encodeUrl(null, value.getBytes(UTF_8)), UTF_8).replace("+", "%20");
    }
}
