package dev.hopbound.demo;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Stored bytes against hops, as a picture. */
final class SvgChart {
    private static final int LEFT = 64;
    private static final int RIGHT = 696;
    private static final int TOP = 44;
    private static final int BOTTOM = 196;
    private static final int TOP_BYTES = 36_000;
    private static final String LEGACY = "#c2410c";
    private static final String HOPBOUND = "#1d4ed8";

    private final StringBuilder svg = new StringBuilder();
    private final int firstHop;
    private final int lastHop;

    private SvgChart(List<Stored> messages) {
        firstHop = messages.get(0).hop();
        lastHop = messages.get(messages.size() - 1).hop();
    }

    static String of(Outcome outcome) {
        SvgChart chart = new SvgChart(outcome.messages());
        chart.axes();
        List<Stored> before = outcome.before();
        List<Stored> after = outcome.after();
        Stored stuck = before.get(before.size() - 1);
        chart.line(before, LEGACY);
        chart.label(
                chart.x(stuck.hop()) + 10,
                y(stuck.bytes()) + 4,
                "start",
                LEGACY,
                grouped(stuck.bytes()) + " bytes: CODE: 13, the queue sticks");
        if (!after.isEmpty()) {
            int largest = after.stream().mapToInt(Stored::bytes).max().orElseThrow();
            chart.line(after, HOPBOUND);
            chart.label(
                    chart.x(after.get(0).hop()),
                    y(largest) - 14,
                    "start",
                    HOPBOUND,
                    "With Hopbound: " + grouped(largest) + " bytes at most (dots: a new, linked trace)");
            chart.rollovers(after);
        }
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="720" height="236" viewBox="0 0 720 236" role="img"
                     font-family="sans-serif" font-size="13">
                <title>Stored size of a resent message, before and with Hopbound</title>
                <rect width="720" height="236" fill="#fff"/>
                """ + chart.svg + "</svg>\n";
    }

    private void axes() {
        label(12, 22, "start", "#111", "Bytes that the broker stored for each resend");
        for (int bytes = 0; bytes < TOP_BYTES; bytes += 10_000) {
            svg.append("<path d=\"M" + LEFT + " " + y(bytes) + "H" + RIGHT + "\" stroke=\"#ddd\"/>\n");
            label(LEFT - 8, y(bytes) + 4, "end", "#555", grouped(bytes));
        }
        for (int hop = (firstHop + 99) / 100 * 100; hop <= lastHop; hop += 100) {
            label(x(hop), BOTTOM + 22, "middle", "#555", "hop " + grouped(hop));
        }
    }

    private void line(List<Stored> messages, String colour) {
        String points = messages.stream()
                .map(message -> x(message.hop()) + "," + y(message.bytes()))
                .collect(Collectors.joining(" "));
        svg.append(
                "<polyline fill=\"none\" stroke-width=\"3\" stroke=\"" + colour + "\" points=\"" + points + "\"/>\n");
    }

    private void rollovers(List<Stored> messages) {
        Set<String> traces = new HashSet<>();
        for (Stored message : messages) {
            if (traces.add(message.trace())) {
                svg.append("<circle r=\"5\" fill=\"" + HOPBOUND + "\" cx=\"" + x(message.hop()) + "\" cy=\""
                        + y(message.bytes()) + "\"/>\n");
            }
        }
    }

    private void label(int x, int y, String anchor, String colour, String text) {
        svg.append("<text x=\"" + x + "\" y=\"" + y + "\" text-anchor=\"" + anchor + "\" fill=\"" + colour + "\">"
                + text + "</text>\n");
    }

    private int x(int hop) {
        return LEFT + (RIGHT - LEFT) * (hop - firstHop) / (lastHop - firstHop);
    }

    private static int y(int bytes) {
        return BOTTOM - (BOTTOM - TOP) * bytes / TOP_BYTES;
    }

    private static String grouped(int number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
