package dev.hopbound.internal.trace;

import dev.hopbound.internal.log.Rejected;
import dev.hopbound.internal.text.Ascii;
import dev.hopbound.internal.text.Hex;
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
    private static final int TAG_LENGTH = 8;

    /**
     * The chain id, or a text that ends with the lineage that it came in. Most hops only copy the id, so it is cut out when
     * it is first asked for. Threads may race to do that, so each method reads this field once.
     */
    private String chain;

    public final int hops;

    /** The hops made in the current trace. */
    public final int depth;

    /** Any text that ends with the tag: the span id itself, or the header that it came in. */
    private final String tagged;

    /** Whether no sampler has seen the chain yet. */
    public final boolean undecided;

    /** @param spanId the span that it is sent with */
    public Lineage(String chainId, long hops, long depth, String spanId, boolean undecided) {
        this.chain = chainId;
        this.hops = (int) Math.min(hops, MAX_HOPS);
        this.depth = (int) Math.min(depth, MAX_DEPTH);
        this.tagged = spanId;
        this.undecided = undecided;
    }

    /** Returns the lineage of a chain that no span has been sent with. */
    public static Lineage unsent(String chainId, int hops, boolean undecided) {
        return new Lineage(chainId, hops, 0, "00000000", undecided);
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
        int hops = Ascii.parseDecimal(text, start + HOPS, start + DEPTH - 1);
        int depth = Ascii.parseDecimal(text, start + DEPTH, start + CHAIN_ID - 1);
        if ((flags | hops | depth | Hex.parse(text, start + TAG, end)) < 0
                || !Hex.isId(text, start + CHAIN_ID, start + TAG - 1)) {
            return Rejected.because(KEY, "a count is not decimal, or an id is zero or not lower-case hex");
        }
        String member = end == text.length() ? text : text.substring(start, end);
        return new Lineage(member, hops, depth, member, (flags & UNDECIDED_FLAG) != 0);
    }

    /** Returns whether it was sent with this span, as far as the tag can tell. */
    public boolean hasTagOf(String spanId) {
        return tagged.regionMatches(tagStart(tagged), spanId, tagStart(spanId), TAG_LENGTH);
    }

    public String chainId() {
        String text = chain;
        if (text.length() > CHAIN_LENGTH) {
            text = text.substring(idStart(text), idStart(text) + CHAIN_LENGTH);
            chain = text;
        }
        return text;
    }

    /** Returns this lineage, in the chain of that trace if its own chain is not known. */
    public Lineage orChainOf(String traceId) {
        return chain.equals(UNKNOWN_CHAIN) ? new Lineage(traceId, hops, depth, tagged, undecided) : this;
    }

    /** Returns whether the other is in this chain, or may be since this one has no id yet. */
    public boolean isInChainOf(Lineage other) {
        return chain.equals(UNKNOWN_CHAIN) || chainId().equals(other.chainId());
    }

    /** Returns the last eight digits of the span id that was sent with this lineage. */
    public String spanIdEnd() {
        return tagged.substring(tagStart(tagged));
    }

    public Lineage withCounts(int newHops, int newDepth) {
        return with(newHops, newDepth, tagged, undecided);
    }

    /** Returns another place in the same chain. */
    public Lineage with(long newHops, long newDepth, String spanId, boolean stillUndecided) {
        return new Lineage(chain, newHops, newDepth, spanId, stillUndecided);
    }

    void write(byte[] out, int start) {
        out[start] = VERSION;
        out[start + 1] = (byte) (undecided ? '0' + UNDECIDED_FLAG : '0');
        out[start + HOPS - 1] = '-';
        Ascii.writeDecimal(hops, out, start + HOPS, start + DEPTH - 1);
        out[start + DEPTH - 1] = '-';
        Ascii.writeDecimal(depth, out, start + DEPTH, start + CHAIN_ID - 1);
        out[start + CHAIN_ID - 1] = '-';
        String text = chain;
        Ascii.copyLowBytes(text, idStart(text), idStart(text) + CHAIN_LENGTH, out, start + CHAIN_ID);
        out[start + TAG - 1] = '-';
        Ascii.copyLowBytes(tagged, tagStart(tagged), tagged.length(), out, start + TAG);
    }

    private static int idStart(String chain) {
        return chain.length() > CHAIN_LENGTH ? chain.length() - LENGTH + CHAIN_ID : 0;
    }

    private static int tagStart(String tagged) {
        return tagged.length() - TAG_LENGTH;
    }
}
