package dev.hopbound.rocketmq.twin;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.rocketmq.common.message.Message;

/** The classes of a message and of its map. */
enum Shape {
    PLAIN,
    WITH_A_LINKED_MAP,
    WITH_A_SORTED_MAP,
    WITH_A_CONCURRENT_MAP,
    COMPUTING_A_COPY,
    COMPUTING_IN_PLACE;

    Message newMessage() {
        return this == COMPUTING_A_COPY
                ? new ComputingACopy()
                : this == COMPUTING_IN_PLACE ? new ComputingInPlace() : new Message();
    }

    Map<String, String> newMap() {
        switch (this) {
            case WITH_A_LINKED_MAP:
                return new LinkedHashMap<>();
            case WITH_A_SORTED_MAP:
                return new TreeMap<>();
            case WITH_A_CONCURRENT_MAP:
                return new ConcurrentHashMap<>();
            default:
                return new HashMap<>();
        }
    }

    private static Map<String, String> withChecksum(Message message, Map<String, String> properties) {
        properties.put("checksum", Integer.toString(Arrays.hashCode(message.getBody())));
        return properties;
    }

    static final class ComputingACopy extends Message {
        private static final long serialVersionUID = 1;

        @Override
        public Map<String, String> getProperties() {
            return withChecksum(this, new HashMap<>(super.getProperties()));
        }
    }

    static final class ComputingInPlace extends Message {
        private static final long serialVersionUID = 1;

        @Override
        public Map<String, String> getProperties() {
            return withChecksum(this, super.getProperties());
        }
    }
}
