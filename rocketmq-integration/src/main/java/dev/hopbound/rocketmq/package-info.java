/** Hooks that keep a resent RocketMQ message from growing. Start at {@link dev.hopbound.rocketmq.RocketMqTracing}. */
package dev.hopbound.rocketmq;
