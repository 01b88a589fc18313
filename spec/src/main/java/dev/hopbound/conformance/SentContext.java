package dev.hopbound.conformance;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The W3C fields of a sent message, read strictly by the specification's grammar. */
final class SentContext {
    private static final Pattern TRACEPARENT = Pattern.compile("00-([0-9a-f]{32})-([0-9a-f]{16})-0([0-3])");
    private static final Pattern TRACESTATE =
            Pattern.compile("hb=1([01])-([0-9]{8})-[0-9]{5}-([0-9a-f]{32})-[0-9a-f]{8}(?:,(.+))?");

    final String traceId;
    final String spanId;
    final boolean sampled;
    final boolean undecided;
    final int hops;
    final String chainId;
    final String otherVendors;

    SentContext(Map<String, String> sent) {
        Matcher parent = match(TRACEPARENT, sent, Messages.TRACEPARENT);
        traceId = parent.group(1);
        spanId = parent.group(2);
        sampled = Integer.parseInt(parent.group(3)) % 2 == 1;
        Matcher state = match(TRACESTATE, sent, Messages.TRACESTATE);
        undecided = state.group(1).equals("1");
        hops = Integer.parseInt(state.group(2));
        chainId = state.group(3);
        otherVendors = state.group(4) == null ? "" : state.group(4);
    }

    private static Matcher match(Pattern grammar, Map<String, String> sent, String key) {
        Matcher matcher = grammar.matcher(String.valueOf(Messages.get(sent, key)));
        if (!matcher.matches()) {
            throw new AssertionError(key + " is missing or malformed in " + Messages.print(sent));
        }
        return matcher;
    }
}
