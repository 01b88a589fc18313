package dev.hopbound.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class TextTest {
    @Property(seed = "3", tries = 300)
    void textCostsItsUtf8Bytes(@ForAll("text") String text) {
        assertThat(Utf8.length(text)).isEqualTo(text.getBytes(StandardCharsets.UTF_8).length);
    }

    @Property(seed = "4", tries = 2_000)
    void comparingWithoutDecodingAgreesWithDecoding(@ForAll("escapes") String text, @ForAll("escapes") String other) {
        String decoded = Percent.decode(text);
        assertThat(Percent.decodesTo(text, decoded)).isTrue();
        assertThat(Percent.decodesTo(text, decoded + "a")).isFalse();
        assertThat(Percent.decodesTo(text, other)).isEqualTo(decoded.equals(other));
    }

    @Example
    void anIdIsLowerCaseHexAndNotZero() {
        for (int place = 0; place < 4; place++) {
            for (char c = 0; c < 0x170; c++) {
                String id = "0000".substring(0, place) + c + "0000".substring(place + 1);
                assertThat(Hex.isId("#" + id + "#", 1, 5)).as(id).isEqualTo(id.matches("(?!0+$)[0-9a-f]+"));
            }
        }
    }

    @Provide
    Arbitrary<String> escapes() {
        return Arbitraries.of("%", "4", "1", "A", "~", "%41", "%00", "%C3%A9", "é")
                .list()
                .ofMaxSize(4)
                .map(parts -> String.join("", parts));
    }

    @Provide
    Arbitrary<String> text() {
        return Arbitraries.of("a", "\u007f", "\u0080", "\u07ff", "\u0800", "\ud83d", "\ude00", "\uffff")
                .list()
                .ofMaxSize(8)
                .map(parts -> String.join("", parts));
    }
}
