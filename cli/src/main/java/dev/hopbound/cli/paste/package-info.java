/** Finds messages' properties in pasted text, such as a log or the output of a tool. */
package dev.hopbound.cli.paste;
