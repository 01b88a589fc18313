package dev.hopbound.rocketmq.internal.runaway;

import dev.hopbound.Chain;
import dev.hopbound.rocketmq.internal.core.Arrival;
import dev.hopbound.rocketmq.internal.core.Destination;
import dev.hopbound.rocketmq.internal.core.Tally;
import io.opentelemetry.api.trace.TraceId;

/** A delivered message whose chain has made more hops than its topic allows, or has been parked by its id. */
public final class Runaway {
    public final Destination destination;

    final boolean storedAtLimit;
    final int hops;
    final String reason;
    /** Whether it is to be dead-lettered. */
    final boolean stops;

    private final String identity;

    private Runaway(Arrival arrival, String reason, boolean stops) {
        this.destination = arrival.destination;
        this.storedAtLimit = arrival.atLimit;
        this.hops = arrival.hops;
        this.reason = reason;
        this.stops = stops;
        Chain chain = Chain.fromContext(arrival.extracted);
        // A service without Hopbound can restart the chain id, but keeps its own trace id.
        String id = chain.getLegacyTraceId() != null ? chain.getLegacyTraceId() : chain.getId();
        this.identity = (id.equals(TraceId.getInvalid()) ? destination.topic : id)
                + ' '
                + stops
                + ' '
                + (hops - Tally.sinceParking(arrival.extracted, hops));
    }

    static Runaway parkedById(Arrival arrival) {
        return new Runaway(arrival, "parked chain: " + arrival.hops + " hops", true);
    }

    static Runaway overLimit(Arrival arrival, int counted, int limit, boolean stops) {
        int hops = arrival.hops;
        String which =
                counted == Tally.sinceParking(arrival.extracted, hops) ? " since its replay" : " of them counted";
        String part = counted == hops ? "" : ", " + counted + which;
        return new Runaway(arrival, "runaway loop: " + hops + " hops" + part + ", over the limit of " + limit, stops);
    }

    /** Returns what is the same for every round of a loop, until it is stopped or replayed. */
    String identity() {
        return identity;
    }
}
