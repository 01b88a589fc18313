package dev.hopbound.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Collections;
import org.junit.jupiter.api.Test;

/** Long values that are no paths. */
class OtherValuesTest {
    private static final String ID = "463ac35c9f6413ad";
    private static final String JOINED = String.join(",", Collections.nCopies(100, "0000000000000001")) + "," + ID;
    private static final String HISTORY = "first " + String.join("", Collections.nCopies(500, "\u9519")) + " newest";

    @Test
    void aJoinedHeaderKeepsItsNewestValueOnceItIsOverTheThreshold() {
        Rig rig = new Rig("");
        String shortOne = Rig.text("X-B3-TraceId", ID + "," + ID);

        assertThat(rig.fold("orders", shortOne)).isSameAs(shortOne);
        assertThat(rig.fold("orders", Rig.text("x-b3-traceid", JOINED, "ids", JOINED)))
                .isEqualTo(Rig.text("x-b3-traceid", ID, "ids", JOINED));
        assertThat(rig.lines).singleElement().asString().contains("dropped repeats", "key=x-b3-traceid kept=16");
    }

    @Test
    void theApplicationsValuesStayWithoutARule() {
        String text = Rig.text("errors", HISTORY, "baggage", HISTORY, "Request-Id", HISTORY);

        assertThat(new Rig("").fold("orders", text)).isEqualTo(text);
    }

    @Test
    void aRuleCountsBytesAndTrimsOnce() {
        Rig rig = new Rig("trim='err*=600'");

        String trimmed = rig.fold("orders", Rig.text("errors", HISTORY));

        String value = PropertyText.parse(trimmed).get("errors");
        assertThat(value).matches("first \u9519+\\[\\.\\.\\d+ bytes cut\\.\\.]\u9519+ newest");
        assertThat(value.getBytes(UTF_8)).hasSizeBetween(580, 600);
        assertThat(rig.fold("orders", trimmed)).isEqualTo(trimmed);
    }

    @Test
    void aRuleForEveryKeySparesWhatRocketMqFindsMessagesBy() {
        String text = Rig.text("KEYS", HISTORY);

        assertThat(new Rig("trim=*=64").fold("orders", text)).isEqualTo(text);
    }

    @Test
    void observingOnlySaysWhatItWouldTrim() {
        Rig rig = new Rig("mode=observe\ntrim=errors=600");
        String text = Rig.text("errors", HISTORY);

        assertThat(rig.fold("orders", text)).isEqualTo(text);
        assertThat(rig.lines).singleElement().asString().contains("would trim a property", "key=errors");
    }

    @Test
    void aBadRuleNamesTheSetting() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Settings.parse("trim=errors=1KB"))
                .withMessageStartingWith("trim ");
    }
}
