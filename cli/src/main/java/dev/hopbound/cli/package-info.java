/** The command-line tool, which is not API. Each command starts at the one public class of its package. */
package dev.hopbound.cli;
