package dev.hopbound.cli;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;

/** A consumer in a process of its own, which logs beside its ledger. */
final class ChildJvm {
    private ChildJvm() {}

    static Process start(Path ledger, String... arguments) throws IOException {
        String java = Paths.get(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder child = new ProcessBuilder(
                java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Duser.home=" + ledger.getParent());
        Collections.addAll(child.command(), arguments);
        return child.redirectErrorStream(true)
                .redirectOutput(ledger.resolveSibling("consumer.log").toFile())
                .start();
    }

    /** Returns the jar or folder that a class was loaded from. */
    static Path homeOf(Class<?> type) throws URISyntaxException {
        return Paths.get(
                type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
