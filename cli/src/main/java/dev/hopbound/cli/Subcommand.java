package dev.hopbound.cli;

import dev.hopbound.internal.Settings;

/** One of the tool's commands, with its options already set. */
interface Subcommand {
    /** Throws {@link UnusableInputException} if there is nothing to report. */
    Report run();

    static void requireRange(String option, int value, int min, int max) {
        try {
            Settings.inRange(option, value, min, max);
        } catch (IllegalArgumentException e) {
            throw new UnusableInputException(e.getMessage() + ".");
        }
    }
}
