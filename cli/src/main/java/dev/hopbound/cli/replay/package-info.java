/** Hands a group the dead letters that Hopbound parked, each once. */
package dev.hopbound.cli.replay;
