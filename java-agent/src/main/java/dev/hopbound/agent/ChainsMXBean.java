package dev.hopbound.agent;

import java.util.Set;

/** What an operator can tell the extension's hooks over JMX, since no code of the application's can reach them. */
public interface ChainsMXBean {
    /** Has the consumers dead-letter every message of a chain. */
    void park(String id);

    /** Lets a chain's messages through again, and returns whether it was parked. */
    boolean release(String id);

    Set<String> getParked();
}
