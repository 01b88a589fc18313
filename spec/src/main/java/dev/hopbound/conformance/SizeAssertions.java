package dev.hopbound.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hopbound.Dialect;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The two promises about size, as assertions on message properties. They throw {@link AssertionError}. */
public final class SizeAssertions {
    /** The longest prefix, such as {@code app|}, that an anchor keeps. */
    private static final int PREFIX = 55;
    /** The longest path that Hopbound writes. */
    private static final int PATH = 48;

    /** SOFATracer's packed value, without its trace id. In {@link #CEILINGS} it also marks a key as packed. */
    private static final int PACKED = "tcid=&spid=&pspid=&sample=false&".length() + PREFIX + PATH;

    /** Form encoding triples the packing's eight signs, the prefix, and a path but for its root and last level. */
    private static final int PACKED_AND_ENCODED = PACKED + 2 * (8 + PREFIX + PATH - "0.1".length());

    private static final String ENCODED_START = "tcid%3D";

    /** Two ids side by side, as in {@code traceparent}, the {@code hb} member and Jaeger's header. */
    private static final Pattern IDS = Pattern.compile("\\p{XDigit}{16}(-|:|%3A)\\p{XDigit}{8}");

    /** The most that Hopbound generates in a value, by key in lower case. */
    private static final Map<String, Integer> CEILINGS = ceilings();

    private SizeAssertions() {}

    /** Returns the size of a message's properties: key and value in UTF-8, and two separators each. */
    public static int sizeOf(Map<String, String> message) {
        return message.entrySet().stream()
                .mapToInt(field -> fieldSize(field.getKey(), field.getValue()))
                .sum();
    }

    /** Asserts that no message in the list is larger than the one before it. */
    public static void assertNeverLarger(List<? extends Map<String, String>> sent) {
        for (int i = 1; i < sent.size(); i++) {
            int before = sizeOf(sent.get(i - 1));
            int after = sizeOf(sent.get(i));
            if (after > before) {
                throw new AssertionError("Send " + (i + 1) + " grew from " + before + " to " + after + " bytes: "
                        + Messages.print(sent.get(i - 1)) + " became " + Messages.print(sent.get(i)));
            }
        }
    }

    /**
     * Asserts that what Hopbound generates is within the specification's ceiling for each format on the message. A field
     * that is there in two spellings counts twice against one ceiling. Baggage, other vendors' trace state, legacy trace
     * ids and keys of no built-in format do not count. Nor does a value that holds no path or no ids, such as the
     * application's own {@code rpcId}, since a copy may keep that as it came.
     */
    public static void assertWithinCeiling(Map<String, String> sent) {
        Map<String, String> tracing = new LinkedHashMap<>(sent);
        tracing.entrySet().removeIf(field -> isPassedOver(field.getKey().toLowerCase(Locale.ROOT), field.getValue()));
        assertWithinCeiling(tracing, Collections.emptyList());
    }

    /** Counts every value, for a caller who knows that none is the application's. */
    static void assertWithinCeiling(Map<String, String> sent, Collection<Dialect> ownDialects) {
        Map<String, Integer> ceilings = new HashMap<>(CEILINGS);
        ownDialects.forEach(dialect -> ceilings.put(dialect.getPathKey().toLowerCase(Locale.ROOT), PREFIX + PATH));
        Map<String, Integer> used = new HashMap<>();
        sent.forEach((spelling, value) -> {
            String key = spelling.toLowerCase(Locale.ROOT);
            Integer longest = ceilings.get(key);
            if (longest == null) {
                return;
            }
            boolean packed = longest == PACKED;
            int ceiling =
                    fieldSize(key, "") + (packed && value.startsWith(ENCODED_START) ? PACKED_AND_ENCODED : longest);
            String generated = packed ? withoutCarriedPairs(value) : withoutOtherVendors(key, value);
            int bytes = used.merge(key, fieldSize(key, generated), Integer::sum);
            if (bytes > ceiling) {
                throw new AssertionError(spelling + " takes " + bytes + " bytes, over its ceiling of " + ceiling + ": "
                        + Messages.print(sent));
            }
        });
    }

    /** Returns whether the value is not of its key's format, so that Hopbound takes it for the application's. */
    private static boolean isPassedOver(String key, String value) {
        int longest = CEILINGS.getOrDefault(key, 0);
        if (longest == PACKED) {
            return !holdsAPath(value);
        }
        return longest == PREFIX + PATH
                ? !Paths.isPath(value)
                : !IDS.matcher(value).find();
    }

    private static boolean holdsAPath(String packed) {
        String plain = packed.startsWith(ENCODED_START)
                ? packed.replace("%3D", "=")
                        .replace("%26", "&")
                        .replace("%7C", "|")
                        .replace("%5E", "^")
                        .replace("%7E", "~")
                : packed;
        return Arrays.stream(plain.split("&", -1))
                .anyMatch(pair -> pair.startsWith("spid=") && Paths.isPath(pair.substring("spid=".length())));
    }

    private static String withoutOtherVendors(String key, String value) {
        return key.equals(Messages.TRACESTATE)
                ? Arrays.stream(value.split(",", -1))
                        .filter(member -> member.trim().startsWith("hb="))
                        .collect(Collectors.joining(","))
                : value;
    }

    /** Leaves out of a packed value what Hopbound only passes on: the trace id and the baggage. */
    private static String withoutCarriedPairs(String packed) {
        boolean encoded = packed.startsWith(ENCODED_START);
        String is = encoded ? "%3D" : "=";
        String and = encoded ? "%26" : "&";
        return Arrays.stream(packed.split(and, -1))
                .map(pair -> pair.startsWith("tcid" + is) ? "tcid" + is : pair)
                .filter(pair -> pair.matches("(?s)(tcid|spid|pspid|sample)" + is + ".*"))
                .collect(Collectors.joining(and, "", and));
    }

    private static int fieldSize(String key, String value) {
        return key.getBytes(UTF_8).length + value.getBytes(UTF_8).length + 2;
    }

    private static Map<String, Integer> ceilings() {
        Map<String, Integer> ceilings = new HashMap<>();
        ceilings.put(Messages.TRACEPARENT, 55);
        ceilings.put(Messages.TRACESTATE, 62);
        ceilings.put(Messages.JAEGER, 53);
        ceilings.put("x-b3-spanid", PREFIX + PATH);
        for (LegacyDialect dialect : LegacyDialect.values()) {
            for (String key : dialect.pathKeys()) {
                ceilings.put(key.toLowerCase(Locale.ROOT), dialect == LegacyDialect.SOFA ? PACKED : PREFIX + PATH);
            }
        }
        return ceilings;
    }
}
