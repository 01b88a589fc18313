/** The hooks of the remoting client. Not API. */
package dev.hopbound.rocketmq.internal.remoting;
