package dev.hopbound;

import static dev.hopbound.Fixtures.carrier;
import static dev.hopbound.Fixtures.repeat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.singletonMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrimTest {
    private static final Pattern CUT = Pattern.compile("(.*)\\[\\.\\.(\\d+) bytes cut\\.\\.](.*)");

    @ParameterizedTest
    @EnumSource
    void aValueThatGrowsKeepsItsEndsAndCountsAllThatWasCut(Way way) {
        HeaderEditor<Map<String, String>> editor = trimming("Errors=200").editor(new PlainCarrier(), SizeLimits.none());
        Map<String, String> message = carrier("errors", "", "other", repeat("x", 500));
        StringBuilder whole = new StringBuilder();

        for (int attempt = 1; attempt <= 300; attempt++) {
            String error = "attempt " + attempt + ": \u9501\ud83d\udd12;";
            whole.append(error);
            message.merge("errors", error, String::concat);
            way.edit(editor, message);
            assertThat(bytes(message.get("errors"))).isLessThanOrEqualTo(200);
        }

        Matcher cut = CUT.matcher(message.get("errors"));
        assertThat(cut.matches()).isTrue();
        assertThat(cut.group(1)).startsWith("attempt 1:");
        assertThat(cut.group(3)).contains("attempt 300:");
        assertThat(whole).startsWith(cut.group(1)).endsWith(cut.group(3));
        assertThat(bytes(cut.group(1)) + Integer.parseInt(cut.group(2)) + bytes(cut.group(3)))
                .isEqualTo(bytes(whole.toString()));
        assertThat(message.get("other")).hasSize(500);
        assertThat(editor.bound(message).hasChanged()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void aRepeatedHeaderKeepsItsFirstAndNewestValues(Way way) {
        List<Map.Entry<String, Object>> message = Pairs.of();
        for (int attempt = 10; attempt < 50; attempt++) {
            message.add(entry("retry-topic", "topic-" + attempt));
            message.add(entry("retry-count", new byte[] {-1, (byte) attempt}));
        }

        way.edit(trimming("retry-*=64").editor(new Pairs(), SizeLimits.none()), message);

        assertThat(Pairs.values(message, "retry-topic")).containsExactly("topic-10", "topic-48", "topic-49");
        assertThat(Pairs.values(message, "retry-count")).containsExactly(new byte[] {-1, 10}, new byte[] {-1, 49});
    }

    @Test
    void theRuleWithMostOfTheKeyCountsAndNoneCutsTracingOrRocketMqsOwn() {
        String text = repeat("x", 300);
        Map<String, String> message = carrier("a", text, "ab", text, "abc", text, "KEYS", text, "baggage", "k=" + text);

        trimming("*=64, ab*=100, abc=200")
                .editor(new PlainCarrier(), SizeLimits.none())
                .withTransport(Transport.ROCKETMQ)
                .bound(message);

        assertThat(message.values()).extracting(String::length).containsExactly(64, 100, 200, 300, 302);
    }

    @ParameterizedTest
    @ValueSource(strings = {"errors", "errors=63", "errors=1k", "=100", "a*b=100", "a=100,A=200"})
    void aBadRuleIsRefused(String rules) {
        assertThatThrownBy(() -> trimming(rules)).hasMessageContaining("otel.hopbound.trim");
    }

    private static HopboundPropagator trimming(String rules) {
        return HopboundPropagator.builder()
                .applySettings(singletonMap("otel.hopbound.trim", rules)::get)
                .build();
    }

    private static int bytes(String text) {
        return text.getBytes(UTF_8).length;
    }

    @ParameterizedTest
    @ValueSource(strings = {"errors=100;x-death*=512", "errors=100 x-death=512", "trim=errors=100"})
    void rulesThatRunTogetherAreRefused(String typed) {
        assertThatThrownBy(() -> HopboundPropagator.builder().setTrim(Collections.singleton(typed)))
                .hasMessageStartingWith("otel.hopbound.trim")
                .hasMessageContaining(typed);
    }
}
