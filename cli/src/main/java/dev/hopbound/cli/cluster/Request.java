package dev.hopbound.cli.cluster;

import java.util.Map;

/** Every request that the tool can make of a cluster, with RocketMQ's code for it and what its ACL asks. */
enum Request {
    PULL_MESSAGE(11, "Sub on the topic {topic} and on the group {consumerGroup}"),
    GET_BROKER_CONFIG(26, "Get on the cluster"),
    GET_MAX_OFFSET(30, "Get on the topic {topic}"),
    GET_MIN_OFFSET(31, "Get on the topic {topic}"),
    GET_ROUTEINFO_BY_TOPIC(105, "Get on the topic {topic}"),
    GET_BROKER_CLUSTER_INFO(106, "Get on the cluster"),
    GET_ALL_TOPIC_LIST_FROM_NAMESERVER(206, "List on topics"),
    GET_CONSUMER_CONNECTION_LIST(203, "Get on the group {consumerGroup}"),
    GET_CONSUME_STATS(208, "Get on the group {consumerGroup}"),
    QUERY_TOPIC_CONSUME_BY_WHO(300, "Get on the topic {topic}"),
    GET_CONSUMER_RUNNING_INFO(307, "Get on the group {consumerGroup}"),
    GET_SUBSCRIPTIONGROUP_CONFIG(352, "Get on the group {group}"),

    LOCK_BATCH_MQ(41, "Sub on the stuck or dead-letter topic and on the group TOOLS_CONSUMER"),
    UNLOCK_BATCH_MQ(42, "Sub on the stuck or dead-letter topic and on the group TOOLS_CONSUMER"),
    ACK_MESSAGE(200_051, "Sub on the topic {topic} and on the group {consumerGroup}"),
    UPDATE_CONSUMER_OFFSET(15, "Sub on the topic {topic} and on the group {consumerGroup}"),
    INVOKE_BROKER_TO_RESET_OFFSET(222, "Update on the topic {topic} and on the group {group}"),
    SEND_MESSAGE_V2(310, "Sub on the group {a} (Pub, up to RocketMQ 4.9.3)");

    final int code;

    private final String permission;

    Request(int code, String permission) {
        this.code = code;
        this.permission = permission;
    }

    boolean writes() {
        return this == UPDATE_CONSUMER_OFFSET || this == INVOKE_BROKER_TO_RESET_OFFSET || this == SEND_MESSAGE_V2;
    }

    /** Returns what an account needs for this request. An ACL checks a retry topic against the group's permissions. */
    String permission(Map<String, String> fields) {
        String named = permission;
        for (Map.Entry<String, String> field : fields.entrySet()) {
            named = named.replace("{" + field.getKey() + "}", field.getValue());
        }
        return named.replace("the topic " + ConsumerGroup.RETRY_PREFIX, "the group ");
    }
}
