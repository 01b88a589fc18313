package dev.hopbound.cli;

/** The command cannot go on. The message names the cause, for the user to read. */
class UnusableInputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    UnusableInputException(String cause) {
        super(cause, null, false, false);
    }
}
