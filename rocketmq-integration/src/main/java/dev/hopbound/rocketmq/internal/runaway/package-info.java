/** The limit on hops, and dead letters. Not API. */
package dev.hopbound.rocketmq.internal.runaway;
