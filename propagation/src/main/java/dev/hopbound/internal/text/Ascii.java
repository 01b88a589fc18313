package dev.hopbound.internal.text;

import java.util.Arrays;

/** Reads ASCII without copying it, and writes it to a byte buffer, which costs half of a {@code StringBuilder}. */
public final class Ascii {
    private static final AsciiSet TOKEN = AsciiSet.printableExcept(" \"(),/:;<=>?@[\\]{}");

    private Ascii() {}

    public static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    public static boolean isDigits(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!isDigit(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether the range is an HTTP token, which every carrier accepts as a key. */
    public static boolean isToken(String text, int start, int end) {
        for (int i = start; i < end; i++) {
            if (!TOKEN.contains(text.charAt(i))) {
                return false;
            }
        }
        return start < end;
    }

    /** Folds ASCII only: Unicode folding would let a wider character stand in for a letter of a key. */
    public static char lowerCase(char c) {
        return c >= 'A' && c <= 'Z' ? (char) (c + ('a' - 'A')) : c;
    }

    public static boolean startsWithIgnoreCase(String text, String prefix) {
        if (text.length() < prefix.length()) {
            return false;
        }
        for (int i = 0; i < prefix.length(); i++) {
            if (text.charAt(i) != prefix.charAt(i) && lowerCase(text.charAt(i)) != lowerCase(prefix.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    public static boolean equalsIgnoreCase(String a, String b) {
        return a.length() == b.length() && (a.equals(b) || startsWithIgnoreCase(a, b));
    }

    /** Returns the index of {@code c} in the range, or {@code end}. Never looks past the range. */
    public static int indexOf(String text, char c, int start, int end) {
        int i = start;
        while (i < end && text.charAt(i) != c) {
            i++;
        }
        return i;
    }

    /** Returns the index of the next {@code c}, or the length of the text. */
    public static int nextOrEnd(String text, char c, int start) {
        int index = text.indexOf(c, start);
        return index < 0 ? text.length() : index;
    }

    /** Returns the start of the range without its leading spaces and tabs. */
    public static int trimStart(String text, int start, int end) {
        int i = start;
        while (i < end && isSpace(text.charAt(i))) {
            i++;
        }
        return i;
    }

    /** Returns the end of the range without its trailing spaces and tabs. */
    public static int trimEnd(String text, int start, int end) {
        int i = end;
        while (i > start && isSpace(text.charAt(i - 1))) {
            i--;
        }
        return i;
    }

    /** Returns the value of at most nine digits, or -1 if one is not a digit. */
    public static int parseDecimal(String text, int start, int end) {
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

    public static void writeDecimal(int value, byte[] out, int start, int end) {
        int i = end;
        // Counts are mostly small, and a division costs more than a store.
        for (int rest = value; rest > 0; rest /= 10) {
            out[--i] = (byte) ('0' + rest % 10);
        }
        Arrays.fill(out, start, i, (byte) '0');
    }

    @SuppressWarnings("deprecation") // Taking the low byte of each character is what is wanted, and is one copy.
    public static void copyLowBytes(String text, int from, int to, byte[] out, int start) {
        text.getBytes(from, to, out, start);
    }

    @SuppressWarnings("deprecation") // Skips the charset look-up; the buffer holds ASCII.
    public static String toString(byte[] ascii) {
        return new String(ascii, 0, 0, ascii.length);
    }

    private static boolean isSpace(char c) {
        return c == ' ' || c == '\t';
    }
}
