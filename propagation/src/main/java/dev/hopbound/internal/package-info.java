/** Shared between Hopbound's own modules. Not API: anything here can change in any release. */
package dev.hopbound.internal;
