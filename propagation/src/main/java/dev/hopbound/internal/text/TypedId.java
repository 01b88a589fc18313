package dev.hopbound.internal.text;

import java.util.Collections;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A chain's id as people paste it, from a log, a report, a header or a URL. */
public final class TypedId {
    private static final int MAX_LENGTH = 512;
    private static final int TRACE_ID_DIGITS = 32;
    private static final Pattern LABEL = Pattern.compile("^(?i)(?:(?:legacy_?)?trace|chain|req)_?id[\"']?\\s*[=:]");
    private static final Pattern TRACEPARENT =
            Pattern.compile("\\p{XDigit}{2}-(\\p{XDigit}{32})-\\p{XDigit}{16}-\\p{XDigit}{2}");
    /** Every message without a trace has an id of zeros, and dots stand for a part that a console has left out. */
    private static final Pattern NO_ID = Pattern.compile("0*|.*(?:[\\p{Z}\\p{C}\\u2026]|\\.\\.\\.).*", Pattern.DOTALL);

    private static final Pattern PUNCTUATION = Pattern.compile("[,;.]$");
    private static final Pattern HEX = Pattern.compile("[0-9a-f]+");

    private TypedId() {}

    /** Returns its {@link #key}, or throws {@link IllegalArgumentException} for what can be no id. */
    public static String read(String typed) {
        String id = typed.length() > MAX_LENGTH ? "" : typed.trim().replaceFirst("(?<!\\.)[,;.]$", "");
        id = SettingText.unquoted(LABEL.matcher(SettingText.unquoted(id)).replaceFirst(""));
        Matcher traceparent = TRACEPARENT.matcher(id);
        id = traceparent.matches() ? traceparent.group(1) : id;
        if (NO_ID.matcher(id).matches()) {
            throw new IllegalArgumentException("A chain is named by the whole of its chain id or of a trace id");
        }
        return key(id);
    }

    /** Returns what all spellings of an id have in common. Jaeger, for one, leaves out leading zeros. */
    public static String key(String id) {
        String key =
                PUNCTUATION.matcher(Percent.decode(id).toLowerCase(Locale.ROOT)).replaceFirst("");
        return key.length() < TRACE_ID_DIGITS && HEX.matcher(key).matches()
                ? String.join("", Collections.nCopies(TRACE_ID_DIGITS - key.length(), "0")) + key
                : key;
    }
}
