package dev.hopbound.rocketmq;

/** How much Hopbound does to the messages of a topic. */
public enum Mode {
    /** Nothing. */
    OFF,

    /** Measures and warns, but changes no message, makes no span and refuses no send. */
    OBSERVE,

    /** Keeps the promises. The default. */
    ENFORCE
}
