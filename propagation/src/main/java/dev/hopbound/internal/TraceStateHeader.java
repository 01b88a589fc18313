package dev.hopbound.internal;

import io.opentelemetry.api.trace.TraceState;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The W3C {@code tracestate} header, as our lineage and the other vendors' members.
 *
 * <p>Those stay one string, so passing them on costs a copy and no encoding.
 */
final class TraceStateHeader {
    static final String KEY = "tracestate";
    static final int MAX_LENGTH = 32_768;
    static final int MAX_FOREIGN_LENGTH = 4_096;

    private static final String OURS = Lineage.KEY + "=";
    private static final int MAX_FOREIGN_MEMBERS = 31;
    private static final int MAX_PART_LENGTH = 256;
    /** W3C asks that members longer than this go first when the header must be cut. */
    private static final int LARGE_MEMBER = 128;

    private static final TraceStateHeader EMPTY = new TraceStateHeader(null, "");

    final @Nullable Lineage lineage;
    /** Valid members with distinct keys, joined by commas. */
    final String foreign;

    private TraceStateHeader(@Nullable Lineage lineage, String foreign) {
        this.lineage = lineage;
        this.foreign = foreign;
    }

    /** Skips bad members one by one. Of members with the same key, the leftmost valid one counts. */
    static TraceStateHeader parse(@Nullable String header) {
        if (header == null || header.length() > MAX_LENGTH) {
            return EMPTY;
        }
        // Most often the header is our member and nothing else.
        Lineage lineage = header.startsWith(OURS) ? Lineage.parse(header, OURS.length(), header.length()) : null;
        if (lineage != null) {
            return new TraceStateHeader(lineage, "");
        }
        List<String> members = null;
        for (int next = 0; next < header.length(); ) {
            int comma = Text.nextOrEnd(header, ',', next);
            int start = Text.trimStart(header, next, comma);
            int end = Text.trimEnd(header, start, comma);
            next = comma + 1;
            if (header.startsWith(OURS, start)) {
                lineage = lineage != null ? lineage : Lineage.parse(header, start + OURS.length(), end);
            } else if (isMember(header, start, end)) {
                members = members != null ? members : new ArrayList<>();
                addIfNew(members, header.substring(start, end));
            }
        }
        return new TraceStateHeader(lineage, members == null ? "" : joinWithinLimit(members));
    }

    static String format(Lineage lineage, String foreign) {
        int ours = OURS.length() + Lineage.LENGTH;
        byte[] out = new byte[foreign.isEmpty() ? ours : ours + 1 + foreign.length()];
        Ascii.write(OURS, out, 0);
        lineage.write(out, OURS.length());
        if (!foreign.isEmpty()) {
            out[ours] = ',';
            Ascii.write(foreign, out, ours + 1);
        }
        return Ascii.toString(out);
    }

    static @Nullable Lineage lineageOf(TraceState state) {
        if (state instanceof LineageState) {
            return ((LineageState) state).lineage;
        }
        String value = state.get(Lineage.KEY);
        return value == null ? null : Lineage.parse(value, 0, value.length());
    }

    static String foreignOf(TraceState state) {
        if (state instanceof LineageState) {
            return ((LineageState) state).foreign;
        }
        if (state.isEmpty()) {
            return "";
        }
        StringJoiner header = new StringJoiner(",");
        state.forEach((key, value) -> header.add(key + "=" + value));
        return parse(header.toString()).foreign;
    }

    private static void addIfNew(List<String> members, String member) {
        if (members.size() == MAX_FOREIGN_MEMBERS) {
            return;
        }
        int keyAndEquals = member.indexOf('=') + 1;
        for (String earlier : members) {
            if (earlier.regionMatches(0, member, 0, keyAndEquals)) {
                return;
            }
        }
        members.add(member);
    }

    /** Thirty-one small members always fit, so only large ones are ever cut. */
    private static String joinWithinLimit(List<String> members) {
        int length = -1;
        for (String member : members) {
            length += member.length() + 1;
        }
        for (int i = members.size() - 1; length > MAX_FOREIGN_LENGTH; i--) {
            if (members.get(i).length() > LARGE_MEMBER) {
                length -= members.remove(i).length() + 1;
            }
        }
        return members.size() == 1 ? members.get(0) : String.join(",", members);
    }

    private static boolean isMember(String header, int start, int end) {
        int equals = Text.indexOf(header, '=', start, end);
        int keyLength = equals - start;
        int valueLength = end - equals - 1;
        if (keyLength < 1 || keyLength > MAX_PART_LENGTH || valueLength < 1 || valueLength > MAX_PART_LENGTH) {
            return false;
        }
        for (int i = start; i < equals; i++) {
            char c = header.charAt(i);
            if ((c < 'a' || c > 'z') && !Ascii.isDigit(c) && (i == start || "_-*/@".indexOf(c) < 0)) {
                return false;
            }
        }
        for (int i = equals + 1; i < end; i++) {
            char c = header.charAt(i);
            if (c < ' ' || c > '~' || c == '=') {
                return false;
            }
        }
        return true;
    }
}
