/**
 * Hooks that keep a resent RocketMQ message from growing. Start at {@link dev.hopbound.rocketmq.RocketMqTracing}, or
 * for the gRPC client at {@link dev.hopbound.rocketmq.GrpcTracing}.
 *
 * <p>To learn how they work, read {@code Outbound} and {@code Loan} for a send, and {@code Inbound} for a delivery.
 */
package dev.hopbound.rocketmq;
