package dev.hopbound.cli;

import static dev.hopbound.cli.Samples.map;
import static dev.hopbound.cli.Samples.repeat;
import static dev.hopbound.cli.Samples.table;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever fills a message is named, with what would bound it. */
class GrowthTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "repeated-baggage.txt | GROWING | 'baggage' repeats its members. Hopbound keeps each once",
                "request-id.txt | GROWING | 'Request-Id' holds a long path. Hopbound folds it by default",
                "kafka-record.txt | GROWING | 'b3' has piled up. Hopbound keeps only its newest value",
                "error-history.json | LARGE | otel.hopbound.trim=error-details=1024"
            })
    void eachKindIsAtRiskAndGetsItsOwnRemedy(String file, String verdict, String remedy) {
        String paste = Samples.text("pastes/" + file);
        Run run = Run.inspect(paste);

        assertThat(run.out).as(run.err).startsWith(verdict).contains(remedy).containsOnlyOnce("Remedy");
        assertThat(run.err).isEmpty();
        assertThat(run.exitCode).isEqualTo(1);
        int after = Run.inspectAsJson(paste)
                .first("messages")
                .get("bytesAfterHopbound")
                .getAsInt();
        assertThat(after < 500).as("%d bytes after Hopbound", after).isEqualTo(verdict.equals("GROWING"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "X-B3-TraceId | 4bf92f3577b34da6",
                "SW8 | 1-YQ==-Yg==-0-Yw==-ZA==-ZQ==-Zg==",
                "sentry-trace | 4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-1",
                "X-Amzn-Trace-Id | Root=1-5759e988-bd862e3fe1be46a994272793;Sampled=1",
                "x-datadog-tags | _dd.p.dm=-0,_dd.p.tid=640cfd8d00000000",
                "Correlation-Context | a=1,b=2",
                "baggage | a=1,b=2"
            })
    void aTracersValueIsWellOnceAndGrowingWhenJoined(String key, String value) {
        assertThat(Run.inspect(table(map(key, value))).out).startsWith("OK").doesNotContain("Remedy");
        assertThat(Run.inspect(table(map(key, value + "," + value))).out)
                .startsWith("GROWING")
                .contains("'" + key + "'", "by default")
                .doesNotContain("trim");
    }

    @Test
    void theApplicationsValuesUnderATracersNameAreNotSaidToBeBounded() {
        Run run = Run.inspect(table(map("baggage", repeat("one bag,", 300), "Request-Id", repeat("ab.", 500))));

        assertThat(run.out).startsWith("OK").contains("trim=baggage=1024", "trim=Request-Id=1024");
    }

    @Test
    void sofaTracersParentPathIsNotTakenForAnUnknownKey() {
        Run run = Run.inspect(table(map(
                "X-B3-TraceId", "0a0fe8ec15628574390011001",
                "X-B3-SpanId", "0." + Samples.path(200),
                "X-B3-ParentSpanId", "0." + Samples.path(199))));

        assertThat(run.out)
                .startsWith("GROWING")
                .contains("'X-B3-SpanId' holds a long path", "'X-B3-ParentSpanId' holds a long path")
                .doesNotContain("path.keys");
    }

    @Test
    void noRuleIsSuggestedForWhatRocketMqGoesBy() {
        assertThat(Run.inspect(table(map("KEYS", repeat("order-1 ", 3_000) + "end"))).out)
                .startsWith("LARGE")
                .contains("'KEYS' is large")
                .doesNotContain("trim");
    }

    @Test
    void aHistoryUnderNumberedKeysIsNamedAsOne() {
        Map<String, String> properties = map();
        for (int i = 0; i < 200; i++) {
            properties.put("error-" + i, repeat("x", 100));
        }

        assertThat(Run.inspect(table(properties)).out).startsWith("LARGE").contains("'error-*' add up");
    }

    @Test
    void aStackTraceIsNotTakenForAValueThatALoggerCut() {
        String trace = repeat("\tat a.B.c(B.java:1)\n", 1_000) + "\t... 12 common frames omitted";

        assertThat(Run.inspect(new Gson().toJson(Collections.singletonMap("properties", map("error", trace)))).out)
                .startsWith("LARGE");
    }
}
