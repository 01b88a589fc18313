/** An OpenTelemetry propagator that keeps tracing context small. Start at {@link dev.hopbound.HopboundPropagator}. */
package dev.hopbound;
