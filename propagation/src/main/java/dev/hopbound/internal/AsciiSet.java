package dev.hopbound.internal;

/** A set of printable ASCII characters, with a test that is one look-up. */
final class AsciiSet {
    private final boolean[] members = new boolean[128];

    private AsciiSet() {}

    static AsciiSet printableExcept(String excluded) {
        AsciiSet set = new AsciiSet();
        for (char c = ' '; c <= '~'; c++) {
            set.members[c] = excluded.indexOf(c) < 0;
        }
        return set;
    }

    boolean contains(char c) {
        return c < members.length && members[c];
    }
}
