package dev.hopbound.plugin;

import org.jspecify.annotations.Nullable;

/**
 * The logger behind {@code broker.log}. It is found by name, since RocketMQ 4 and 5 log through different classes, and
 * since a broker that has neither must still be told why the plug-in stays out: that goes to its error output.
 */
final class BrokerLog implements Log {
    private static final String LOGGER = "RocketmqBroker";
    private static final String[] FACTORIES = {
        "org.apache.rocketmq.logging.org.slf4j.LoggerFactory", "org.apache.rocketmq.logging.InternalLoggerFactory"
    };

    /**
     * Found once, at start-up. Up to 5.0.0, a broker that later loads the client's logging, as it does to revive a pop
     * message, gets loggers that no longer write to its log.
     */
    private final @Nullable Object logger = findLogger();

    @Override
    public void info(String text) {
        write("info", text, null);
    }

    @Override
    public void warn(String text, @Nullable Throwable cause) {
        write("warn", text, cause);
    }

    private void write(String level, String text, @Nullable Throwable cause) {
        try {
            if (logger != null) {
                logger.getClass()
                        .getMethod(level, String.class, Throwable.class)
                        .invoke(logger, text, cause);
                return;
            }
        } catch (Throwable ignored) {
            // The error output is left.
        }
        System.err.println(cause == null ? text : text + ": " + cause);
    }

    private static @Nullable Object findLogger() {
        for (String factory : FACTORIES) {
            try {
                return Class.forName(factory)
                        .getMethod("getLogger", String.class)
                        .invoke(null, LOGGER);
            } catch (Throwable ignored) {
                // It is the other generation's.
            }
        }
        return null;
    }
}
