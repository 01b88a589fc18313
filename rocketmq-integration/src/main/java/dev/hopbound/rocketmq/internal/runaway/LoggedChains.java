package dev.hopbound.rocketmq.internal.runaway;

import dev.hopbound.internal.log.Throttle;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** The runaway chains that have been logged. It forgets those that it has not seen for longest. */
final class LoggedChains {
    static final int CAPACITY = 10_000;

    private final Map<String, Boolean> logged = new LinkedHashMap<>(16, 0.75f, true);
    /** Of its own, so that many chains crowd out no other warning. */
    private final Throttle throttle;

    LoggedChains(LongSupplier nanoClock) {
        throttle = new Throttle(nanoClock);
    }

    /** Returns whether to log it now. A chain that the throttle holds back is due at a later delivery. */
    synchronized boolean isDue(String chain) {
        if (logged.get(chain) != null || !throttle.isDue(chain)) {
            return false;
        }
        logged.put(chain, true);
        if (logged.size() > CAPACITY) {
            logged.remove(logged.keySet().iterator().next());
        }
        return true;
    }
}
