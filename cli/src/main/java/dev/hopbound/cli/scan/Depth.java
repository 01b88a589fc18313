package dev.hopbound.cli.scan;

/** How far back to read each queue. A slow loop lies far apart among other traffic, so further is better. */
final class Depth {
    static final int USUAL_LEAST = 64;
    static final int USUAL_MOST = 2_048;

    /** What a whole scan may spend on reading further than the least. */
    private static final long SPARE_BYTES = 128 << 20;

    /** A small message costs time, whatever its size. */
    private static final int LEAST_COST = 1_024;

    final int least;

    private final int most;

    private Depth(int least, int most) {
        this.least = least;
        this.most = most;
    }

    static Depth exactly(int messages) {
        return new Depth(messages, messages);
    }

    static Depth usual() {
        return new Depth(USUAL_LEAST, USUAL_MOST);
    }

    /**
     * Returns how many more than {@link #least} to read of a queue. All queues share the spare bytes equally, and this
     * one's older messages are taken to be as large as its newest.
     */
    long furtherIn(long queues, long bytesOfNewest) {
        return Math.min(most - least, SPARE_BYTES / queues / Math.max(LEAST_COST, bytesOfNewest / least));
    }
}
