package dev.hopbound.internal.text;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Settings as people type them. A properties file, an env-file and cmd.exe all leave quotes in a value. */
public final class SettingText {
    private SettingText() {}

    /** Returns the text without the blanks and the one pair of quotes around it. */
    public static String unquoted(String text) {
        String value = text.trim();
        boolean quoted = isQuote(value, 0) && value.indexOf(value.charAt(0), 1) == value.length() - 1;
        return quoted ? value.substring(1, value.length() - 1).trim() : value;
    }

    /** Splits a list at its commas. Quotes may stand around the list or around each item. */
    public static List<String> items(String setting, String text) {
        List<String> items = new ArrayList<>();
        for (String part : unquoted(text).split(",", -1)) {
            String item = unquoted(part);
            if (isQuote(item, 0) || isQuote(item, item.length() - 1)) {
                throw new IllegalArgumentException(setting + " has a quote without a partner");
            }
            if (!item.isEmpty()) {
                items.add(item);
            }
        }
        return items;
    }

    /** Returns the known name that is most like the typed one. */
    public static String nearest(String name, Collection<String> known) {
        String typed = name.toLowerCase(Locale.ROOT);
        return Collections.min(known, Comparator.comparingInt(candidate -> distance(typed, candidate)));
    }

    private static boolean isQuote(String text, int index) {
        return text.startsWith("'", index) || text.startsWith("\"", index);
    }

    /** A typed character that does not fit weighs more than a missing one, since people leave whole parts out. */
    private static int distance(String a, String b) {
        int[] common = new int[b.length() + 1];
        for (int i = 0; i < a.length(); i++) {
            int[] before = common.clone();
            for (int j = 0; j < b.length(); j++) {
                common[j + 1] = a.charAt(i) == b.charAt(j) ? before[j] + 1 : Math.max(before[j + 1], common[j]);
            }
        }
        int shared = common[b.length()];
        return 4 * (a.length() - shared) + (b.length() - shared);
    }
}
