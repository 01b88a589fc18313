/** The command-line tool. Every judgement of size or of a path is the library's. Not API. */
package dev.hopbound.cli;
