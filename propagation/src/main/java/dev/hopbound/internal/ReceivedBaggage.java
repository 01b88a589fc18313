package dev.hopbound.internal;

import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.baggage.BaggageBuilder;
import org.jspecify.annotations.Nullable;

/** The baggage of one carrier, from both formats, and the text that it came as. */
final class ReceivedBaggage {
    static final ReceivedBaggage NONE = new ReceivedBaggage(Baggage.empty(), null, JaegerBaggage.NONE, false);

    final Baggage baggage;
    /** The W3C header, if it says exactly what {@link #baggage} does and is within the budget. */
    final @Nullable String header;

    final JaegerBaggage jaeger;
    /** Whether the Jaeger fields say exactly what {@link #header} does. */
    final boolean mirrored;

    private ReceivedBaggage(Baggage baggage, @Nullable String header, JaegerBaggage jaeger, boolean mirrored) {
        this.baggage = baggage;
        this.header = header;
        this.jaeger = jaeger;
        this.mirrored = mirrored;
    }

    /** @param jaegerWins whether the Jaeger header was updated last, so that its baggage is the newer too */
    static ReceivedBaggage read(@Nullable String header, JaegerBaggage jaeger, boolean jaegerWins, Config config) {
        if (header == null || header.length() > BaggageHeader.MAX_READ_LENGTH) {
            return jaeger.size() == 0
                    ? NONE
                    : new ReceivedBaggage(jaeger.addTo(Baggage.empty(), true), null, jaeger, false);
        }
        BaggageBuilder builder = Baggage.builder();
        int members = 0;
        int mirrored = 0;
        boolean clean = header.length() <= config.baggageMaxBytes;
        for (int start = 0, end; start <= header.length(); start = end + 1) {
            end = Text.nextOrEnd(header, ',', start);
            BaggageHeader.Member member = BaggageHeader.parseMember(header, start, end);
            if (member == null
                    || (members >= BaggageHeader.MAX_READ_MEMBERS && !config.protectedKeys.contains(member.key))) {
                clean = false;
                continue;
            }
            builder.put(member.key, member.value, member.metadata);
            members++;
            mirrored += jaeger.repeats(member.key, member.value) ? 1 : 0;
            clean &= member.stable;
        }
        Baggage w3c = builder.build();
        clean &= members == w3c.size() && members <= BaggageHeader.MAX_WRITTEN_MEMBERS;
        if (clean && mirrored == jaeger.size()) {
            return new ReceivedBaggage(w3c, header, jaeger, mirrored == members);
        }
        return new ReceivedBaggage(jaeger.addTo(w3c, jaegerWins), null, jaeger, false);
    }
}
