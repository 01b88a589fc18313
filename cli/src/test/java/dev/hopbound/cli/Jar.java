package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One run of the built jar in a process of its own, in the C locale, with the incident on standard input. */
final class Jar {
    final int exitCode;
    final String out;
    final String err;
    final Path home;

    Jar(Path folder, String... args) throws IOException, InterruptedException {
        this(folder, Collections.emptyList(), args);
    }

    Jar(Path folder, List<String> javaOptions, String... args) throws IOException, InterruptedException {
        home = Files.createTempDirectory(folder, "home");
        ProcessBuilder builder = command(home, javaOptions, args)
                .redirectInput(Samples.incidentFile().toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        Process process = builder.start();
        try {
            assertThat(process.waitFor(3, TimeUnit.MINUTES))
                    .as("the tool has ended")
                    .isTrue();
        } finally {
            process.destroy();
        }
        exitCode = process.exitValue();
        out = new String(Files.readAllBytes(folder.resolve("out")), UTF_8);
        err = new String(Files.readAllBytes(folder.resolve("err")), UTF_8);
    }

    static ProcessBuilder command(Path home, List<String> javaOptions, String... args) {
        String java = Paths.get(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(Arrays.asList(java, "-Duser.home=" + home, "-XX:TieredStopAtLevel=1"));
        command.addAll(javaOptions);
        Collections.addAll(command, "-jar", System.getProperty("hopbound.jar"));
        command.addAll(Arrays.asList(args));
        ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("ROCKETMQ_.*|OTEL_.*|.*JAVA.*_OPTIONS"));
        builder.environment().put("LC_ALL", "C");
        return builder;
    }
}
