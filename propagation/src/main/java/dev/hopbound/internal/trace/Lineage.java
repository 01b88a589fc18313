package dev.hopbound.internal.trace;

import dev.hopbound.internal.log.Rejected;
import dev.hopbound.internal.text.Ascii;
import dev.hopbound.internal.text.Hex;
import dev.hopbound.internal.text.Word;
import org.jspecify.annotations.Nullable;

/**
 * Where a span stands in its chain, and the {@code hb} tracestate member that says so, as in
 * {@code 10-00016204-00042-7c1d52e09ab34f6688d0c4a1f2e3b597-0ba902b7}.
 *
 * <pre>{@code
 * lineage  = "1" flags "-" hops "-" depth "-" chain-id "-" tag
 * flags    = hex      ; 1 undecided
 * hops     = 8DIGIT
 * depth    = 5DIGIT
 * chain-id = 32hex    ; not all zero
 * tag      = 8hex     ; the end of the span id that was written with it
 * }</pre>
 */
public final class Lineage {
    public static final int MAX_HOPS = 99_999_999;
    public static final int MAX_DEPTH = 99_999;
    public static final String KEY = "hb";

    /** Stands for a chain id that is not known until the first span has started. */
    public static final String UNKNOWN_CHAIN = "";

    static final int LENGTH = 59;

    private static final char VERSION = '1';
    private static final int UNDECIDED_FLAG = 1;
    private static final int HOPS = 3;
    private static final int DEPTH = 12;
    private static final int CHAIN_ID = 18;
    private static final int CHAIN_LENGTH = 32;
    private static final int TAG = 51;

    /** The text that holds the chain id. Most hops only copy the id, so it is not cut out. */
    private final String chainText;

    private final int chainStart;

    public final int hops;

    /** The hops made in the current trace. */
    public final int depth;

    /** The last eight digits of the span id that was sent with this lineage, as a {@link Word}. */
    public final long tag;

    /** Whether no sampler has seen the chain yet. */
    public final boolean undecided;

    public Lineage(String chainId, long hops, long depth, long tag, boolean undecided) {
        this(chainId, 0, hops, depth, tag, undecided);
    }

    private Lineage(String chainText, int chainStart, long hops, long depth, long tag, boolean undecided) {
        this.chainText = chainText;
        this.chainStart = chainStart;
        this.hops = (int) Math.min(hops, MAX_HOPS);
        this.depth = (int) Math.min(depth, MAX_DEPTH);
        this.tag = tag;
        this.undecided = undecided;
    }

    /** Returns the lineage of a chain that no span has been sent with. */
    public static Lineage unsent(String chainId, int hops, boolean undecided) {
        return new Lineage(chainId, hops, 0, Word.ZEROS, undecided);
    }

    public static @Nullable Lineage parse(String text, int start, int end) {
        if (end - start != LENGTH
                || text.charAt(start) != VERSION
                || text.charAt(start + HOPS - 1) != '-'
                || text.charAt(start + DEPTH - 1) != '-'
                || text.charAt(start + CHAIN_ID - 1) != '-'
                || text.charAt(start + TAG - 1) != '-') {
            return Rejected.because(KEY, "it is of another version, or does not have five parts of the right lengths");
        }
        int flags = Hex.digit(text.charAt(start + 1));
        int hops = Word.decimalValue(Word.at(text, start + HOPS));
        int depth = Ascii.parseDecimal(text, start + DEPTH, start + CHAIN_ID - 1);
        long tag = Word.at(text, start + TAG);
        if ((flags | hops | depth) < 0
                || !Word.isLowerCaseHex(tag)
                || !Word.isId(text, start + CHAIN_ID, start + TAG - 1)) {
            return Rejected.because(KEY, "a count is not decimal, or an id is zero or not lower-case hex");
        }
        return new Lineage(text, start + CHAIN_ID, hops, depth, tag, (flags & UNDECIDED_FLAG) != 0);
    }

    public static long tagOf(String spanId) {
        return Word.at(spanId, Word.LENGTH);
    }

    public String chainId() {
        return chainText.substring(chainStart, chainStart + CHAIN_LENGTH);
    }

    /** Returns this lineage, in the chain of that trace if its own chain is not known. */
    public Lineage orChainOf(String traceId) {
        return chainText.equals(UNKNOWN_CHAIN) ? new Lineage(traceId, hops, depth, tag, undecided) : this;
    }

    /** Returns whether the other is in this chain, or may be since this one has no id yet. */
    public boolean isInChainOf(Lineage other) {
        return chainText.equals(UNKNOWN_CHAIN)
                || chainText.regionMatches(chainStart, other.chainText, other.chainStart, CHAIN_LENGTH);
    }

    /** Returns the last eight digits of the span id that was sent with this lineage. */
    public String spanIdEnd() {
        byte[] out = new byte[Word.LENGTH];
        Word.write(tag, out, 0);
        return Ascii.toString(out);
    }

    public Lineage withCounts(int newHops, int newDepth) {
        return with(newHops, newDepth, tag, undecided);
    }

    /** Returns another place in the same chain. */
    public Lineage with(long newHops, long newDepth, long newTag, boolean stillUndecided) {
        return new Lineage(chainText, chainStart, newHops, newDepth, newTag, stillUndecided);
    }

    void write(byte[] out, int start) {
        out[start] = VERSION;
        out[start + 1] = (byte) (undecided ? '0' + UNDECIDED_FLAG : '0');
        out[start + HOPS - 1] = '-';
        Ascii.writeDecimal(hops, out, start + HOPS, start + DEPTH - 1);
        out[start + DEPTH - 1] = '-';
        Ascii.writeDecimal(depth, out, start + DEPTH, start + CHAIN_ID - 1);
        out[start + CHAIN_ID - 1] = '-';
        Ascii.copyLowBytes(chainText, chainStart, chainStart + CHAIN_LENGTH, out, start + CHAIN_ID);
        out[start + TAG - 1] = '-';
        Word.write(tag, out, start + TAG);
    }
}
