package dev.hopbound.conformance;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/**
 * Hopbound never throws into the application, so a failure inside it shows only in its log. Until it is closed, this
 * takes that log from its usual handlers, which keeps the kit's own faults off the console too. Two of these must
 * never be open at once, or each would put back what the other took: see {@link OneTryAtATime}.
 */
final class SwallowedFailures extends Handler implements AutoCloseable {
    private static final String SWALLOWED = "goes on without it";
    private static final Logger HOPBOUND = Logger.getLogger("dev.hopbound");

    private final List<LogRecord> records = new CopyOnWriteArrayList<>();
    private final List<Runnable> undo = new ArrayList<>();

    static SwallowedFailures watch() {
        SwallowedFailures failures = new SwallowedFailures();
        LogManager loggers = LogManager.getLogManager();
        for (String name : Collections.list(loggers.getLoggerNames())) {
            Logger logger = loggers.getLogger(name);
            if (logger != null && (name + ".").startsWith(HOPBOUND.getName() + ".")) {
                failures.takeOver(logger);
            }
        }
        HOPBOUND.setLevel(Level.WARNING);
        HOPBOUND.setUseParentHandlers(false);
        HOPBOUND.addHandler(failures);
        return failures;
    }

    private SwallowedFailures() {}

    /** Fails if Hopbound has swallowed anything but the given fault. */
    void assertNoneBut(Fault fault) {
        for (LogRecord record : records) {
            if (!fault.caused(record.getThrown())) {
                throw new AssertionError(
                        "Hopbound logged \"" + record.getMessage() + "\" for " + record.getThrown(),
                        record.getThrown());
            }
        }
    }

    @Override
    public void publish(LogRecord record) {
        if (String.valueOf(record.getMessage()).contains(SWALLOWED)) {
            records.add(record);
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        HOPBOUND.removeHandler(this);
        undo.forEach(Runnable::run);
        undo.clear();
    }

    private void takeOver(Logger logger) {
        Level level = logger.getLevel();
        boolean usedParent = logger.getUseParentHandlers();
        undo.add(() -> {
            logger.setLevel(level);
            logger.setUseParentHandlers(usedParent);
        });
        logger.setLevel(null);
        logger.setUseParentHandlers(true);
        for (Handler handler : logger.getHandlers()) {
            logger.removeHandler(handler);
            undo.add(() -> logger.addHandler(handler));
        }
    }
}
