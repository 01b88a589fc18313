package dev.hopbound.internal;

/** What the sender knew of the sampling decision. The order is that of the anchor's digits 1, 2 and 3. */
public enum Sampling {
    UNSAMPLED,
    SAMPLED,
    /** No sampler has seen the chain yet, so the first one that does decides. */
    UNDECIDED;

    static Sampling of(boolean sampled) {
        return sampled ? SAMPLED : UNSAMPLED;
    }

    static Sampling parse(String flag) {
        if (flag.equals("1") || Text.equalsIgnoreCase(flag, "true") || flag.equals("s1")) {
            return SAMPLED;
        }
        return flag.equals("0") || Text.equalsIgnoreCase(flag, "false") || flag.equals("s0") ? UNSAMPLED : UNDECIDED;
    }

    Sampling or(Sampling fallback) {
        return this == UNDECIDED ? fallback : this;
    }
}
