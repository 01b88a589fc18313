/** One way out and one way in, over plain maps, for both clients. It names no class of RocketMQ. Not API. */
package dev.hopbound.rocketmq.internal.core;
