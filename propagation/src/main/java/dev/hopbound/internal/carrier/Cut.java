package dev.hopbound.internal.carrier;

import dev.hopbound.internal.text.Utf8;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes the middle out of a long value, as in {@code attempt 1: locked[..9120 bytes cut..]attempt 400: locked}. */
public final class Cut {
    private static final Pattern MARK = Pattern.compile("\\[\\.\\.(\\d{1,12}) bytes cut\\.\\.]");
    private static final long MAX_COUNT = 999_999_999_999L;

    private Cut() {}

    /** Returns the value if it takes at most so many bytes in UTF-8, and else its two ends around a mark. */
    public static String to(int maxBytes, String value) {
        if (value.length() <= maxBytes / Utf8.MAX_BYTES_PER_CHAR || Utf8.length(value) <= maxBytes) {
            return value;
        }
        // A value that grows is cut again and again. Its one mark counts all that has gone.
        Matcher earlier = MARK.matcher(value);
        boolean cutBefore = earlier.find();
        String head = cutBefore ? value.substring(0, earlier.start()) : value;
        String tail = cutBefore ? value.substring(earlier.end()) : value;
        long whole = cutBefore
                ? Long.parseLong(earlier.group(1)) + Utf8.length(head) + Utf8.length(tail)
                : Utf8.length(value);

        int room = maxBytes - mark(whole).length();
        int tailRoom = Math.min(Utf8.length(tail), Math.max(room - room / 2, room - Utf8.length(head)));
        String start = head.substring(0, endAfter(head, room - tailRoom));
        String end = tail.substring(startBefore(tail, tailRoom));
        return start + mark(whole - Utf8.length(start) - Utf8.length(end)) + end;
    }

    private static String mark(long bytes) {
        return "[.." + Math.min(bytes, MAX_COUNT) + " bytes cut..]";
    }

    private static int endAfter(String text, int bytes) {
        int end = 0;
        for (int left = bytes; end < text.length(); end += Character.charCount(text.codePointAt(end))) {
            left -= bytesOf(text.codePointAt(end));
            if (left < 0) {
                break;
            }
        }
        return end;
    }

    private static int startBefore(String text, int bytes) {
        int start = text.length();
        for (int left = bytes; start > 0; start -= Character.charCount(text.codePointBefore(start))) {
            left -= bytesOf(text.codePointBefore(start));
            if (left < 0) {
                break;
            }
        }
        return start;
    }

    private static int bytesOf(int codePoint) {
        return codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
    }
}
