package dev.hopbound.cli.judge;

/** How a message stands to the limit, from best to worst. */
public enum Risk {
    OK,
    /** Over half of the room is taken, by something that one message does not show to grow. */
    LARGE,
    /** There is room, but a path is longer than any that Hopbound writes, or a header has piled up. */
    GROWING,
    /** What the broker adds on a delay, retry or transaction may no longer fit. */
    NEAR_LIMIT,
    OVER_LIMIT;

    public boolean isOversized() {
        return this == NEAR_LIMIT || this == OVER_LIMIT;
    }

    /** Returns what follows from it. A listener may copy less or add more, so nothing is said to be certain. */
    public String meaning() {
        if (isOversized()) {
            return "A retry, or a resend that copies them, can be refused.";
        }
        if (this == LARGE) {
            return "If resends add to them, they will reach the limit.";
        }
        return this == GROWING ? "That is how a message looks that grows with every resend." : "";
    }

    public String label() {
        return name().replace('_', ' ');
    }
}
