/** Edits property maps, without any RocketMQ class. Shared with the command-line tool. Not API. */
package dev.hopbound.rocketmq.internal;
