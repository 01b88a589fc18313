package dev.hopbound.rocketmq.internal.core;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A setting with a general value, and others for single topics. It can change while messages flow. */
public final class PerTopic<T> {
    private final Map<String, T> byTopic;
    private volatile T general;

    public PerTopic(T general, Map<String, T> byTopic) {
        this.general = general;
        this.byTopic = new ConcurrentHashMap<>(byTopic);
    }

    public T of(String topic) {
        return byTopic.getOrDefault(topic, general);
    }

    public T general() {
        return general;
    }

    /** Returns a copy of the values of single topics, by name. */
    Map<String, T> topics() {
        return new TreeMap<>(byTopic);
    }

    boolean hasTopics() {
        return !byTopic.isEmpty();
    }

    public void set(T value) {
        general = value;
    }

    public void set(String topic, @Nullable T value) {
        if (value == null) {
            byTopic.remove(topic);
        } else {
            byTopic.put(topic, value);
        }
    }
}
