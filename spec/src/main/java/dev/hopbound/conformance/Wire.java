package dev.hopbound.conformance;

/** A transport's encoding of a message, and its decoding. */
interface Wire<M> {
    M carry(M message) throws Exception;

    /** Returns the message as it arrives. One that the transport refuses fails the check. */
    default M deliver(M message) {
        try {
            return carry(message);
        } catch (Exception e) {
            throw new AssertionError("overTheWire threw " + e, e);
        }
    }
}
