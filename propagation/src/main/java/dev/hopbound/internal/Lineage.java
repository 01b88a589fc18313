package dev.hopbound.internal;

import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import org.jspecify.annotations.Nullable;

/**
 * Where a span stands in its chain, and the {@code hb} tracestate member that says so:
 * {@code 10-00016204-00042-<chain id>-<last 8 digits of the span id>}.
 */
public final class Lineage {
    public static final int MAX_HOPS = 99_999_999;
    public static final int MAX_DEPTH = 99_999;

    static final String KEY = "hb";
    /** Stands for a chain id that is not known until the first span has started. */
    static final String UNKNOWN_CHAIN = "";

    private static final char VERSION = '1';
    private static final int UNDECIDED_FLAG = 1;
    private static final int HOPS = 3;
    private static final int DEPTH = 12;
    private static final int CHAIN_ID = 18;
    private static final int CHAIN_LENGTH = 32;
    private static final int TAG = 51;
    static final int LENGTH = 59;

    /** The text that holds the chain id. Most hops only copy the id, so it is not cut out. */
    private final String chainText;

    private final int chainStart;

    public final int hops;
    /** The hops made in the current trace. */
    public final int depth;
    /** The last eight digits of the span id that was sent with this lineage, as a {@link Word}. */
    final long tag;

    public final boolean undecided;

    Lineage(String chainId, long hops, long depth, long tag, boolean undecided) {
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

    /** Returns the lineage of a span that runs under, or was started from, this context. */
    public static Lineage of(SpanContext span, Context context) {
        Lineage own = TraceStateHeader.lineageOf(span.getTraceState());
        Incoming incoming = Incoming.from(context);
        Lineage inherited = incoming == null ? null : incoming.lineageFor(span);
        if (inherited == null || (own != null && own.hops >= inherited.hops)) {
            return own != null ? own : new Lineage(span.getTraceId(), 0, 0, Word.ZEROS, false);
        }
        if (own != null) {
            return own.with(inherited.hops, own.depth, own.tag, own.undecided);
        }
        return inherited.chainText.equals(UNKNOWN_CHAIN)
                ? new Lineage(span.getTraceId(), inherited.hops, inherited.depth, inherited.tag, inherited.undecided)
                : inherited;
    }

    /** Returns null if the range is malformed or of another version. */
    public static @Nullable Lineage parse(String text, int start, int end) {
        if (end - start != LENGTH
                || text.charAt(start) != VERSION
                || text.charAt(start + HOPS - 1) != '-'
                || text.charAt(start + DEPTH - 1) != '-'
                || text.charAt(start + CHAIN_ID - 1) != '-'
                || text.charAt(start + TAG - 1) != '-') {
            return null;
        }
        int flags = Hex.digit(text.charAt(start + 1));
        int hops = Word.decimalValue(Word.at(text, start + HOPS));
        int depth = Ascii.parseDecimal(text, start + DEPTH, start + CHAIN_ID - 1);
        long tag = Word.at(text, start + TAG);
        if ((flags | hops | depth) < 0
                || !Word.isLowerCaseHex(tag)
                || !Word.isId(text, start + CHAIN_ID, start + TAG - 1)) {
            return null;
        }
        return new Lineage(text, start + CHAIN_ID, hops, depth, tag, (flags & UNDECIDED_FLAG) != 0);
    }

    public String chainId() {
        return chainText.substring(chainStart, chainStart + CHAIN_LENGTH);
    }

    /** Returns the last eight digits of the span id that was sent with this lineage. */
    public String spanIdEnd() {
        byte[] out = new byte[Word.LENGTH];
        Word.write(tag, out, 0);
        return Ascii.toString(out);
    }

    static long tagOf(String spanId) {
        return Word.at(spanId, Word.LENGTH);
    }

    /** Returns the lineage that goes out with this span. */
    Lineage sentBy(SpanContext span, int hop) {
        // A local span means that a sampler has decided.
        return with((long) hops + hop, (long) depth + hop, tagOf(span.getSpanId()), undecided && span.isRemote());
    }

    Lineage withDepth(int newDepth) {
        return with(hops, newDepth, tag, undecided);
    }

    /** Returns another place in the same chain. */
    Lineage with(long newHops, long newDepth, long newTag, boolean stillUndecided) {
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
