package dev.hopbound.cli.inspect;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.judge.Library;
import dev.hopbound.cli.judge.PathFacts;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.Terminal;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.internal.path.CallPath;
import dev.hopbound.internal.trace.Lineage;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the anchors, {@code hb} members and paths in a piece of a log, and says what they hold. */
final class Decoding {
    private static final int MAX_VALUES = 1_000;
    private static final String PACKED_PATH_KEY = "SOFA_TRACER_CONTEXT";

    /** A word, with the key before it if there is one: {@code k=v}, {@code k: v} or {@code "k":"v"}. */
    private static final Pattern WORD = Pattern.compile(
            "(?:(?<key>[A-Za-z][\\w-]{0,63}+)[\"']?+\\h?+[:=]\\h*+[\"'\\[]?+)?(?<value>[^\\s\\h,;\"'`()\\[\\]{}<>]++)");

    private static final Pattern LINEAGE = Pattern.compile("[0-9a-f]{2}-[0-9]{8}-[0-9]{5}-.*+");
    private static final Pattern PATH = Pattern.compile("(?:[^|]{1,255}+\\|)?[0-9][0-9.^~…]*+");
    private static final Pattern ANCHOR_START = Pattern.compile("(?:[^|]{1,255}+\\|)?[0-9]++\\.0\\.[0-9]{7}");
    private static final Pattern WRAPPED_PATH = Pattern.compile("\\.[0-9]{0,9}+\\h*+\\R\\h*+[0-9]{0,9}+\\.[0-9]");

    private final Library library = new Library();
    private final Report report;
    private final JsonArray values = new JsonArray();

    Decoding(Report report) {
        this.report = report;
    }

    void decode(String input) {
        String text = input.trim();
        if (WRAPPED_PATH.matcher(text).find()) {
            throw new UnusableInputException(
                    "A path seems to go on in the next line. Join wrapped lines, or give one value at a time.");
        }
        for (Matcher word = WORD.matcher(text); word.find(); ) {
            if (values.size() == MAX_VALUES) {
                report.error("Only the first " + MAX_VALUES + " values were decoded.");
                break;
            }
            // At most a pair of quotes around it.
            boolean alone = word.start() <= 1 && word.end() >= text.length() - 1;
            String key = word.group("key") == null ? "" : word.group("key");
            Matcher inner = WORD.matcher(word.group("value"));
            // As in "tracestate: hb=…" and "WARN: rpcId=…".
            if (library.pathIn(key, word.group("value")) == null && inner.matches() && inner.group("key") != null) {
                decodeWord(inner.group("key"), inner.group("value"), alone);
            } else {
                decodeWord(key, word.group("value"), alone);
            }
        }
        if (values.isEmpty() && !report.hasErrors()) {
            report.error("Found no anchor (1.0.1763123.4201336.2168578.100016204), hb member (hb=10-00016204-…)"
                    + " or path (1.1.3) in the value.");
        }
        report.json.add("values", values);
    }

    private void decodeWord(String key, String value, boolean alone) {
        if (key.equals("hb") || LINEAGE.matcher(value).matches()) {
            decodeLineage(value);
        } else if (value.startsWith("hb%3D")) {
            decodeLineage(value.substring("hb%3D".length()).replaceFirst("%2C.*", ""));
        } else if (library.pathIn(key, value) != null) {
            decodePath(key, key, value);
        } else if (key.equals("tcid") || value.startsWith("tcid%3D")) {
            decodePath("", PACKED_PATH_KEY, key.equals("tcid") ? "tcid=" + value : value);
        } else if (PATH.matcher(value).matches()
                // Among other words, short dotted numbers are more likely addresses, versions and times.
                && (alone
                        || ANCHOR_START.matcher(value).lookingAt()
                        || library.holdsLongPath(Judge.PLAIN_PATH_KEY, value))) {
            decodePath(key, Judge.PLAIN_PATH_KEY, value);
        }
    }

    private void decodePath(String shownKey, String dialectKey, String value) {
        CallPath path = library.pathIn(dialectKey, value);
        if (PathFacts.isShortened(value)) {
            report.error("A path was shortened with dots, so its depth and digest are unknown.");
        } else if (path != null && value.endsWith(".")) {
            report.error("A path ends in a dot. It is cut off, or the dot is not part of it.");
        } else if (path != null
                && path.anchor == null
                && ANCHOR_START.matcher(value).lookingAt()) {
            report.error("'" + Terminal.shorten(value) + "' starts like an anchor, but is cut off or damaged.");
        } else if (path != null) {
            separate();
            values.add(PathFacts.describe(shownKey, path, report));
            if (library.holdsLongPath(dialectKey, value)) {
                report.fact(
                        "At risk", Report.format("%,d characters long, and growing with every resend", path.length()));
                report.markAtRisk();
            }
        }
    }

    private void decodeLineage(String value) {
        Lineage lineage = Lineage.parse(value, 0, value.length());
        if (lineage == null) {
            report.error("The hb member '" + Terminal.shorten(value) + "' is cut off, damaged or of a later version.");
            return;
        }

        separate();
        report.fact("Chain id", lineage.chainId() + " (hopbound.chain.id on every span of the chain)");
        report.fact("Hops", Report.format("%,d, of which %,d in the current trace", lineage.hops, lineage.depth));
        report.fact("Span id", "ends in " + lineage.spanIdEnd() + " (the whole id is in traceparent)");
        JsonObject json = new JsonObject();
        json.addProperty("kind", "hb");
        json.addProperty("chainId", lineage.chainId());
        json.addProperty("hops", lineage.hops);
        json.addProperty("hopsInTrace", lineage.depth);
        json.addProperty("spanIdEnd", lineage.spanIdEnd());
        values.add(json);
    }

    private void separate() {
        if (!values.isEmpty()) {
            report.line("");
        }
    }
}
