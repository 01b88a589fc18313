package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.SizeLimits;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import java.util.Map;

/** The limit on properties that a client's sends meet first. */
public enum PropertyLimit {
    BROKER(PropertyBudget.LIMIT, "RocketMQ allows %s and needs up to %s of them to delay or retry a message"),
    PROXY(16 * 1024, "RocketMQ's proxy allows %s, and Hopbound leaves %s of them free");

    private static final int MAX_PROPERTIES_AT_PROXY = 128;

    /** Properties over this are in the danger zone. */
    final int budget;

    final String explanation;

    PropertyLimit(int bytes, String explanation) {
        this.budget = bytes - PropertyBudget.RESERVE;
        this.explanation = String.format(explanation, bytes, PropertyBudget.RESERVE);
    }

    /**
     * Returns what the proxy, with its default settings, leaves to a gRPC message.
     *
     * @param uncounted how many of a map's entries take up bytes but do not count as properties
     */
    public static SizeLimits atProxy(int uncounted) {
        return PropertyBudget.limits(PROXY.budget).withMaxFields(MAX_PROPERTIES_AT_PROXY + uncounted);
    }

    boolean isInDangerZone(Map<String, String> properties) {
        return PropertyBudget.isOver(budget, properties);
    }
}
