package dev.hopbound.demo;

import java.util.List;
import java.util.Locale;

/** Stored bytes against hops, for a terminal. */
final class TextChart {
    private static final int COLUMNS = 60;
    private static final int ROWS = 8;

    private TextChart() {}

    static String of(List<Stored> messages) {
        int top = messages.stream().mapToInt(Stored::bytes).max().orElseThrow();
        StringBuilder chart = new StringBuilder("  stored bytes (# legacy, = Hopbound)\n");
        for (int row = ROWS; row > 0; row--) {
            chart.append(
                    row % (ROWS / 2) == 0 ? String.format(Locale.ROOT, "  %,7d |", top * row / ROWS) : "          |");
            StringBuilder bars = new StringBuilder();
            for (int column = 0; column < COLUMNS; column++) {
                Stored message = messages.get(column * messages.size() / COLUMNS);
                boolean reaches = message.bytes() * ROWS > top * (row - 1);
                bars.append(!reaches ? ' ' : message.byHopbound() ? '=' : '#');
            }
            chart.append(bars.toString().stripTrailing()).append('\n');
        }
        return chart
                + String.format(
                        Locale.ROOT,
                        "        0 +%s\n           hop %,-28d%,28d\n",
                        "-".repeat(COLUMNS),
                        messages.get(0).hop(),
                        messages.get(messages.size() - 1).hop());
    }
}
