package dev.hopbound.internal;

import static java.util.Objects.requireNonNull;

import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.context.propagation.TextMapSetter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The baggage that one injection writes, within its budget.
 *
 * <p>Entries are shed in a fixed order: unprotected before protected, then the longest, then the last key.
 */
final class OutgoingBaggage {
    private static final Comparator<Member> KEPT_LONGEST = Comparator.<Member, Boolean>comparing(m -> !m.isProtected)
            .thenComparingInt(m -> m.text.length())
            .thenComparing(m -> m.key);

    private final ReceivedBaggage received;
    private final Config config;
    private final Baggage baggage;
    /** Null as long as the received text can be passed on. */
    private @Nullable List<Member> members;

    private int shed;

    OutgoingBaggage(Baggage baggage, ReceivedBaggage received, Config config) {
        this.baggage = baggage;
        this.received = received;
        this.config = config;
        if (baggage != received.baggage || received.header == null) {
            members = encode();
        }
    }

    /** Returns how many entries are left out for want of room. */
    int shed() {
        return shed;
    }

    /** Sheds the next entry, or returns false if there is none that may go. */
    boolean shedNext(boolean protectedToo) {
        List<Member> kept = members != null ? members : encode();
        members = kept;
        if (kept.isEmpty() || (!protectedToo && kept.get(kept.size() - 1).isProtected)) {
            return false;
        }
        kept.remove(kept.size() - 1);
        shed++;
        return true;
    }

    <C> void write(boolean asJaegerToo, @Nullable C carrier, TextMapSetter<C> setter) {
        if (members == null) {
            setter.set(carrier, BaggageHeader.KEY, requireNonNull(received.header));
            if (asJaegerToo && received.mirrored) {
                received.jaeger.writeAsReceived(carrier, setter);
            } else if (asJaegerToo) {
                baggage.forEach((key, entry) -> received.jaeger.write(baggage, key, entry.getValue(), carrier, setter));
            }
        } else if (!members.isEmpty()) {
            StringJoiner header = new StringJoiner(",");
            members.forEach(member -> header.add(member.text));
            setter.set(carrier, BaggageHeader.KEY, header.toString());
            for (int i = 0; asJaegerToo && i < members.size(); i++) {
                received.jaeger.write(baggage, members.get(i).key, members.get(i).value, carrier, setter);
            }
        }
    }

    private List<Member> encode() {
        List<Member> all = new ArrayList<>();
        baggage.forEach((key, entry) -> {
            boolean canFit = key.length() + entry.getValue().length() < config.baggageMaxBytes;
            String text = canFit
                    ? BaggageHeader.formatMember(
                            key, entry.getValue(), entry.getMetadata().getValue())
                    : null;
            if (text != null && text.length() <= config.baggageMaxBytes) {
                all.add(new Member(key, entry.getValue(), text, config.protectedKeys.contains(key)));
            } else {
                shed++;
            }
        });
        all.sort(KEPT_LONGEST);
        int length = -1;
        int kept = 0;
        while (kept < Math.min(all.size(), BaggageHeader.MAX_WRITTEN_MEMBERS)) {
            length += all.get(kept).text.length() + 1;
            if (length > config.baggageMaxBytes) {
                break;
            }
            kept++;
        }
        shed += all.size() - kept;
        all.subList(kept, all.size()).clear();
        return all;
    }

    private static final class Member {
        final String key;
        final String value;
        final String text;
        final boolean isProtected;

        Member(String key, String value, String text, boolean isProtected) {
            this.key = key;
            this.value = value;
            this.text = text;
            this.isProtected = isProtected;
        }
    }
}
