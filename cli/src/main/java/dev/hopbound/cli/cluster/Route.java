package dev.hopbound.cli.cluster;

import java.util.ArrayList;
import java.util.List;

/** Where a topic's queues are. */
public final class Route {
    public final List<Queue> readable = new ArrayList<>();
    /** The queues that cannot be read, each set as a phrase for the report, with the reason. */
    public final List<String> unreadable = new ArrayList<>();

    Route() {}
}
