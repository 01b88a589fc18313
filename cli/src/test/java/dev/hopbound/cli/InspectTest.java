package dev.hopbound.cli;

import static dev.hopbound.cli.Samples.map;
import static dev.hopbound.cli.Samples.path;
import static dev.hopbound.cli.Samples.repeat;
import static dev.hopbound.cli.Samples.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InspectTest {
    @Test
    void explainsTheIncidentInItsFirstLines() {
        Run run = Run.of("inspect", Samples.incidentFile().toString());

        assertThat(run.exitCode).isEqualTo(1);
        assertThat(run.err).isEmpty();
        assertThat(run.out)
                .startsWith("OVER LIMIT: the properties take 32,776 of 32,767 bytes.")
                .containsSubsequence(
                        "topic alert_delay_topic, queue 2, offset 4187020",
                        "rpcId, 98% of the bytes",
                        "none, 9 bytes over",
                        "16,031 levels deep in rpcId",
                        "1×4.7.1×8.7.1×7.20.1×2 … 1×24",
                        "32,430  " + repeat("█", 30) + "  rpcId");
    }

    @Test
    void theIncidentIsSmallAfterHopbound() {
        JsonObject message = Run.inspectAsJson(Samples.incident()).first("messages");

        // The message's other properties take 217 bytes, not counting its offsets and uber-trace-id.
        assertThat(message.get("bytesAfterHopbound").getAsInt()).isBetween(217 + 200, 217 + 320);
    }

    @ParameterizedTest
    @CsvSource({
        "100, ok, 0",
        "16383, ok, 0",
        "16384, large, 1",
        "31743, large, 1",
        "31744, near_limit, 1",
        "32767, near_limit, 1",
        "32768, over_limit, 1"
    })
    void theVerdictFollowsTheLibrarysBudget(int bytes, String risk, int exitCode) {
        Run run = Run.inspectAsJson(table(map("k", repeat("x", bytes - 3))));

        assertThat(run.first("messages").get("risk").getAsString()).isEqualTo(risk);
        assertThat(run.first("messages").get("roomLeft").getAsInt()).isEqualTo(32_767 - bytes);
        assertThat(run.exitCode).isEqualTo(exitCode);
    }

    @Test
    void aLongPathIsAtRiskLongBeforeTheLimit() {
        Run run = Run.inspect(table(map("rpcId", path(1_000))));

        assertThat(run.exitCode).isEqualTo(1);
        // (32,767 - 2,006) / 2
        assertThat(run.out).startsWith("GROWING").contains("about 15,380,");
    }

    @Test
    void aSofaContextGrowsTwiceAsFast() {
        String context = "tcid=a&spid=" + path(100) + "&pspid=" + path(99) + "&";
        JsonObject message =
                Run.inspectAsJson(table(map("SOFA_TRACER_CONTEXT", context))).first("messages");

        assertThat(message.get("resendsLeft").getAsInt())
                .isEqualTo(message.get("roomLeft").getAsInt() / 4);
    }

    @Test
    void anAnchorDoesNotGrow() {
        Run run = Run.inspect(table(map("rpcId", "1.0.1763123.4201336.2168578.100016204")));

        assertThat(run.exitCode).isZero();
        assertThat(run.out).startsWith("OK").contains("no growing path", "16,204");
    }

    @Test
    void saysWhenHopboundCannotHelp() {
        assertThat(Run.inspect(table(map("payload", repeat("x", 32_000)))).out)
                .contains("payload, 100%", "32,009 bytes, still too large");
    }

    @Test
    void showsTheWorstOfSeveralMessagesFirst() {
        String input = table(map("a", "1")) + "\n" + Samples.incident() + Samples.logLine(map("rpcId", path(99)));
        Run run = Run.withInput(input.getBytes(UTF_8), "inspect", "--top", "2", "-");

        assertThat(run.out)
                .startsWith("2 of 3 messages at risk. The worst 2")
                .containsSubsequence("Message 2", "OVER LIMIT", "Message 3", "GROWING")
                .doesNotContain("Message 1");
    }

    @Test
    void printsNeitherValuesNorBody() {
        Run run = Run.inspect(Samples.printed(map("phone", "13800000000")));

        assertThat(run.out + run.err).contains("phone").doesNotContain("13800000000", "4111");
    }
}
