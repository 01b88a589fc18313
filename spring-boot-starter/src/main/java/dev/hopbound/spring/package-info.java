/** Adds Hopbound to a Spring Boot application. The settings are {@code hopbound.*}. */
package dev.hopbound.spring;
