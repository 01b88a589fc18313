package dev.hopbound.plugin;

import dev.hopbound.broker.BrokerSetup;
import java.net.URI;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.stream.Stream;

/** What the build tells the tests: the jar, and the brokers to try it on. */
final class Plugin {
    static final Path JAR = Paths.get(System.getProperty("plugin.jar"));
    static final String VERSIONS = "dev.hopbound.plugin.Plugin#versions";

    private Plugin() {}

    static Stream<String> versions() {
        return Arrays.stream(System.getProperty("plugin.brokers").split(","));
    }

    /** Returns the jar or the folder that has a class, for a broker's class path. */
    static Path homeOf(Class<?> type) {
        return Paths.get(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    static void chooseJava(BrokerSetup broker) {
        String home = System.getProperty("plugin.brokers.java", "");
        if (!home.isEmpty()) {
            broker.javaHome(Paths.get(home));
        }
    }
}
