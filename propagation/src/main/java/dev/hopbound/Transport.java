package dev.hopbound;

/**
 * What an {@linkplain HeaderEditor#withTransport editor} writes to. It matters to a tracer that reads other keys on each,
 * as SOFATracer does.
 */
public enum Transport {
    HTTP,
    KAFKA,
    RABBITMQ,
    ROCKETMQ,
    DUBBO
}
