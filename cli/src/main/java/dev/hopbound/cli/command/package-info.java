/** What the commands share: their interface, and the options that name a cluster and a group. */
package dev.hopbound.cli.command;
