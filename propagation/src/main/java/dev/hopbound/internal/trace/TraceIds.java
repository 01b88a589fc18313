package dev.hopbound.internal.trace;

import dev.hopbound.internal.text.Hex;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** Ids that every service arrives at alike, and random ones for where there is no SDK to make them. */
public final class TraceIds {
    private TraceIds() {}

    public static String fromLegacy(String legacyTraceId) {
        String lowerCase = legacyTraceId.toLowerCase(Locale.ROOT);
        return lowerCase.length() == 32 && isValid(lowerCase) ? lowerCase : hash(legacyTraceId);
    }

    /** Returns the id of the chain's trace that starts after {@code hops} hops. */
    public static String successor(String chainId, int hops) {
        return hash(chainId + ':' + hops);
    }

    public static String randomSpanId() {
        return validSpanId(Hex.format(ThreadLocalRandom.current().nextLong()));
    }

    public static String validSpanId(String hex) {
        return isValid(hex) ? hex : Hex.format(1);
    }

    /** Hashing spreads ids made of clocks and counters, which would mislead ratio samplers. */
    public static String hash(String text) {
        try {
            ByteBuffer hash =
                    ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
            return Hex.format(hash.getLong()) + Hex.format(hash.getLong());
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every Java has SHA-256", e);
        }
    }

    static boolean isValid(String id) {
        return Hex.isId(id, 0, id.length());
    }
}
