/** Not API: anything here can change in any release. */
package dev.hopbound.spring.internal;
