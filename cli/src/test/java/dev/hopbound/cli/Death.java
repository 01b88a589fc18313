package dev.hopbound.cli;

import java.util.function.Consumer;

/** The tool catches no such error, so it ends as if killed. */
final class Death extends Error {
    private static final long serialVersionUID = 1L;

    /** Returns an observer that ends the tool once it has printed this step. */
    static Consumer<String> after(String step) {
        return line -> {
            if (line.startsWith(step)) {
                throw new Death();
            }
        };
    }
}
