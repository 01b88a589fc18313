package dev.hopbound.rocketmq.internal.runaway;

import dev.hopbound.Chain;
import dev.hopbound.rocketmq.internal.core.Arrival;
import dev.hopbound.rocketmq.internal.core.Destination;

/** A delivered message whose chain has made more hops than its topic allows. */
public final class Runaway {
    public final Destination destination;
    final boolean storedAtLimit;
    final Chain chain;
    private final int allowed;

    /** The hops that the chain had made when it was last dead-lettered, or 0. */
    private final int parkedAt;

    Runaway(Arrival arrival, Chain chain, int allowed, int parkedAt) {
        this.destination = arrival.destination;
        this.storedAtLimit = arrival.atLimit;
        this.chain = chain;
        this.allowed = allowed;
        this.parkedAt = parkedAt;
    }

    String reason() {
        String since = parkedAt == 0 ? "" : ", " + (chain.getHops() - parkedAt) + " since its replay";
        return "runaway loop: " + chain.getHops() + " hops" + since + ", over the limit of " + allowed;
    }
}
