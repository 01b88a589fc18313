package dev.hopbound.cli.output;

import com.google.gson.JsonObject;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * All output goes through here. It escapes what could act on a terminal, and what the terminal's charset cannot show.
 */
public final class Terminal {
    public static final char BAR = '█';

    private static final int MAX_NAME_LENGTH = 160;

    private static final Pattern ESCAPE = Pattern.compile("\\\\u(\\p{XDigit}{4})");

    private final PrintStream out;
    private final PrintStream err;
    private final Charset charset;
    private final CharsetEncoder encoder;

    public Terminal(PrintStream out, PrintStream err, Charset charset) {
        this.out = out;
        this.err = err;
        this.charset = charset;
        this.encoder = charset.newEncoder();
    }

    /** Returns the charset of standard output. Which property tells it depends on the version of Java. */
    public static Charset charset() {
        for (String property : new String[] {"stdout.encoding", "sun.stdout.encoding", "native.encoding"}) {
            String name = System.getProperty(property);
            if (name != null) {
                return Charset.isSupported(name) ? Charset.forName(name) : StandardCharsets.US_ASCII;
            }
        }
        return Charset.defaultCharset();
    }

    /** Cuts a name from the input to what is worth reading. */
    public static String shorten(String name) {
        return name.length() <= MAX_NAME_LENGTH ? name : name.substring(0, MAX_NAME_LENGTH) + '…';
    }

    /** Undoes the escapes in a name that was copied from the tool's output. */
    public static String unescape(String shown) {
        StringBuilder name = new StringBuilder();
        int copiedTo = 0;
        for (Matcher escape = ESCAPE.matcher(shown); escape.find(); copiedTo = escape.end()) {
            name.append(shown, copiedTo, escape.start()).append((char) Integer.parseInt(escape.group(1), 16));
        }
        return name.append(shown, copiedTo, shown.length()).toString();
    }

    public void print(String line) {
        write(out, displayable(line));
    }

    /** Prints on standard error. */
    void printAside(String line) {
        write(err, displayable(line));
    }

    /** Prints JSON in ASCII, which reads the same in every charset. */
    void print(JsonObject json) {
        StringBuilder ascii = new StringBuilder();
        for (char c : json.toString().toCharArray()) {
            if (c <= '~') {
                ascii.append(c);
            } else {
                escape(c, ascii);
            }
        }
        write(out, ascii.toString());
    }

    private void write(PrintStream stream, String line) {
        byte[] bytes = (line + System.lineSeparator()).getBytes(charset);
        stream.write(bytes, 0, bytes.length);
        stream.flush();
    }

    private String displayable(String line) {
        // Other charsets may have these signs, but often at double width.
        String plain = charset.equals(StandardCharsets.UTF_8)
                ? line
                : line.replace(BAR, '#').replace('×', 'x').replace("…", "...");
        StringBuilder shown = new StringBuilder(plain.length());
        plain.codePoints().forEach(codePoint -> {
            String character = new String(Character.toChars(codePoint));
            if (!isInvisible(codePoint) && encoder.canEncode(character)) {
                shown.append(character);
            } else {
                character.chars().forEach(c -> escape(c, shown));
            }
        });
        return shown.toString();
    }

    private static boolean isInvisible(int codePoint) {
        int type = Character.getType(codePoint);
        return type == Character.CONTROL
                || type == Character.FORMAT
                || type == Character.LINE_SEPARATOR
                || type == Character.PARAGRAPH_SEPARATOR;
    }

    private static void escape(int c, StringBuilder out) {
        out.append(Report.format("\\u%04x", c));
    }
}
