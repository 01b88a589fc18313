package dev.hopbound.rocketmq.internal.core;

import io.opentelemetry.api.common.AttributeKey;
import java.util.List;

/** Names from OpenTelemetry's messaging conventions. Their library is not stable yet, so it is not a dependency. */
public final class Semconv {
    public static final String ROCKETMQ = "rocketmq";
    public static final String SEND = "send";
    public static final String RECEIVE = "receive";
    public static final String PROCESS = "process";

    public static final AttributeKey<String> SYSTEM = AttributeKey.stringKey("messaging.system");
    public static final AttributeKey<String> OPERATION_NAME = AttributeKey.stringKey("messaging.operation.name");
    public static final AttributeKey<String> OPERATION_TYPE = AttributeKey.stringKey("messaging.operation.type");
    public static final AttributeKey<String> DESTINATION = AttributeKey.stringKey("messaging.destination.name");
    public static final AttributeKey<String> CONSUMER_GROUP = AttributeKey.stringKey("messaging.consumer.group.name");
    public static final AttributeKey<String> MESSAGE_ID = AttributeKey.stringKey("messaging.message.id");
    public static final AttributeKey<Long> BATCH_COUNT = AttributeKey.longKey("messaging.batch.message_count");
    public static final AttributeKey<String> TAG = AttributeKey.stringKey("messaging.rocketmq.message.tag");
    public static final AttributeKey<List<String>> KEYS =
            AttributeKey.stringArrayKey("messaging.rocketmq.message.keys");
    public static final AttributeKey<String> NAMESPACE = AttributeKey.stringKey("messaging.rocketmq.namespace");
    public static final AttributeKey<String> MESSAGE_TYPE = AttributeKey.stringKey("messaging.rocketmq.message.type");
    public static final AttributeKey<String> MESSAGE_GROUP = AttributeKey.stringKey("messaging.rocketmq.message.group");
    public static final AttributeKey<Long> DELAY_LEVEL =
            AttributeKey.longKey("messaging.rocketmq.message.delay_time_level");
    public static final AttributeKey<Long> DELIVERY_TIMESTAMP =
            AttributeKey.longKey("messaging.rocketmq.message.delivery_timestamp");
    public static final AttributeKey<String> SERVER_ADDRESS = AttributeKey.stringKey("server.address");
    public static final AttributeKey<Long> SERVER_PORT = AttributeKey.longKey("server.port");
    public static final AttributeKey<String> ERROR_TYPE = AttributeKey.stringKey("error.type");

    /** The conventions ask for a system's own error codes beside {@code error.type}, but name no key for RocketMQ's. */
    public static final AttributeKey<Long> RESPONSE_CODE = AttributeKey.longKey("hopbound.rocketmq.response.code");

    private Semconv() {}
}
