package dev.hopbound.cli;

import static dev.hopbound.cli.Samples.dockerRecord;
import static dev.hopbound.cli.Samples.map;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages and errors as they reach an operator: through a container's log, a mail or an export. */
class ForwardedPasteTest {
    private static final int PIECE = 16_384;
    private static final String LINE = Samples.logLine(map("WAIT", "true", "rpcId", Samples.path(16_400)));

    @ParameterizedTest
    @CsvSource({"docker-split.log, 9001", "quoted-reply.txt, 801", "log-export.csv, 601"})
    void theWholePathIsFound(String name, int levels) {
        Run run = Run.of("inspect", Samples.file("pastes/" + name).toString());

        assertThat(run.out).as(run.err).startsWith("GROWING");
        assertThat(run.out.replace(",", "")).contains(" " + levels + " levels deep in rpcId");
        assertThat(run.err).doesNotContain("error");
        assertThat(run.exitCode).isEqualTo(1);
    }

    @Test
    void dockersPiecesAreJoinedAcrossTheOtherStreamsLines() {
        Run run = Run.inspect(dockerRecord(LINE.substring(0, PIECE), "stdout")
                + dockerRecord("noise\n", "stderr")
                + dockerRecord(LINE.substring(PIECE, 2 * PIECE), "stdout")
                + dockerRecord(LINE.substring(2 * PIECE), "stdout")
                + dockerRecord(LINE.substring(0, PIECE), "stdout"));

        assertThat(run.out).startsWith("OVER LIMIT").isEqualTo(Run.inspect(LINE).out);
        assertThat(run.err).contains("Line 5: the properties are cut off");
    }

    @Test
    void theTimeThatDockerLogsRepeatsIsNotCounted() {
        String stamped = LINE.replaceAll("(?s).{1," + PIECE + "}", "2026-05-06T07:08:09.123456789Z $0");

        assertThat(Run.inspect(stamped).out).isEqualTo(Run.inspect(LINE).out);
    }

    @Test
    void aBodyThatIsTooLargeIsToldFromTheProperties() {
        String error = Samples.text("pastes/code-13-body.txt");
        Run alone = Run.inspect(error);
        Run withMessage = Run.inspect(error + Samples.logLine(map("a", "1")));

        assertThat(alone.err).contains("CODE: 13 is about the body", "maxMessageSize");
        assertThat(alone.exitCode).isEqualTo(2);
        assertThat(Run.inspect(error.replace(' ', '\u00a0')).err).isEqualTo(alone.err);
        assertThat(withMessage.out).startsWith("OK");
        assertThat(withMessage.err).contains("CODE: 13 is about the body");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "13 | the message body length is zero | it is empty",
                "13 | message topic length too long 200 | the topic's name",
                "13 | timer message illegal, the delay time should not be bigger | the time of delivery",
                "13 | the message is illegal, maybe msg body or properties length not matched | does not tell whether",
                "130 | the message body length is zero | Give the output of mqadmin"
            })
    void eachRefusalIsExplained(int code, String description, String explanation) {
        assertThat(Run.inspect("CODE: " + code + "  DESC: " + description).err).contains(explanation);
    }
}
