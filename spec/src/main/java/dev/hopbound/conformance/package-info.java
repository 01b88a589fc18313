/**
 * Tests that a carrier or a framework keeps Hopbound's promises. Start at {@link
 * dev.hopbound.conformance.PropagatorContract} or {@link dev.hopbound.conformance.ServiceContract}.
 */
package dev.hopbound.conformance;
