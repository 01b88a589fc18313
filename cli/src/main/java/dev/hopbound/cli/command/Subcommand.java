package dev.hopbound.cli.command;

import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.UnusableInputException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One of the tool's commands, with its options already set. */
public interface Subcommand {
    /** Fills the report, or throws {@link UnusableInputException} if the command cannot go on. */
    void run(Report report);

    static void requireRange(String option, int value, int min, int max) {
        if (value < min || value > max) {
            throw new UnusableInputException(
                    option + " takes a whole number from " + min + " to " + max + ", not " + value + ".");
        }
    }

    /** Refuses an option that was given with an empty value, as from a shell variable that is not set. */
    static void requireNames(String options, @Nullable String... values) {
        if (Arrays.asList(values).contains("")) {
            throw new UnusableInputException(options + " take a name, not an empty value.");
        }
    }
}
