package dev.hopbound.internal.path;

import dev.hopbound.internal.text.Ascii;
import dev.hopbound.internal.text.Hex;
import dev.hopbound.internal.text.Utf8;
import dev.hopbound.internal.trace.Lineage;
import org.jspecify.annotations.Nullable;

/**
 * A hierarchical id such as {@code app|1.1.3}. Of a long one it keeps the depth, digest and summary, and not the text.
 *
 * <pre>{@code
 * value = [ prefix "|" ] path
 * path  = 1*9DIGIT / 1*DIGIT 1*( ( "." / "^" / "~" ) *DIGIT )
 * }</pre>
 *
 * <p>A value of over 128 characters is a path if either of its ends looks like one, since a tracer appends its levels
 * to whatever it is given. Any other value is the application's. .NET's {@link RequestId} is a path too.
 */
public final class CallPath {
    /** The longest path that Hopbound writes, without its prefix. */
    public static final int MAX_WRITTEN_LENGTH = 48;

    private static final int MAX_PREFIX_BYTES = 55;
    private static final int PREFIX_SEARCH = 256;
    private static final int MAX_ROOT_DIGITS = 9;
    private static final int MAX_SHORT_LENGTH = 128;
    private static final int END_LENGTH = 64;

    private static final String OTHER_SEPARATORS = "-_:/";

    /** Stands for .NET's spelling, which has a bar before the levels and a dot after them. */
    static final char REQUEST_ID = '|';

    /** What the tracer writes between levels. */
    private final char spelling;

    /** The caller's name with its bar, or nothing. */
    private final String prefix;

    /** A short path without its prefix, or the summary of a long one. */
    private final String text;

    private final int length;
    private final long digest;

    public final String root;
    public final @Nullable Anchor anchor;

    /** The number of levels, as written. */
    public final int depth;

    /** @param value with dots between its levels, whatever the spelling */
    CallPath(String value, int start, int end, String prefix, String root, @Nullable Anchor anchor, char spelling) {
        this.prefix = prefix;
        this.root = root;
        this.anchor = anchor;
        this.spelling = spelling;
        length = end - start;
        text = length > MAX_SHORT_LENGTH
                ? PathSummary.of(value, start, end, isRequestId())
                : value.substring(start, end);
        boolean bare = anchor != null && length == root.length() + Anchor.LENGTH;
        PathDigest scan = bare ? null : PathDigest.of(value, start, end);
        depth = 1 + (scan == null ? Anchor.LEVELS : scan.separators);
        digest = scan == null ? 0 : scan.digest;
    }

    /** Returns null for a value that is not a path. */
    public static @Nullable CallPath parse(String value) {
        return parse(value, 0, value.length(), "0");
    }

    /**
     * Returns null for a range that is not a path.
     *
     * @param usualRoot the root of an anchor that replaces a path whose first level cannot serve as one
     */
    public static @Nullable CallPath parse(String value, int from, int end, String usualRoot) {
        // Most often it is a bare anchor, which needs none of the checks below.
        Anchor bare = end - rootEnd(value, from, end) == Anchor.LENGTH ? anchorAt(value, from, end) : null;
        if (bare != null) {
            return new CallPath(value, from, end, "", rootOf(value, from, end, usualRoot), bare, '.');
        }
        return parse(value, from, levelsStart(value, from, end), end, usualRoot, '.');
    }

    /** For a tracer that is not built in, whose levels may be .NET's, or be joined by a dash or the like. */
    public static @Nullable CallPath parseAnySpelling(String value, String usualRoot) {
        CallPath path = RequestId.parse(value);
        path = path != null ? path : parse(value, 0, value.length(), usualRoot);
        if (path != null) {
            return path;
        }
        int start = levelsStart(value, 0, value.length());
        int other = start;
        while (other < value.length() && (Ascii.isDigit(value.charAt(other)) || value.charAt(other) == '.')) {
            other++;
        }
        if (other == value.length() || OTHER_SEPARATORS.indexOf(value.charAt(other)) < 0) {
            return null;
        }
        char separator = value.charAt(other);
        String dotted = value.substring(0, start) + value.substring(start).replace(separator, '.');
        return parse(dotted, 0, start, dotted.length(), usualRoot, separator);
    }

    private static @Nullable CallPath parse(
            String value, int from, int start, int end, String usualRoot, char spelling) {
        if (!isPath(value, start, end)) {
            return null;
        }
        String prefix = value.substring(from, start);
        String safePrefix = Utf8.isSafe(prefix, MAX_PREFIX_BYTES) ? prefix : "";
        String root = rootOf(value, start, end, usualRoot);
        return new CallPath(value, start, end, safePrefix, root, anchorAt(value, start, end), spelling);
    }

    private static int levelsStart(String value, int from, int end) {
        int searchEnd = Math.min(end, from + PREFIX_SEARCH);
        int bar = Ascii.indexOf(value, '|', from, searchEnd);
        return bar == searchEnd ? from : bar + 1;
    }

    private static String rootOf(String value, int start, int end, String usualRoot) {
        int rootEnd = rootEnd(value, start, end);
        boolean usual = rootEnd - start == usualRoot.length() && value.startsWith(usualRoot, start);
        return usual || rootEnd == start ? usualRoot : value.substring(start, rootEnd);
    }

    /** Returns whether the text can be the first level of an anchor. */
    public static boolean isRoot(String text) {
        return !text.isEmpty() && rootEnd(text, 0, text.length()) == text.length();
    }

    static boolean isSeparator(char c) {
        return c == '.' || c == '^' || c == '~';
    }

    /** Returns the hops that the path stands for: its levels, or an anchor's count and the levels after it. */
    public int hops() {
        long hops = anchor == null ? depth : (long) anchor.hops + depth - (1 + Anchor.LEVELS);
        return (int) Math.min(hops, Lineage.MAX_HOPS);
    }

    /** Returns the 64-bit digest of the path without its prefix, in hex. */
    public String digest() {
        return Hex.format(isBareAnchor() ? PathDigest.of(text, 0, length).digest : digest);
    }

    public String summary() {
        return length > MAX_SHORT_LENGTH ? text : PathSummary.of(text, 0, length, isRequestId());
    }

    /** Returns the length without the prefix. */
    public int length() {
        return length;
    }

    /** Returns whether a short path starts with these whole levels. */
    public boolean startsWith(String levels) {
        return text.startsWith(levels)
                && (text.length() == levels.length() || isSeparator(text.charAt(levels.length())));
    }

    /** Returns whether this is an anchor that nobody has appended to. */
    public boolean isBareAnchor() {
        return anchor != null && depth == 1 + Anchor.LEVELS;
    }

    public boolean hasPrefix() {
        return !prefix.isEmpty();
    }

    /** Returns whether it is longer than any path that Hopbound writes. */
    public boolean isLong() {
        return length - (isRequestId() ? root.length() : 0) > MAX_WRITTEN_LENGTH;
    }

    /** Returns whether it is .NET's. Its root is then its trace id. */
    public boolean isRequestId() {
        return spelling == REQUEST_ID;
    }

    public boolean isDotted() {
        return spelling == '.';
    }

    /** Returns dotted levels as this path's tracer writes them. */
    public String spell(String levels) {
        return isRequestId() ? RequestId.format(levels) : isDotted() ? levels : levels.replace('.', spelling);
    }

    /** Returns the value of a field that holds other levels in place of these. */
    public String withPrefix(String levels) {
        return prefix.isEmpty() ? spell(levels) : prefix + spell(levels);
    }

    /** Returns the path of a child, or null if that would be too long to write or is .NET's to name. */
    public @Nullable String child(int index) {
        String child = length < MAX_WRITTEN_LENGTH && !isRequestId() ? text + '.' + index : null;
        return child != null && child.length() <= MAX_WRITTEN_LENGTH ? child : null;
    }

    private static boolean isPath(String text, int start, int end) {
        if (end - start > MAX_SHORT_LENGTH) {
            return separatorsAmongDigits(text, start, start + END_LENGTH) > 0
                    || separatorsAmongDigits(text, end - END_LENGTH, end) > 0;
        }
        int separators = separatorsAmongDigits(text, start, end);
        return start < end
                && Ascii.isDigit(text.charAt(start))
                && (separators > 0 || (separators == 0 && end - start <= MAX_ROOT_DIGITS));
    }

    /** Counts the separators, or returns -1 if the range holds anything but them and digits. */
    private static int separatorsAmongDigits(String text, int start, int end) {
        int separators = 0;
        for (int i = start; i < end; i++) {
            if (isSeparator(text.charAt(i))) {
                separators++;
            } else if (!Ascii.isDigit(text.charAt(i))) {
                return -1;
            }
        }
        return separators;
    }

    private static @Nullable Anchor anchorAt(String text, int start, int end) {
        int rootEnd = rootEnd(text, start, end);
        return rootEnd == start ? null : Anchor.parse(text, rootEnd, end);
    }

    /** Returns the end of the first level, or {@code start} if it cannot serve as an anchor's root. */
    private static int rootEnd(String text, int start, int end) {
        int i = start;
        while (i < end && i - start < MAX_ROOT_DIGITS && Ascii.isDigit(text.charAt(i))) {
            i++;
        }
        boolean whole = i == end || isSeparator(text.charAt(i));
        boolean leadingZero = i - start > 1 && text.charAt(start) == '0';
        return whole && !leadingZero ? i : start;
    }
}
