package dev.hopbound.cli.paste;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.nio.CharBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives back what a container printed. Docker, containerd and CRI-O store a long line in pieces of up to 16 KB. */
final class ContainerLog {
    private static final int PIECE_BYTES = 16_000;
    private static final String TIME = "\\d{4}-\\d\\d-\\d\\dT[\\d:.+Z-]{8,32}+";

    private static final Pattern DOCKER = Pattern.compile(
            "\\{\"log\": ?(\".*\"), ?\"stream\": ?\"(std(?:out|err))\", ?"
                    + "(?:\"attrs\": ?\\{[^{}]*+}, ?)?\"time\": ?\"" + TIME + "\"}\\h*+",
            Pattern.DOTALL);
    private static final Pattern CRI = Pattern.compile(TIME + " (std(?:out|err)) ([PF])(?: |\\z)");
    /** {@code docker logs --timestamps} joins the pieces, but repeats the line's time before each. */
    private static final Pattern STAMPED = Pattern.compile(TIME + " (?=[^\\n]{5000})");

    private static final Pattern ANY =
            Pattern.compile("(?md)^(?:\\{\"log\":|" + CRI.pattern() + "|" + STAMPED.pattern() + ")");

    private final PastedText.Builder printed;
    /** By stream, since the other stream's lines can come between the pieces. */
    private final Map<String, StringBuilder> unfinished = new LinkedHashMap<>();
    /** Empty lines take the pieces' place, so that later lines keep their numbers. */
    private final StringBuilder gap = new StringBuilder();

    private ContainerLog(boolean hadColours) {
        printed = new PastedText.Builder(hadColours);
    }

    static PastedText unwrap(PastedText text) {
        if (!ANY.matcher(text).find()) {
            return text;
        }
        ContainerLog log = new ContainerLog(text.hadColours());
        for (int start = 0, end; start < text.length(); start = end + 1) {
            end = text.lineEnd(start);
            log.read(CharBuffer.wrap(text, start, end));
        }
        log.unfinished.values().forEach(log::print);
        return log.printed.build();
    }

    private void read(CharSequence line) {
        Matcher docker = DOCKER.matcher(line);
        Matcher cri = CRI.matcher(line);
        Matcher stamped = STAMPED.matcher(line);
        if (docker.matches()) {
            readDocker(line, docker);
        } else if (cri.lookingAt()) {
            add(
                    cri.group(1),
                    line.subSequence(cri.end(), line.length()),
                    cri.group(2).equals("F"));
        } else if (stamped.lookingAt()) {
            print(line.toString().replace(stamped.group(), ""));
        } else {
            print(line);
        }
    }

    private void readDocker(CharSequence line, Matcher record) {
        String piece;
        try {
            piece = JsonParser.parseString(record.group(1)).getAsString();
        } catch (JsonParseException e) {
            // It has other members too, or is broken. The reader of JSON deals with both.
            print(line);
            return;
        }
        // Only a full piece goes on, since some collectors drop every line's end.
        boolean last = piece.endsWith("\n") || piece.getBytes(UTF_8).length < PIECE_BYTES;
        add(record.group(2), piece.endsWith("\n") ? piece.substring(0, piece.length() - 1) : piece, last);
    }

    private void add(String stream, CharSequence piece, boolean last) {
        StringBuilder line =
                unfinished.computeIfAbsent(stream, key -> new StringBuilder()).append(piece);
        if (last) {
            unfinished.remove(stream);
            print(line);
        } else {
            gap.append('\n');
        }
    }

    private void print(CharSequence line) {
        printed.append(line).append("\n").append(gap);
        gap.setLength(0);
    }
}
