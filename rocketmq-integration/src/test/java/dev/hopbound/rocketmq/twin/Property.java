package dev.hopbound.rocketmq.twin;

import static java.util.stream.Collectors.toList;

import dev.hopbound.rocketmq.broker.Messages;
import java.util.List;
import java.util.stream.Stream;

/** An application's own property. Most are under names that Hopbound or RocketMQ use too. */
final class Property {
    private static final String JSON = "{\"pieces\": 2, \"weight\": \"23 kg\"}";

    /** Each row is a name, then its values. */
    static final List<Property> ALL = Stream.of(new String[][] {
                {"customer", "Zoë", "告警 🚨", " padded ", "a=b,c;d"},
                // They leave tracing too little room, and the broker enough.
                {"padding", Messages.repeat("x", 30_700), Messages.repeat("é", 15_300)},

                // Hopbound's names.
                {"baggage", JSON, "[" + Messages.repeat(JSON + ",", 12) + JSON + "]", "2 suitcases", "lane=blue"},
                {"baggage", "hand luggage=1", "checked"},
                {"Baggage", JSON},
                {"traceparent", "unknown"},
                {"TraceParent", "unknown"},
                {"TRACESTATE", "New York"},
                {"Uber-Trace-Id", "ride 7"},
                {"rpcId", "1", "42", "1.2.3", "1.2.3.4.5", "getUser", "6f1c2a90-53de-4b7a-9c11-0e8d4f7b2a65"},
                {"RPCID", "20240101.17"},
                {"reqId", "order-17"},
                {"EagleEye-RpcID", "77", "n/a"},
                {"tlogSpanId", "12"},
                {"p-pradar-rpcid", "none"},
                {"sofa_tracer_context", "hello"},

                // RocketMQ's names.
                {"ORIGIN_GROUP", "billing"},
                {"RETRY_TOPIC", "parked-from"},
                {"ORIGIN_MESSAGE_ID", "order-17"},
                {"RECONSUME_TIME", "3"},
                {"MAX_RECONSUME_TIMES", "30"},
                {"TRANSACTION_CHECK_TIMES", "0"},
                {"TIMER_ROLL_TIMES", "0"},
                {"WAIT", "false"},
                {"REAL_TOPIC", "invoices"},
                {"CLUSTER", "east"},
                {"MSG_REGION", "north"},
                {"TRACE_ON", "maybe"},
                {"MIN_OFFSET", "early"},
                {"MAX_OFFSET", "987654321"}
            })
            .flatMap(row -> Stream.of(row).skip(1).map(value -> new Property(row[0], value)))
            .collect(toList());

    final String key;
    final String value;

    private Property(String key, String value) {
        this.key = key;
        this.value = value;
    }

    static boolean isOne(String key, String value) {
        return ALL.stream().anyMatch(property -> property.key.equals(key) && property.value.equals(value));
    }

    @Override
    public String toString() {
        return key + "=" + View.abbreviated(value);
    }
}
