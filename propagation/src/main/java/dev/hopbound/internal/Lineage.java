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
    private static final int TAG = 51;
    static final int LENGTH = 59;

    public final String chainId;
    public final int hops;
    /** The hops made in the current trace. */
    public final int depth;
    /** The low 32 bits of the span id that was sent with this lineage. */
    public final int tag;

    public final boolean undecided;

    Lineage(String chainId, long hops, long depth, int tag, boolean undecided) {
        this.chainId = chainId;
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
            return own != null ? own : new Lineage(span.getTraceId(), 0, 0, 0, false);
        }
        if (own != null) {
            return new Lineage(own.chainId, inherited.hops, own.depth, own.tag, own.undecided);
        }
        return inherited.chainId.equals(UNKNOWN_CHAIN)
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
        int hops = Ascii.parseDecimal(text, start + HOPS, start + DEPTH - 1);
        int depth = Ascii.parseDecimal(text, start + DEPTH, start + CHAIN_ID - 1);
        long tag = Hex.parse(text, start + TAG, end);
        if ((flags | hops | depth | tag) < 0 || !Hex.isId(text, start + CHAIN_ID, start + TAG - 1)) {
            return null;
        }
        String chainId = text.substring(start + CHAIN_ID, start + TAG - 1);
        return new Lineage(chainId, hops, depth, (int) tag, (flags & UNDECIDED_FLAG) != 0);
    }

    static int tagOf(String spanId) {
        return (int) Hex.parse(spanId, 8, 16);
    }

    /** Returns the lineage that goes out with this span. */
    Lineage sentBy(SpanContext span, int hop) {
        // A local span means that a sampler has decided.
        return new Lineage(chainId, hops + hop, depth + hop, tagOf(span.getSpanId()), undecided && span.isRemote());
    }

    Lineage withDepth(int newDepth) {
        return new Lineage(chainId, hops, newDepth, tag, undecided);
    }

    void write(byte[] out, int start) {
        out[start] = VERSION;
        out[start + 1] = (byte) (undecided ? '0' + UNDECIDED_FLAG : '0');
        out[start + HOPS - 1] = '-';
        Ascii.writeDecimal(hops, out, start + HOPS, start + DEPTH - 1);
        out[start + DEPTH - 1] = '-';
        Ascii.writeDecimal(depth, out, start + DEPTH, start + CHAIN_ID - 1);
        out[start + CHAIN_ID - 1] = '-';
        Ascii.write(chainId, out, start + CHAIN_ID);
        out[start + TAG - 1] = '-';
        Hex.write(tag, out, start + TAG, start + LENGTH);
    }
}
