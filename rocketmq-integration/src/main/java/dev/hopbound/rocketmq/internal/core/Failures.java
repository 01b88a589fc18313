package dev.hopbound.rocketmq.internal.core;

/** Takes what other people's code throws: a sampler, a processor, a meter or a context storage. */
public interface Failures {
    /**
     * Notes a failure.
     *
     * @param what a constant that names the work, as in "Starting a span"
     */
    void failed(String what, Throwable cause);
}
