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

    @Provide
    Arbitrary<String> text() {
        return Arbitraries.of("a", "\u007f", "\u0080", "\u07ff", "\u0800", "\ud83d", "\ude00", "\uffff")
                .list()
                .ofMaxSize(8)
                .map(parts -> String.join("", parts));
    }
}
