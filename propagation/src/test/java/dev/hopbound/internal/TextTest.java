package dev.hopbound.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class TextTest {
    @Property(seed = "3", tries = 300)
    void aFieldCostsItsUtf8BytesAndTwo(@ForAll("text") String key, @ForAll("text") String value) {
        assertThat(Text.fieldSize(key, value))
                .isEqualTo(key.getBytes(StandardCharsets.UTF_8).length
                        + value.getBytes(StandardCharsets.UTF_8).length
                        + 2);
    }

    @Property(seed = "4", tries = 2_000)
    void comparingWithoutDecodingAgreesWithDecoding(@ForAll("escapes") String text, @ForAll("escapes") String other) {
        String decoded = Percent.decode(text);
        assertThat(Percent.decodesTo(text, decoded)).isTrue();
        assertThat(Percent.decodesTo(text, decoded + "a")).isFalse();
        assertThat(Percent.decodesTo(text, other)).isEqualTo(decoded.equals(other));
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
