package dev.hopbound.internal.trace;

import dev.hopbound.internal.text.Ascii;

/** What the sender knew of the sampling decision. The order is that of the anchor's digits 1, 2 and 3. */
public enum Sampling {
    UNSAMPLED,
    SAMPLED,
    /** No sampler has seen the chain yet, so the first one that does decides. */
    UNDECIDED;

    public static Sampling parse(String flag) {
        if (flag.equals("1") || Ascii.equalsIgnoreCase(flag, "true") || Ascii.equalsIgnoreCase(flag, "s1")) {
            return SAMPLED;
        }
        return flag.equals("0") || Ascii.equalsIgnoreCase(flag, "false") || Ascii.equalsIgnoreCase(flag, "s0")
                ? UNSAMPLED
                : UNDECIDED;
    }

    public Sampling or(Sampling fallback) {
        return this == UNDECIDED ? fallback : this;
    }

    /** Combines what two tracers say: a yes outweighs a no, and a no outweighs silence. */
    public Sampling orSampledBy(Sampling other) {
        return other == SAMPLED ? other : or(other);
    }
}
