package dev.hopbound.internal.text;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A comma-separated list of members that each start with a key, as in {@code a=1,b=2}. */
public final class MemberList {
    /** The members by key, in the order in which the keys first came. */
    private final Map<String, String> members = new LinkedHashMap<>();

    private final char keyEnd;

    /** @param keyEnd the character that ends a member's key */
    public MemberList(char keyEnd) {
        this.keyEnd = keyEnd;
    }

    /** Returns false only if no key repeats. It allocates nothing, and is mostly right about a short list. */
    public static boolean mayRepeat(String list, char keyEnd) {
        long seen = 0;
        for (int start = 0, end; start < list.length(); start = end + 1) {
            end = Ascii.nextOrEnd(list, ',', start);
            int hash = 0;
            for (int i = start; i < end && list.charAt(i) != keyEnd; i++) {
                hash = list.charAt(i) > ' ' ? 31 * hash + list.charAt(i) : hash;
            }
            if ((seen & 1L << hash) != 0) {
                return true;
            }
            seen |= 1L << hash;
        }
        return false;
    }

    /** Returns the members that are not blank, without the white space around them. */
    public static List<String> split(String list) {
        List<String> members = new ArrayList<>();
        for (int next = 0, comma; next < list.length(); next = comma + 1) {
            comma = Ascii.nextOrEnd(list, ',', next);
            int start = Ascii.trimStart(list, next, comma);
            if (start < comma) {
                members.add(list.substring(start, Ascii.trimEnd(list, start, comma)));
            }
        }
        return members;
    }

    /** Adds a member, in place of any with its key. */
    public void put(String member) {
        members.put(keyOf(member), member);
    }

    /** Adds a member, unless its key is there. */
    public void putIfAbsent(String member) {
        members.putIfAbsent(keyOf(member), member);
    }

    public boolean hasKeyOf(String member) {
        return members.containsKey(keyOf(member));
    }

    public Collection<String> members() {
        return members.values();
    }

    @Override
    public String toString() {
        return String.join(",", members.values());
    }

    private String keyOf(String member) {
        return member.substring(0, Ascii.trimEnd(member, 0, Ascii.nextOrEnd(member, keyEnd, 0)));
    }
}
