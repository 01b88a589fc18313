package dev.hopbound.internal.baggage;

import dev.hopbound.internal.log.Rejected;
import dev.hopbound.internal.text.Ascii;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.baggage.BaggageBuilder;
import io.opentelemetry.api.baggage.BaggageEntryMetadata;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The baggage of one carrier, from both formats, and the text that it came as. */
public final class ReceivedBaggage {
    public static final ReceivedBaggage NONE = new ReceivedBaggage(Baggage.empty(), null, JaegerBaggage.NONE, false);

    public final Baggage entries;

    /** The W3C header, if it says exactly what {@link #entries} does and can be passed on as it is. */
    final @Nullable String header;

    final JaegerBaggage jaeger;

    /** Whether the Jaeger fields say exactly what {@link #header} does. */
    final boolean mirrored;

    private ReceivedBaggage(Baggage entries, @Nullable String header, JaegerBaggage jaeger, boolean mirrored) {
        this.entries = entries;
        this.header = header;
        this.jaeger = jaeger;
        this.mirrored = mirrored;
    }

    /**
     * Reads both formats as one set of entries.
     *
     * @param jaegerWins whether the Jaeger header was updated last, so that its baggage is the newer too
     */
    public static ReceivedBaggage read(
            @Nullable String header, JaegerBaggage jaeger, boolean jaegerWins, BaggageLimits limits) {
        if (header != null && header.length() <= BaggageHeader.MAX_READ_LENGTH) {
            return parse(header, jaeger, jaegerWins, limits);
        }
        if (header != null) {
            Rejected.log(BaggageHeader.KEY, "it is too long");
        }
        return jaeger.size() == 0 ? NONE : merge(Baggage.empty(), jaeger, true);
    }

    private static ReceivedBaggage parse(
            String header, JaegerBaggage jaeger, boolean jaegerWins, BaggageLimits limits) {
        BaggageBuilder builder = Baggage.builder();
        int members = 0;
        int mirrored = 0;
        // Only a list at the limit needs to know which members repeat a key.
        Set<String> keys = null;
        boolean clean = header.length() <= limits.maxBytes && header.indexOf('\t') < 0;
        for (int start = 0, end; start <= header.length(); start = end + 1) {
            end = Ascii.nextOrEnd(header, ',', start);
            BaggageHeader.Member member = BaggageHeader.parseMember(header, start, end);
            if (members == BaggageLimits.MAX_READ_MEMBERS && keys == null) {
                keys = new HashSet<>(builder.build().asMap().keySet());
            }
            if (member == null || (keys != null && !admits(keys, member.key, limits))) {
                clean = false;
                continue;
            }
            builder.put(
                    member.key,
                    member.value,
                    member.properties.isEmpty()
                            ? BaggageEntryMetadata.empty()
                            : BaggageEntryMetadata.create(member.properties));
            clean &= ++members <= BaggageLimits.MAX_WRITTEN_MEMBERS && member.isStable();
            mirrored += clean && jaeger.repeats(member.key, member.value) ? 1 : 0;
        }
        Baggage w3c = builder.build();
        clean &= members == w3c.size();
        return clean && mirrored == jaeger.size()
                ? new ReceivedBaggage(w3c, header, jaeger, mirrored == members)
                : merge(w3c, jaeger, jaegerWins);
    }

    private static boolean admits(Set<String> keys, String key, BaggageLimits limits) {
        if (keys.size() < BaggageLimits.MAX_READ_MEMBERS || limits.protectedKeys.contains(key)) {
            keys.add(key);
        }
        return keys.contains(key);
    }

    /** Adds the Jaeger fields that the W3C header lacks. Jaeger clients put keys in lower case. */
    private static ReceivedBaggage merge(Baggage w3c, JaegerBaggage jaeger, boolean jaegerWins) {
        Map<String, String> values = new HashMap<>();
        Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        w3c.forEach((key, entry) -> {
            values.put(key, entry.getValue());
            spellings.putIfAbsent(key, key);
        });
        BaggageBuilder all = w3c.toBuilder();
        for (int i = 0; i < jaeger.size(); i++) {
            String ownKey = jaeger.key(i);
            String key = values.containsKey(ownKey) ? ownKey : spellings.getOrDefault(ownKey, ownKey);
            String twin = values.get(key);
            if (twin == null || (jaegerWins && !JaegerValue.canMean(jaeger.text(i), twin))) {
                all.put(key, JaegerValue.decode(jaeger.text(i)));
            }
        }
        return new ReceivedBaggage(all.build(), null, jaeger, false);
    }
}
