package dev.hopbound.cli.judge;

import com.google.gson.JsonObject;
import dev.hopbound.cli.output.Report;
import dev.hopbound.internal.path.Anchor;
import dev.hopbound.internal.path.CallPath;

/** Says what a path or an anchor holds, the same way in every command. */
public final class PathFacts {
    private PathFacts() {}

    /** Adds the facts to the report's text, and returns them as JSON. */
    public static JsonObject describe(String key, CallPath path, Report report) {
        JsonObject json = new JsonObject();
        Anchor anchor = path.anchor;
        String under = key.isEmpty() ? "" : " in " + key;
        json.addProperty("kind", anchor == null ? "path" : "anchor");
        json.addProperty("key", key.isEmpty() ? null : key);
        json.addProperty("hops", path.hops());
        if (anchor == null) {
            report.fact("Path", Report.count(path.depth, "level") + " deep" + under);
        } else {
            int appended = path.hops() - anchor.hops;
            String sampling = Report.jsonName(anchor.sampling);
            report.fact("Anchor", "span id " + anchor.spanId() + under + ", " + sampling);
            report.fact(
                    "Hops",
                    path.isBareAnchor()
                            ? Report.format("%,d", path.hops())
                            : Report.format(
                                    "%,d: %,d at that span, then %,d through services without Hopbound",
                                    path.hops(), anchor.hops, appended));
            json.addProperty("spanId", anchor.spanId());
            json.addProperty("sampling", sampling);
            json.addProperty("appendedLevels", appended);
        }
        if (!path.isBareAnchor()) {
            report.fact("Summary", path.summary());
            report.fact("Digest", path.digest() + " (hopbound.path.digest on the span that replaces it)");
            json.addProperty("depth", path.depth);
            json.addProperty("summary", path.summary());
            json.addProperty("digest", path.digest());
        }
        return json;
    }

    /** Returns whether the value shows the dots that loggers and viewers put in place of what they leave out. */
    public static boolean isShortened(String value) {
        return value.contains("...") || value.indexOf('…') >= 0;
    }
}
