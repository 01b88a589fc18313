package dev.hopbound.internal;

/** Builds fixed-width fields in a byte buffer, which costs half of what a {@code StringBuilder} does. */
final class Ascii {
    private Ascii() {}

    static void write(String ascii, byte[] out, int start) {
        copyLowBytes(ascii, 0, ascii.length(), out, start);
    }

    @SuppressWarnings("deprecation") // Taking the low byte of each character is what is wanted, and is one copy.
    static void copyLowBytes(String text, int from, int to, byte[] out, int start) {
        text.getBytes(from, to, out, start);
    }

    static void writeDecimal(int value, byte[] out, int start, int end) {
        int rest = value;
        int i = end;
        // Two digits a step halves the chain of divisions.
        for (; i - start >= 2; i -= 2) {
            int pair = rest % 100;
            out[i - 1] = (byte) ('0' + pair % 10);
            out[i - 2] = (byte) ('0' + pair / 10);
            rest /= 100;
        }
        if (i > start) {
            out[start] = (byte) ('0' + rest);
        }
    }

    /** Returns the value of at most nine digits, or -1 if one is not a digit. */
    static int parseDecimal(String text, int start, int end) {
        int value = 0;
        for (int i = start; i < end; i++) {
            char c = text.charAt(i);
            if (!isDigit(c)) {
                return -1;
            }
            value = value * 10 + (c - '0');
        }
        return value;
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    @SuppressWarnings("deprecation") // Skips the charset look-up; the buffer holds ASCII.
    static String toString(byte[] ascii) {
        return new String(ascii, 0, 0, ascii.length);
    }
}
