package dev.hopbound.internal;

import org.jspecify.annotations.Nullable;

/** A hierarchical id such as {@code app|1.1.3}, compacted to what is worth keeping. */
public final class Path {
    /** The longest path that Hopbound writes, without its prefix. */
    static final int MAX_WRITTEN_LENGTH = 48;

    private static final int MAX_PREFIX_BYTES = 55;
    private static final int PREFIX_SEARCH = 256;
    private static final int MAX_ROOT_DIGITS = 9;
    /** Up to here a value that does not look like a path is taken to be the application's. */
    private static final int MAX_UNRECOGNISED_LENGTH = 128;

    private final String text;
    private final int start;
    private final int end;
    private final long digest;

    /** The caller's name with its bar, or nothing. */
    private final String prefix;

    final String root;
    public final @Nullable Anchor anchor;
    /** The number of levels, as written. */
    public final int depth;

    private Path(String text, int start, int end, String prefix, String defaultRoot) {
        this.text = text;
        this.start = start;
        this.end = end;
        this.prefix = prefix;
        int rootEnd = rootEnd(text, start, end);
        root = rootEnd == start ? defaultRoot : rootText(text, start, rootEnd, defaultRoot);
        anchor = rootEnd == start ? null : Anchor.parse(text, rootEnd, end);
        if (anchor != null && end == rootEnd + Anchor.LENGTH) {
            depth = 1 + Anchor.LEVELS;
            digest = 0;
        } else {
            PathScan scan = PathScan.of(text, start, end);
            depth = 1 + scan.separators;
            digest = scan.digest;
        }
    }

    /** Returns null for a short value that is not a path. A long one is a path whatever it holds: it must not stay. */
    public static @Nullable Path parse(String value) {
        return parse(value, 0, value.length(), "0");
    }

    static @Nullable Path parse(String text, int from, int end, String defaultRoot) {
        // Most often it is a bare anchor, which needs none of the checks below.
        int rootEnd = rootEnd(text, from, end);
        if (end - rootEnd == Anchor.LENGTH) {
            Path path = new Path(text, from, end, "", defaultRoot);
            if (path.anchor != null) {
                return path;
            }
        }
        int searchEnd = Math.min(end, from + PREFIX_SEARCH);
        int bar = Text.indexOf(text, '|', from, searchEnd);
        int start = bar == searchEnd ? from : bar + 1;
        if (end - start <= MAX_UNRECOGNISED_LENGTH && !isWellFormed(text, start, end)) {
            return null;
        }
        String prefix = start == from ? "" : text.substring(from, start);
        return new Path(text, start, end, Text.isSafe(prefix, MAX_PREFIX_BYTES) ? prefix : "", defaultRoot);
    }

    /** Returns whether a value of this length is a path whatever it holds. */
    static boolean isAlwaysPath(int length) {
        return length > PREFIX_SEARCH + MAX_UNRECOGNISED_LENGTH;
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
        return Hex.format(isBareAnchor() ? PathScan.of(text, start, end).digest : digest);
    }

    public String summary() {
        return PathSummary.of(text, start, end);
    }

    /** Returns the length without the prefix. */
    public int length() {
        return end - start;
    }

    /** Returns whether this is an anchor that nobody has appended to. */
    public boolean isBareAnchor() {
        return anchor != null && depth == 1 + Anchor.LEVELS;
    }

    String withPrefix(String levels) {
        return prefix.isEmpty() ? levels : prefix + levels;
    }

    /** Returns the path of a child, or null if that would be too long to write. */
    @Nullable
    String child(int index) {
        if (length() >= MAX_WRITTEN_LENGTH) {
            return null;
        }
        String child = text.substring(start, end) + '.' + index;
        return child.length() <= MAX_WRITTEN_LENGTH ? child : null;
    }

    private static boolean isWellFormed(String text, int start, int end) {
        boolean separated = false;
        for (int i = start; i < end; i++) {
            char c = text.charAt(i);
            if (!Ascii.isDigit(c)) {
                if (i == start || !isSeparator(c)) {
                    return false;
                }
                separated = true;
            }
        }
        return separated || (start < end && end - start <= MAX_ROOT_DIGITS);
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

    private static String rootText(String text, int start, int end, String usualRoot) {
        return end - start == usualRoot.length() && text.startsWith(usualRoot, start)
                ? usualRoot
                : text.substring(start, end);
    }
}
