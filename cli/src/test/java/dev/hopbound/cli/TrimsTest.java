package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.cli.judge.Library;
import dev.hopbound.cli.judge.Trims;
import dev.hopbound.cli.output.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrimsTest {
    @ParameterizedTest
    @ValueSource(strings = {"error", "a=b", "it's", "a,b", "a*b", "a\tb", "a ", " a", "-g", "'a'", "a\\u0041", "错误历史"})
    void theRuleThatIsPrintedForAKeyCutsThatKey(String key) {
        ByteArrayOutputStream shown = new ByteArrayOutputStream();
        new Terminal(new PrintStream(shown), System.err, US_ASCII)
                .print(Trims.of(key, 100).rules().get(0));
        Trims typed = Trims.parse("--trim", Collections.singletonList(new String(shown.toByteArray(), US_ASCII)));
        String value = "first" + Samples.repeat("错", 3_000) + "last";

        Map<String, String> copy = new Library(typed).compacted(Samples.map(key, value), 0);

        assertThat(copy.get(key)).startsWith("first").endsWith("last").hasSizeLessThan(100);
        assertThat(Trims.isCutOf(value, copy.get(key))).isTrue();
        assertThat(Trims.isCutOf("other" + value, copy.get(key))).isFalse();
    }

    @Test
    void rulesAreReadAsPeopleTypeThemAndTheLowerLimitWins() {
        Trims typed = Trims.parse("--trim", Arrays.asList("'a = 4000, x-*=64'", "b=100"));

        assertThat(typed.and(Trims.of("A", 1_024)).and(Trims.of("b", 1_024)).rules())
                .containsExactly("a=1024", "b=100", "x-*=64");
    }

    @ParameterizedTest
    @ValueSource(strings = {"error", "error=10", "error=1k", "a*b=100", "a=100,A=200", ""})
    void aBadRuleIsNamedBeforeAnyConnection(String rule) {
        Run run = Run.of("rescue", "--namesrv", "127.0.0.1:0", "--group", "g", "--trim", rule);

        assertThat(run.err).containsAnyOf("--trim takes one KEY=BYTES", "--trim has two rules for 'A'");
        assertThat(run.exitCode).isEqualTo(2);
    }
}
