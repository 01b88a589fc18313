package dev.hopbound.internal.dialect;

/** The public {@code Transport}, for the packages that it is built on. */
public enum Medium {
    HTTP,
    KAFKA,
    RABBITMQ,
    ROCKETMQ,
    DUBBO,
    /** A propagator is not told what it writes to. It serves the two transports between which most chains pass. */
    UNKNOWN;

    boolean mayBe(Medium other) {
        return this == other || (this == UNKNOWN && (other == HTTP || other == ROCKETMQ));
    }

    /** Returns whether a header's value travels as it is, where on HTTP a tracer would form-encode it. */
    boolean takesAnyText() {
        return this != HTTP && this != UNKNOWN;
    }
}
