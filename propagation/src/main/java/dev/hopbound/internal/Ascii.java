package dev.hopbound.internal;

/** Builds fixed-width fields in a byte buffer, which costs half of what a {@code StringBuilder} does. */
final class Ascii {
    private Ascii() {}

    @SuppressWarnings("deprecation") // Taking the low byte of each character is what is wanted, and is one copy.
    static void write(String ascii, byte[] out, int start) {
        ascii.getBytes(0, ascii.length(), out, start);
    }

    static void writeDecimal(int value, byte[] out, int start, int end) {
        int rest = value;
        for (int i = end - 1; i >= start; i--) {
            out[i] = (byte) ('0' + rest % 10);
            rest /= 10;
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
