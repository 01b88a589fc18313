package dev.hopbound.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.cli.output.Commands;
import java.util.Arrays;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class QuotedSettingTest {
    @Test
    void aPrintedCommandAddsItsKeyToAListThatCameInQuotes() {
        Commands commands = new Commands(Collections.emptyList(), Samples.map("OTEL_HOPBOUND_PATH_KEYS", "'a,b'"));
        commands.declarePathKeys(Arrays.asList("b", "c"));

        assertThat(commands.of("scan")).contains(" -Dotel.hopbound.path.keys=a,b,c ");
    }
}
