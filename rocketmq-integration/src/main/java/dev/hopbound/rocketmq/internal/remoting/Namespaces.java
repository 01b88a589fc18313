package dev.hopbound.rocketmq.internal.remoting;

import org.jspecify.annotations.Nullable;

/** Topics and groups as the application names them. RocketMQ's own helper moved between 4.x and 5.x. */
final class Namespaces {
    private Namespaces() {}

    static String strip(@Nullable String name, @Nullable String namespace) {
        if (name == null) {
            return "";
        }
        return namespace != null
                        && !namespace.isEmpty()
                        && name.startsWith(namespace)
                        && name.startsWith("%", namespace.length())
                ? name.substring(namespace.length() + 1)
                : name;
    }

    /** Returns the namespace that a started producer has put before its group, for where nothing else names it. */
    static @Nullable String ofGroup(@Nullable String group) {
        int end = group == null ? -1 : group.indexOf('%');
        return group == null || end < 0 ? null : group.substring(0, end);
    }
}
