package dev.hopbound.internal.carrier;

import dev.hopbound.internal.dialect.Field;
import dev.hopbound.internal.dialect.FieldTable;
import dev.hopbound.internal.dialect.Medium;
import dev.hopbound.internal.log.Printable;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The user's limits on headers that are not tracing's, as in {@code error-details=1024} or {@code x-death*=512}. */
public final class TrimRules {
    public static final TrimRules NONE = new TrimRules(new LinkedHashMap<>(), null, null);
    public static final int NO_LIMIT = Integer.MAX_VALUE;

    /** Two values of half as much each have room for a mark, and a number in binary is never cut. */
    public static final int MIN_BYTES = 64;

    private static final Pattern RULE = Pattern.compile("([^\\p{Cc}*=]+\\*?|\\*) *= *(\\d{1,9})");

    /** RocketMQ's own properties that can be over the smallest limit. It routes, filters and finds by them. */
    private static final Pattern ROCKETMQS = Pattern.compile("KEYS|TAGS|UNIQ_KEY|[A-Z_]+_TOPIC|PGROUP|POP_CK|CLUSTER"
            + "|CORRELATION_ID|REPLY_TO_CLIENT|ORIGIN_MESSAGE_ID|ORIGIN_GROUP|INSTANCE_ID|TRACE_CONTEXT"
            + "|(?:__|INNER_|TIMER_|DLQ_)[A-Za-z_#]+");

    private final Map<String, Integer> limits;
    private final @Nullable Pattern spared;
    private final @Nullable FieldTable tracers;

    private TrimRules(Map<String, Integer> limits, @Nullable Pattern spared, @Nullable FieldTable tracers) {
        this.tracers = tracers;
        this.limits = limits;
        this.spared = spared;
    }

    /** Reads rules. A bad one throws {@link IllegalArgumentException}, with a message that names the setting. */
    public static TrimRules parse(String setting, Collection<String> rules) {
        Map<String, Integer> limits = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String text : rules) {
            Matcher rule = RULE.matcher(text.trim());
            if (!rule.matches() || text.indexOf(',') >= 0 || Integer.parseInt(rule.group(2)) < MIN_BYTES) {
                throw new IllegalArgumentException(setting + " takes one KEY=BYTES for each key, with at least "
                        + MIN_BYTES + " bytes, where a key may end in *, not '" + Printable.of(text) + "'");
            }
            String key = rule.group(1).trim();
            if (limits.put(key, Integer.valueOf(rule.group(2))) != null) {
                throw new IllegalArgumentException(setting + " has two rules for '" + Printable.of(key) + "'");
            }
        }
        return new TrimRules(new LinkedHashMap<>(limits), null, null);
    }

    /** Returns these rules for a medium, whose own headers only a rule with their whole name applies to. */
    public TrimRules on(Medium medium) {
        return new TrimRules(limits, medium == Medium.ROCKETMQ ? ROCKETMQS : null, tracers);
    }

    /** Returns these rules for a table, whose tracers' headers a rule for every key does not apply to. */
    TrimRules sparing(FieldTable fields) {
        return isEmpty() ? this : new TrimRules(limits, spared, fields);
    }

    public boolean isEmpty() {
        return limits.isEmpty();
    }

    int lowestLimit() {
        return isEmpty() ? NO_LIMIT : Collections.min(limits.values());
    }

    /** Returns the limit of the rule with the whole key, or else of the one with the most of it. */
    public int limitOf(String key) {
        int limit = NO_LIMIT;
        int matched = -1;
        for (Map.Entry<String, Integer> rule : limits.entrySet()) {
            String name = rule.getKey();
            int prefix = name.length() - 1;
            if (name.equalsIgnoreCase(key)) {
                return rule.getValue();
            } else if (name.endsWith("*") && prefix > matched && key.regionMatches(true, 0, name, 0, prefix)) {
                matched = prefix;
                limit = rule.getValue();
            }
        }
        Field field = matched == 0 && tracers != null ? tracers.find(key) : null;
        if (field != null && field.isAlwaysTracing) {
            return NO_LIMIT;
        }
        return matched >= 0 && spared != null && spared.matcher(key).matches() ? NO_LIMIT : limit;
    }

    /** Returns the text that {@link #parse} takes, as one list. */
    @Override
    public String toString() {
        return limits.entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
    }
}
