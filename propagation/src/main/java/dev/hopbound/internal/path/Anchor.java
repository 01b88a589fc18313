package dev.hopbound.internal.path;

import dev.hopbound.internal.text.Ascii;
import dev.hopbound.internal.text.Hex;
import dev.hopbound.internal.trace.Lineage;
import dev.hopbound.internal.trace.Sampling;
import org.jspecify.annotations.Nullable;

/**
 * A span id and hop count dressed as five levels of a path, as in {@code 1.0.1763123.4201336.2168578.100016204}.
 *
 * <pre>{@code
 * anchor   = root ".0." high "." middle "." low "." decision 8DIGIT   ; the last is the hop count
 * high     = 7DIGIT            ; 1000000 + the top 20 bits of the span id; middle and low hold 22 bits each
 * decision = "1" / "2" / "3"   ; unsampled, sampled, undecided
 * }</pre>
 *
 * <p>Each number has an offset added, so that it has a fixed width and no leading zero.
 */
public final class Anchor {
    static final int LENGTH = 36;
    static final int LEVELS = 5;

    private static final String MARKER = ".0.";
    private static final int HIGH = 3;
    private static final int MIDDLE = 11;
    private static final int LOW = 19;
    private static final int COUNT = 27;
    private static final int PART_DIGITS = 7;
    private static final int PART_OFFSET = 1_000_000;
    private static final int PART_BITS = 22;
    private static final int HIGH_BITS = 20;
    private static final int PART_MASK = (1 << PART_BITS) - 1;
    private static final Sampling[] SAMPLINGS = Sampling.values();

    private final long spanId;
    public final int hops;
    public final Sampling sampling;

    public Anchor(String spanId, int hops, Sampling sampling) {
        this(Hex.parseSpanId(spanId), hops, sampling);
    }

    private Anchor(long spanId, int hops, Sampling sampling) {
        this.spanId = spanId;
        this.hops = hops;
        this.sampling = sampling;
    }

    /** Returns the anchor of a span that is sent with this lineage. */
    public static Anchor of(String spanId, boolean sampled, Lineage lineage) {
        Sampling decision = sampled ? Sampling.SAMPLED : Sampling.UNSAMPLED;
        return new Anchor(spanId, lineage.hops, lineage.undecided ? Sampling.UNDECIDED : decision);
    }

    /** Reads the anchor that starts at the dot after a root, or returns null. */
    static @Nullable Anchor parse(String text, int start, int end) {
        if (end - start < LENGTH
                || !text.startsWith(MARKER, start)
                || text.charAt(start + COUNT - 1) != '.'
                || (end - start > LENGTH && !CallPath.isSeparator(text.charAt(start + LENGTH)))) {
            return null;
        }
        long high = part(text, start + HIGH);
        long middle = part(text, start + MIDDLE);
        long low = part(text, start + LOW);
        int sampling = text.charAt(start + COUNT) - '1';
        int hops = Ascii.parseDecimal(text, start + COUNT + 1, start + LENGTH);
        if (high >>> HIGH_BITS != 0 || (middle | low) >>> PART_BITS != 0) {
            return null;
        }
        long spanId = high << (2 * PART_BITS) | middle << PART_BITS | low;
        return spanId == 0 || hops < 0 || sampling < 0 || sampling >= SAMPLINGS.length
                ? null
                : new Anchor(spanId, hops, SAMPLINGS[sampling]);
    }

    /** Returns the bits in the seven digits at {@code index}, or a negative number if no dot leads them. */
    private static long part(String text, int index) {
        return text.charAt(index - 1) == '.' ? Ascii.parseDecimal(text, index, index + PART_DIGITS) - PART_OFFSET : -1;
    }

    public String spanId() {
        return Hex.format(spanId);
    }

    @SuppressWarnings("EnumOrdinal") // The order of Sampling is the wire's.
    public String format(String root) {
        int high = PART_OFFSET + (int) (spanId >>> (2 * PART_BITS));
        int middle = PART_OFFSET + ((int) (spanId >>> PART_BITS) & PART_MASK);
        int low = PART_OFFSET + ((int) spanId & PART_MASK);
        int count = (1 + sampling.ordinal()) * (Lineage.MAX_HOPS + 1) + hops;
        return root + MARKER + high + '.' + middle + '.' + low + '.' + count;
    }
}
