package dev.hopbound.cli.judge;

/** What the library does about one key of one message. */
public enum Treatment {
    /** A path that is longer than any that Hopbound writes. */
    FOLDED,
    /** A tracer's header that is repeated or joined. */
    NEWEST_KEPT,
    /** A tracer's list in which members repeat. */
    MEMBERS_KEPT_ONCE,
    /** Any other field that Hopbound writes or passes on, within a budget. */
    BUDGETED,
    /** One of the user's rules limits it. */
    TRIMMED,
    /** RocketMQ routes, filters or finds by it. */
    ROCKETMQS_OWN,
    UNTOUCHED;

    /** Returns whether the value shows that resends have been adding to it. */
    boolean showsGrowth() {
        return this == FOLDED || this == NEWEST_KEPT || this == MEMBERS_KEPT_ONCE;
    }
}
