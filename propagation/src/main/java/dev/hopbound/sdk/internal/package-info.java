/** The service providers behind {@code otel.propagators=hopbound}. Not API. */
package dev.hopbound.sdk.internal;
