package dev.hopbound.cli.paste;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.text.CharsetDetector;
import com.ibm.icu.text.CharsetMatch;
import dev.hopbound.cli.output.Terminal;
import dev.hopbound.cli.output.UnusableInputException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a file or standard input, up to a limit, in the encoding that is given or that ICU finds. */
public final class Input {
    public static final String STANDARD = "-";
    public static final int MAX_BYTES = 64 << 20;

    private static final String GZIP = "\u001f\u008b";
    private static final String ZIP = "PK\3\4";

    /** The detector's confidence in UTF-16 for any text at all. */
    private static final int NO_EVIDENCE = 10;

    private Input() {}

    public static PastedText read(String name, InputStream standard, @Nullable Charset given, Consumer<String> notes) {
        try {
            if (name.equals(STANDARD)) {
                return decode(readAll(standard), given, notes);
            }
            File file = new File(name);
            if (file.length() > MAX_BYTES) {
                throw tooLarge();
            }
            try (InputStream in = new FileInputStream(file)) {
                return decode(readAll(in), given, notes);
            }
        } catch (IOException e) {
            throw new UnusableInputException("Cannot read " + Terminal.shorten(String.valueOf(e.getMessage())) + ".");
        }
    }

    private static byte[] readAll(InputStream in) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        byte[] block = new byte[1 << 16];
        for (int count; (count = in.read(block)) >= 0; ) {
            if (bytes.size() + count > MAX_BYTES) {
                throw tooLarge();
            }
            bytes.write(block, 0, count);
        }
        return bytes.toByteArray();
    }

    private static UnusableInputException tooLarge() {
        return new UnusableInputException("The input is over the limit of 64 MB. Cut out the messages that matter.");
    }

    private static PastedText decode(byte[] bytes, @Nullable Charset given, Consumer<String> notes) throws IOException {
        String start = new String(bytes, 0, Math.min(bytes.length, ZIP.length()), ISO_8859_1);
        if (start.startsWith(GZIP) || start.equals(ZIP)) {
            throw new UnusableInputException("The input is compressed. Unpack it first.");
        }
        Charset charset = given != null ? given : detect(bytes);
        if (given == null && !charset.name().startsWith("UTF")) {
            notes.accept(
                    "The input is not UTF-8, and was read as " + charset + ". If that is wrong, name its --charset.");
        }
        return PastedText.read(new InputStreamReader(new ByteArrayInputStream(bytes), charset));
    }

    /**
     * Only Unicode and Chinese count, since a few Chinese words among ASCII look more like Latin-1 to the detector. Of
     * equally likely ones UTF-8 wins, as its name sorts last.
     */
    private static Charset detect(byte[] bytes) {
        return Arrays.stream(new CharsetDetector().setText(bytes).detectAll())
                .filter(match -> match.getName().startsWith("UTF")
                        ? match.getConfidence() > NO_EVIDENCE
                        : match.getName().equals("GB18030"))
                .max(Comparator.comparingInt(CharsetMatch::getConfidence).thenComparing(CharsetMatch::getName))
                .map(match -> Charset.forName(match.getName()))
                .orElse(UTF_8);
    }
}
