package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.hopbound.cli.output.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** One run of the tool in this process, and what came of it. */
final class Run {
    final int exitCode;
    final String out;
    final String err;

    Run(InputStream in, Charset terminal, Map<String, String> environment, String... args) {
        this(in, terminal, environment, line -> {}, args);
    }

    /** The observer sees each line of standard error as it is written, while the tool waits. */
    Run(InputStream in, Charset terminal, Map<String, String> environment, Consumer<String> observer, String... args) {
        ByteArrayOutputStream outBytes = new ByteArrayOutputStream();
        ByteArrayOutputStream errBytes = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int start, int length) {
                super.write(bytes, start, length);
                observer.accept(new String(bytes, start, length, terminal));
            }
        };
        exitCode = Main.run(
                args, in, new Terminal(new PrintStream(outBytes), new PrintStream(errBytes), terminal), environment);
        out = new String(outBytes.toByteArray(), terminal).replace(System.lineSeparator(), "\n");
        err = new String(errBytes.toByteArray(), terminal).replace(System.lineSeparator(), "\n");
    }

    static Run of(String... args) {
        return withInput(new byte[0], args);
    }

    static Run withInput(byte[] input, String... args) {
        return new Run(new ByteArrayInputStream(input), UTF_8, Collections.emptyMap(), args);
    }

    static Run withEnvironment(Map<String, String> environment, String... args) {
        return new Run(new ByteArrayInputStream(new byte[0]), UTF_8, environment, args);
    }

    /**
     * For a run that waits until its time is up. A busy machine may not get as far as these words in so few seconds, so
     * the run is repeated with twice the timeout until it does, up to four minutes.
     */
    static Run withShortTimeout(int seconds, String words, Function<String, Run> withTimeout) {
        Run run = withTimeout.apply(String.valueOf(seconds));
        return run.toString().contains(words) || seconds > 120
                ? run
                : withShortTimeout(2 * seconds, words, withTimeout);
    }

    static Run inspect(String input) {
        return withInput(input.getBytes(UTF_8), "inspect");
    }

    static Run inspectAsJson(String input) {
        return withInput(input.getBytes(UTF_8), "inspect", "--json");
    }

    /** Returns the words of the command that the report ends with, after those that start the tool. */
    String[] next() {
        assertThat(out).contains("\nNext: ");
        String last = out.substring(out.trim().lastIndexOf('\n')).trim();
        return last.substring(last.indexOf(".jar ") + ".jar ".length()).split(" ", -1);
    }

    @Override
    public String toString() {
        return "exit " + exitCode + "\n" + out + err;
    }

    JsonObject json() {
        return JsonParser.parseString(out).getAsJsonObject();
    }

    JsonObject first(String array) {
        return json().getAsJsonArray(array).get(0).getAsJsonObject();
    }
}
