package dev.hopbound.internal;

import io.opentelemetry.api.trace.SpanId;
import io.opentelemetry.api.trace.TraceId;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** Ids that every service arrives at alike, and random ones for where there is no SDK to make them. */
final class TraceIds {
    private TraceIds() {}

    static String fromLegacy(String legacyTraceId) {
        String lowerCase = legacyTraceId.toLowerCase(Locale.ROOT);
        return TraceId.isValid(lowerCase) ? lowerCase : hash(legacyTraceId);
    }

    /** Returns the id of the chain's trace that starts after {@code hops} hops. */
    static String successor(String chainId, int hops) {
        return hash(chainId + ':' + hops);
    }

    static String randomTraceId() {
        return randomSpanId() + randomSpanId();
    }

    static String randomSpanId() {
        return validSpanId(Hex.format(ThreadLocalRandom.current().nextLong()));
    }

    static String validSpanId(String hex) {
        return SpanId.isValid(hex) ? hex : Hex.format(1);
    }

    /** Hashing spreads ids made of clocks and counters, which would mislead ratio samplers. */
    static String hash(String text) {
        try {
            ByteBuffer hash =
                    ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
            return Hex.format(hash.getLong()) + Hex.format(hash.getLong());
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every Java has SHA-256", e);
        }
    }
}
