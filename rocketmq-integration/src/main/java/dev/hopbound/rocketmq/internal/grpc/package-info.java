/** The wrappers of the gRPC client. Not API. */
package dev.hopbound.rocketmq.internal.grpc;
