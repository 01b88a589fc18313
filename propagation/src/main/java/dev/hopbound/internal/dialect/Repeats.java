package dev.hopbound.internal.dialect;

import dev.hopbound.internal.baggage.BaggageHeader;
import dev.hopbound.internal.text.Ascii;
import dev.hopbound.internal.text.MemberList;
import dev.hopbound.internal.trace.TraceStateHeader;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How a tracing header is brought back to one value when it has been repeated, or joined with commas. */
public abstract class Repeats {
    /** For a value that may hold commas of its own. */
    static final Repeats NEWEST = new Repeats() {
        @Override
        public String once(String value) {
            return value;
        }
    };

    static final Repeats JOINED = joined("\\S+");

    static final Repeats BAGGAGE = new Members('=', BaggageHeader::isValid, false);

    /** Within one header, W3C has the leftmost member count. */
    static final Repeats TRACESTATE =
            new Members('=', member -> TraceStateHeader.isMember(member, 0, member.length()), true);

    private Repeats() {}

    /** @param start matches a value up to its first comma, and not what follows a comma within a value */
    static Repeats joined(String start) {
        return new Joined(Pattern.compile(start));
    }

    /** @param keyEnd the character that ends a member's key */
    static Repeats members(char keyEnd) {
        return new Members(keyEnd, member -> true, false);
    }

    /** Returns the value without what it repeats. If it repeats nothing, that is the value as it came. */
    public abstract String once(String value);

    /** Returns whether several values count as one list. Of any other header, the newest is all that counts. */
    public boolean isList() {
        return false;
    }

    /** Returns the one value that stands for the older ones and the newest. */
    public String merge(List<String> older, String newest) {
        return once(newest);
    }

    private static final class Joined extends Repeats {
        private final Pattern start;

        Joined(Pattern start) {
            this.start = start;
        }

        @Override
        public String once(String value) {
            int firstComma = value.indexOf(',');
            if (firstComma < 0 || !startsAValue(value, 0, firstComma)) {
                return value;
            }
            for (int end = value.length(); end > firstComma; ) {
                int comma = value.lastIndexOf(',', end - 1);
                if (startsAValue(value, comma + 1, end)) {
                    return value.substring(Ascii.trimStart(value, comma + 1, end));
                }
                end = comma;
            }
            return value;
        }

        private boolean startsAValue(String value, int from, int to) {
            int trimmed = Ascii.trimStart(value, from, to);
            return start.matcher(value)
                    .region(trimmed, Ascii.trimEnd(value, trimmed, to))
                    .matches();
        }
    }

    private static final class Members extends Repeats {
        private final char keyEnd;
        private final Predicate<String> isValid;
        private final boolean leftmostCounts;

        Members(char keyEnd, Predicate<String> isValid, boolean leftmostCounts) {
            this.keyEnd = keyEnd;
            this.isValid = isValid;
            this.leftmostCounts = leftmostCounts;
        }

        @Override
        public boolean isList() {
            return true;
        }

        @Override
        public String once(String value) {
            if (!MemberList.mayRepeat(value, keyEnd)) {
                return value;
            }
            List<String> all = MemberList.split(value);
            Collection<String> distinct = distinct(all);
            // What is not wholly a list may be the application's.
            return distinct.size() == all.size() || !all.stream().allMatch(isValid)
                    ? value
                    : String.join(",", distinct);
        }

        /** An invalid member of an older value is left out, or it would spoil the newest. */
        @Override
        public String merge(List<String> older, String newest) {
            MemberList all = new MemberList(keyEnd);
            for (String value : older) {
                all = add(
                        all,
                        distinct(MemberList.split(value)).stream()
                                .filter(isValid)
                                .collect(Collectors.toList()));
            }
            return add(all, distinct(MemberList.split(newest))).toString();
        }

        /** A value that repeats a key is a tracer's new version of the list, and where order counts, it goes first. */
        private MemberList add(MemberList older, Collection<String> newer) {
            boolean leads = leftmostCounts && newer.stream().anyMatch(older::hasKeyOf);
            MemberList all = leads ? new MemberList(keyEnd) : older;
            newer.forEach(all::put);
            if (leads) {
                older.members().forEach(all::putIfAbsent);
            }
            return all;
        }

        private Collection<String> distinct(List<String> members) {
            MemberList list = new MemberList(keyEnd);
            members.forEach(leftmostCounts ? list::putIfAbsent : list::put);
            return list.members();
        }
    }
}
