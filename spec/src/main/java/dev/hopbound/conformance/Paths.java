package dev.hopbound.conformance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.MurmurHash2;

/** What the specification says of paths, worked out with none of Hopbound's code. */
final class Paths {
    private static final Pattern PATH = Pattern.compile("[0-9]{1,9}|[0-9]+[.^~][0-9.^~]*");
    private static final Pattern LEVELS = Pattern.compile("[0-9]*[.^~][0-9.^~]*");

    private Paths() {}

    /** As the specification allows, a value of over 128 characters is judged by its first or last 64 alone. */
    static boolean isPath(String value) {
        int bar = value.indexOf('|');
        String path = bar < 256 ? value.substring(bar + 1) : value;
        return path.length() <= 128
                ? PATH.matcher(path).matches()
                : LEVELS.matcher(path.substring(0, 64)).matches()
                        || LEVELS.matcher(path.substring(path.length() - 64)).matches();
    }

    static int levels(String path) {
        return 1
                + (int) withoutPrefix(path)
                        .chars()
                        .filter(c -> ".^~".indexOf(c) >= 0)
                        .count();
    }

    static String digest(String path) {
        byte[] bytes = withoutPrefix(path).getBytes(ISO_8859_1);
        return String.format("%016x", MurmurHash2.hash64(bytes, bytes.length, 0));
    }

    /** Returns the prefix and the first level. */
    static String head(String path) {
        int start = path.indexOf('|') + 1;
        return path.substring(0, start) + path.substring(start).split("[.^~]", 2)[0];
    }

    /** Returns the anchor that takes the place of this path. */
    static String anchor(String path, SentContext sent) {
        long span = Long.parseUnsignedLong(sent.spanId, 16);
        return String.format(
                Locale.ROOT,
                "%s.0.%d.%d.%d.%d%08d",
                head(path),
                1_000_000 + (span >>> 44),
                1_000_000 + ((span >>> 22) & 0x3fffff),
                1_000_000 + (span & 0x3fffff),
                sent.undecided ? 3 : sent.sampled ? 2 : 1,
                sent.hops);
    }

    private static String withoutPrefix(String path) {
        return path.substring(path.indexOf('|') + 1);
    }
}
