package dev.hopbound.plugin;

import static dev.hopbound.plugin.Rig.path;
import static dev.hopbound.plugin.Rig.text;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecordsTest {
    private final Rig rig = new Rig("");

    @Test
    void aBurstIsCountedInFullEvenIfNothingFollows() {
        IntStream.rangeClosed(1, 200).forEach(number -> fold("orders", "ID" + number));
        rig.records.flush();
        assertThat(rig.lines).singleElement().asString().endsWith(" msgId=ID1 count=1");

        passMinutes(3);
        assertThat(rig.lines)
                .hasSize(2)
                .last()
                .asString()
                .contains("topic=orders")
                .endsWith(" msgId=ID200 count=199");
    }

    @Test
    void theCountsAddUpAlsoOverMoreTopicsThanCanBeNamed() {
        int folds = 2 * Records.MAX_HELD;
        IntStream.range(0, folds).forEach(number -> fold("topic" + number, "ID"));
        assertThat(rig.lines).hasSize(100);

        passMinutes(10);
        assertThat(rig.lines)
                .filteredOn(line -> line.contains("than it can name"))
                .hasSize(1);
        assertThat(rig.lines.stream()
                        .mapToInt(line -> Integer.parseInt(line.replaceAll(".* count=", "")))
                        .sum())
                .isEqualTo(folds);
    }

    @Test
    void anIdStaysTextAndMayBeMissing() {
        fold("a", "two\nlines");
        rig.fold("b", text("rpcId", path(600)));

        assertThat(rig.lines)
                .map(line -> line.replaceAll(".* msgId=", ""))
                .containsExactly("two?lines count=1", "unknown count=1");
    }

    private void fold(String topic, String id) {
        rig.fold(topic, text("UNIQ_KEY", id, "rpcId", path(600)));
    }

    private void passMinutes(int minutes) {
        for (int i = 0; i < minutes; i++) {
            rig.nanos.addAndGet(TimeUnit.MINUTES.toNanos(1));
            rig.records.flush();
        }
    }
}
