package dev.hopbound.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsFileTest {
    private final Rig log = new Rig("");
    private Path path;

    @BeforeEach
    void chooseFile(@TempDir Path folder) {
        path = folder.resolve("hopbound.properties");
    }

    @Test
    void withNoFileItEnforcesAndSaysWhereItLooked() {
        assertThat(new SettingsFile(path, false, log).get().modeOf("orders")).isEqualTo(Mode.ENFORCE);
        assertThat(log.lines)
                .containsExactly("INFO Hopbound uses its defaults, as there is no " + path
                        + ": mode=enforce, topic.modes={}, path.keys=[], path.threshold=1024, trim=[]");
    }

    @Test
    void aNamedFileThatIsMissingLeavesItObserving() {
        assertThat(new SettingsFile(path, true, log).get().modeOf("orders")).isEqualTo(Mode.OBSERVE);
        assertThat(log.lines).singleElement().asString().startsWith("WARN").contains("does not exist");
    }

    @Test
    void readsAnUntidyFile() throws IOException {
        write(
                "\uFEFFmode = Observe \r\n# 告警\r\ntopic.modes: a=off, ns%b = ENFORCE,\r\npath.keys=x,rpcId\npath.threshold=200 ");
        assertThat(new SettingsFile(path, false, log).get())
                .hasToString(
                        "mode=observe, topic.modes={a=off, ns%b=enforce}, path.keys=[x, rpcId], path.threshold=200, trim=[]");
    }

    @Test
    void readsValuesInQuotes() throws IOException {
        write("mode=\"observe\"\ntopic.modes='a=off', 'b=enforce'\npath.keys='x,y'\npath.threshold='200'");
        assertThat(new SettingsFile(path, false, log).get())
                .hasToString(
                        "mode=observe, topic.modes={a=off, b=enforce}, path.keys=[x, y], path.threshold=200, trim=[]");
    }

    @ParameterizedTest
    @CsvSource({"topic.modes, a=off, b=off", "mode, off, enforce", "path.keys, x, y", "path.threshold, 200, 200"})
    void aRepeatedNameIsAnError(String name, String first, String second) throws IOException {
        write(name + "=" + first + "\n# more\n  " + name + " : " + second);
        assertThat(new SettingsFile(path, false, log).get().modeOf("b")).isEqualTo(Mode.OBSERVE);
        assertThat(log.lines).singleElement().asString().startsWith("WARN").contains(". " + name + " is set twice");
    }

    @Test
    void followsAChangeAndARemovalButNotAFileThatIsBeingSaved() throws IOException {
        write("mode=off");
        SettingsFile file = new SettingsFile(path, false, log);
        write("");
        file.poll();
        write("mode=observe");
        file.poll();
        assertThat(file.get().modeOf("orders")).isEqualTo(Mode.OFF);

        file.poll();
        assertThat(file.get().modeOf("orders")).isEqualTo(Mode.OBSERVE);

        Files.delete(path);
        pollOften(file);
        assertThat(file.get().modeOf("orders")).isEqualTo(Mode.ENFORCE);
        assertThat(log.lines).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "mode=strict | mode takes",
                "mode= | mode takes",
                "mdoe=off | mdoe' is not a setting. The nearest is mode",
                "otel.hopbound.path.keys=a | The nearest is path.keys",
                "path.keys='a,b | path.keys has a quote without a partner",
                "topic.modes=orders | topic.modes takes",
                "topic.modes=orders=on | topic.modes takes",
                "topic.modes=a b=off | topic.modes takes",
                "topic.modes=a=off,a=enforce | topic.modes takes",
                "path.keys=a b | path.keys takes",
                "path.keys=traceparent | path.keys takes",
                "path.keys=keys | path.keys takes",
                "path.threshold=127 | path.threshold takes",
                "path.threshold=16385 | path.threshold takes",
                "path.threshold=99999999999 | path.threshold takes",
                "mode=\\u12 | Malformed",
                "mode=a\\nb | not 'a?b'"
            })
    void aBadFileKeepsTheLastGoodSettingsAndSaysWhyOnce(String text, String cause) throws IOException {
        write("mode=off");
        SettingsFile file = new SettingsFile(path, false, log);
        Settings good = file.get();

        write(text);
        pollOften(file);

        assertThat(file.get()).isSameAs(good);
        assertThat(log.lines).hasSize(2).last().asString().startsWith("WARN").contains(cause, "keeps mode=off");
    }

    @Test
    void aBadFileAtStartUpLeavesItObservingUntilItIsMended() throws IOException {
        Files.createDirectory(path);
        SettingsFile file = new SettingsFile(path, false, log);
        assertThat(file.get().modeOf("orders")).isEqualTo(Mode.OBSERVE);

        Files.delete(path);
        Files.write(path, new byte[(1 << 20) + 1]);
        pollOften(file);
        assertThat(log.lines).singleElement().asString().contains("not a plain file of at most", "keeps mode=observe");

        write("");
        pollOften(file);
        assertThat(file.get().modeOf("orders")).isEqualTo(Mode.ENFORCE);
    }

    private void write(String text) throws IOException {
        Files.write(path, text.getBytes(UTF_8));
    }

    private static void pollOften(SettingsFile file) {
        for (int i = 0; i < 4; i++) {
            file.poll();
        }
    }
}
