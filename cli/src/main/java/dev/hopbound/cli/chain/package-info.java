/** Which chain a message belongs to, and which of the chains among a scan's messages grow or are very long. */
package dev.hopbound.cli.chain;
