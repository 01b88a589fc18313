package dev.hopbound.internal.text;

/** A set of printable ASCII characters, with a test that is one look-up. */
public final class AsciiSet {
    private final boolean[] members = new boolean[256];

    private AsciiSet() {}

    public static AsciiSet printableExcept(String excluded) {
        AsciiSet set = new AsciiSet();
        for (char c = ' '; c <= '~'; c++) {
            set.members[c] = excluded.indexOf(c) < 0;
        }
        return set;
    }

    public boolean contains(char c) {
        return c < 256 && members[c];
    }
}
