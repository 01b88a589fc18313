package dev.hopbound.internal;

/** Measures and compares text without copying it. */
public final class Text {
    private static final AsciiSet TOKEN = AsciiSet.printableExcept(" \"(),/:;<=>?@[\\]{}");

    private Text() {}

    /** Returns what one field costs on a message: its key and value in UTF-8, and two separators. */
    public static int fieldSize(String key, String value) {
        return utf8Length(key) + utf8Length(value) + 2;
    }

    /** Returns the length of {@code text.getBytes(UTF_8)}. */
    static int utf8Length(String text) {
        int length = text.length();
        int bytes = length;
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            if (c < 0x80) {
                continue;
            }
            if (c < 0x800) {
                bytes += 1;
            } else if (!Character.isSurrogate(c)) {
                bytes += 2;
            } else if (i + 1 < length && Character.isSurrogatePair(c, text.charAt(i + 1))) {
                bytes += 2;
                i++;
            }
        }
        return bytes;
    }

    /** Returns whether text from a carrier can go onto another as it is: not blank, bounded, no control character. */
    static boolean isSafe(String text, int maxBytes) {
        if (text.length() > maxBytes) {
            return false;
        }
        int plain = 0;
        while (plain < text.length() && text.charAt(plain) >= ' ' && text.charAt(plain) <= '~') {
            plain++;
        }
        boolean printable = plain == text.length()
                || (text.chars().noneMatch(Character::isISOControl) && utf8Length(text) <= maxBytes);
        return printable && trimStart(text, 0, text.length()) < text.length();
    }

    /** Returns whether the range is an HTTP token, which every carrier accepts as a key. */
    static boolean isToken(String text, int start, int end) {
        for (int i = start; i < end; i++) {
            if (!TOKEN.contains(text.charAt(i))) {
                return false;
            }
        }
        return start < end;
    }

    /** Folds ASCII only: Unicode folding would let a wider character stand in for a letter of a key. */
    static boolean startsWithIgnoreCase(String text, String prefix) {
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

    static boolean equalsIgnoreCase(String a, String b) {
        return a.length() == b.length() && (a.equals(b) || startsWithIgnoreCase(a, b));
    }

    static char lowerCase(char c) {
        return c >= 'A' && c <= 'Z' ? (char) (c + ('a' - 'A')) : c;
    }

    /** Returns the index of {@code c} in the range, or {@code end}. Never looks past the range. */
    static int indexOf(String text, char c, int start, int end) {
        int i = start;
        while (i < end && text.charAt(i) != c) {
            i++;
        }
        return i;
    }

    /** Returns the index of the next {@code c}, or the length of the text. */
    static int nextOrEnd(String text, char c, int start) {
        int index = text.indexOf(c, start);
        return index < 0 ? text.length() : index;
    }

    /** Returns the start of the range without its leading spaces and tabs. */
    static int trimStart(String text, int start, int end) {
        int i = start;
        while (i < end && isSpace(text.charAt(i))) {
            i++;
        }
        return i;
    }

    /** Returns the end of the range without its trailing spaces and tabs. */
    static int trimEnd(String text, int start, int end) {
        int i = end;
        while (i > start && isSpace(text.charAt(i - 1))) {
            i--;
        }
        return i;
    }

    private static boolean isSpace(char c) {
        return c == ' ' || c == '\t';
    }
}
