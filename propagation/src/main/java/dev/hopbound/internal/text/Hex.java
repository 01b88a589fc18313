package dev.hopbound.internal.text;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Lower-case hexadecimal over string ranges and ASCII buffers. */
public final class Hex {
    private static final byte[] DIGITS = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);

    /** It covers Latin-1, so the JIT drops the range check for the usual string. */
    private static final byte[] VALUES = new byte[256];

    static {
        Arrays.fill(VALUES, (byte) -1);
        for (byte i = 0; i < DIGITS.length; i++) {
            VALUES[DIGITS[i]] = i;
        }
    }

    private Hex() {}

    /** Returns the value of a lower-case digit, or -1. */
    public static int digit(char c) {
        return c < 256 ? VALUES[c] : -1;
    }

    /** Returns the value of a digit in either case, or -1. */
    public static int anyCaseDigit(char c) {
        return digit(Ascii.lowerCase(c));
    }

    /** Returns the value of two lower-case digits, or a negative number. */
    public static int octet(String text, int index) {
        return digit(text.charAt(index)) << 4 | digit(text.charAt(index + 1));
    }

    /** Returns the value of lower-case digits. For up to 15 of them, it is negative if one is not a digit. */
    public static long parse(String text, int start, int end) {
        long value = 0;
        for (int i = start; i < end; i++) {
            value = value << 4 | digit(text.charAt(i));
        }
        return value;
    }

    /** Returns whether the range is lower-case hex and not all zeros. */
    public static boolean isId(String text, int start, int end) {
        int all = 0;
        for (int i = start; i < end; i++) {
            all |= digit(text.charAt(i));
        }
        return all > 0;
    }

    public static long parseSpanId(String spanId) {
        return parse(spanId, 0, 16);
    }

    public static String format(long value) {
        byte[] out = new byte[16];
        for (int i = 0; i < out.length; i++) {
            out[i] = DIGITS[(int) (value >>> (60 - 4 * i)) & 0xf];
        }
        return Ascii.toString(out);
    }
}
