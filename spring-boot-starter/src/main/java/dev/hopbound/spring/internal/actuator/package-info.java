/** The Actuator endpoint. Not API. */
package dev.hopbound.spring.internal.actuator;
