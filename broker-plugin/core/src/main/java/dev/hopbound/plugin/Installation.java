package dev.hopbound.plugin;

import java.util.ArrayList;
import java.util.List;

/**
 * How the plug-in gets in front of one generation's store. Making one finds all that it needs and changes nothing, so a
 * broker that lacks something is left as it was.
 */
abstract class Installation {
    /** The changes to the broker, which the constructor plans. */
    final List<Runnable> steps = new ArrayList<>();

    final void apply() {
        steps.forEach(Runnable::run);
    }

    /** Completes the sentence "Hopbound is active as ...". */
    abstract String description();
}
