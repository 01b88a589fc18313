/** Wires Hopbound into the OpenTelemetry SDK. Only this package needs the SDK on the class path. */
package dev.hopbound.sdk;
