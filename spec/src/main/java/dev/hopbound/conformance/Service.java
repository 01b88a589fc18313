package dev.hopbound.conformance;

import java.util.Map;

/** A service that consumes a message and sends it again, traced by the code under test. */
@FunctionalInterface
public interface Service {
    /**
     * Consumes a message, runs the listener where application code would run, and resends from there.
     *
     * @param received the properties of the message, in a map that the service may keep and change
     * @param copyEverything whether the application copies every property of the consumed message, as opposed to
     *     sending a new message with none
     * @return the properties as they were sent, once every span of this hop has ended
     */
    Map<String, String> consumeAndResend(Map<String, String> received, boolean copyEverything, Runnable listener)
            throws Exception;
}
