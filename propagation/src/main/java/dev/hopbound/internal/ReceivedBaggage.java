package dev.hopbound.internal;

import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.baggage.BaggageBuilder;
import io.opentelemetry.api.baggage.BaggageEntry;
import io.opentelemetry.api.baggage.BaggageEntryMetadata;
import org.jspecify.annotations.Nullable;

/** The baggage of one carrier, from both formats, and the text that it came as. */
final class ReceivedBaggage {
    static final ReceivedBaggage NONE = new ReceivedBaggage(Baggage.empty(), new BaggageItems(), null);

    final Baggage baggage;
    final BaggageItems items;
    /** The W3C header, if it says exactly what {@link #baggage} does and is within the budget. */
    final @Nullable String header;

    private ReceivedBaggage(Baggage baggage, BaggageItems items, @Nullable String header) {
        this.baggage = baggage;
        this.items = items;
        this.header = header;
    }

    /** Where the formats disagree, the one whose trace header was updated last wins. */
    static <C> ReceivedBaggage read(Fields<C> fields, boolean jaegerWins, Config config) {
        String header = fields.baggage();
        if (header == null && fields.jaegerBaggageKeys.isEmpty()) {
            return NONE;
        }
        BaggageItems items = new BaggageItems();
        boolean clean = header != null
                && header.length() <= BaggageHeader.MAX_READ_LENGTH
                && BaggageHeader.parse(header, config.protectedKeys, items)
                && header.length() <= config.baggageMaxBytes
                && items.list.size() <= BaggageHeader.MAX_WRITTEN_MEMBERS;
        for (String field : fields.jaegerBaggageKeys) {
            clean &= addJaeger(field, fields.get(field), jaegerWins, items, config);
        }
        if (items.list.isEmpty()) {
            return NONE;
        }
        BaggageBuilder baggage = Baggage.builder();
        for (BaggageItem item : items.list) {
            if (item.metadata.isEmpty()) {
                baggage.put(item.key, item.value);
            } else {
                baggage.put(item.key, item.value, BaggageEntryMetadata.create(item.metadata));
            }
        }
        return new ReceivedBaggage(baggage.build(), items, clean ? header : null);
    }

    /** Returns the item as it came, if the application has not changed it. */
    BaggageItem itemFor(String key, BaggageEntry entry) {
        int index = items.indexOf(key);
        return index >= 0 && items.list.get(index).value.equals(entry.getValue())
                ? items.list.get(index)
                : new BaggageItem(key, entry.getValue(), "");
    }

    /** Returns whether the entries are still those of the W3C header. */
    private static boolean addJaeger(
            String field, @Nullable String text, boolean jaegerWins, BaggageItems items, Config config) {
        if (text == null || field.length() + text.length() > Config.MAX_BAGGAGE_BYTES) {
            return true;
        }
        String key = field.substring(JaegerHeader.BAGGAGE_PREFIX.length());
        if (!BaggageHeader.isKey(key)) {
            return true;
        }
        int index = items.indexOfTwin(key);
        BaggageItem twin = index < 0 ? null : items.list.get(index);
        if (twin != null && JaegerValue.canMean(text, twin.value)) {
            items.list.set(index, twin.cameAs(field, text));
            return true;
        }
        if (twin != null && !jaegerWins) {
            return true;
        }
        BaggageItem item = new BaggageItem(twin == null ? key : twin.key, JaegerValue.decode(text), "");
        items.put(item.cameAs(field, text), config.protectedKeys);
        return false;
    }
}
