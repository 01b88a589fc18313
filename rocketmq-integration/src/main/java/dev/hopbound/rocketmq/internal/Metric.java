package dev.hopbound.rocketmq.internal;

import java.util.Arrays;
import java.util.stream.DoubleStream;

/** What the hooks measure. */
public enum Metric {
    SENT("messaging.client.sent.messages", "{message}", "Messages that the producer tried to send"),
    CONSUMED("messaging.client.consumed.messages", "{message}", "Messages delivered to the application"),
    SEND_DURATION("messaging.client.operation.duration", "s", "Duration of a send", Buckets.SECONDS),
    PROCESS_DURATION("messaging.process.duration", "s", "Duration of processing", Buckets.SECONDS),
    PROPERTY_BYTES("hopbound.message.properties.size", "By", "Property bytes of a message", Buckets.BYTES),
    HOPS("hopbound.chain.hops", "{hop}", "Hops that a message's chain has made", Buckets.HOPS),
    COMPACTIONS("hopbound.compactions", "{path}", "Paths folded into an anchor or dropped"),
    ROLLOVERS("hopbound.rollovers", "{trace}", "Traces started at the depth cap"),
    SHED_BAGGAGE("hopbound.baggage.shed", "{entry}", "Baggage entries left off a message"),
    NEAR_LIMIT("hopbound.messages.near_limit", "{message}", "Messages within 1,024 bytes of the limit"),
    GROWN("hopbound.properties.grown", "{property}", "Large properties that grew from a delivery to its resend"),
    RUNAWAYS("hopbound.messages.runaway", "{message}", "Deliveries past the limit on hops"),
    DEAD_LETTERS("hopbound.messages.dead_lettered", "{message}", "Runaway messages that were dead-lettered"),
    FAILURES("hopbound.failures", "{failure}", "Failures that the hooks kept from the application");

    public final String instrument;
    public final String unit;
    public final String description;

    @SuppressWarnings("ImmutableEnumChecker") // It is never written to, and never handed out.
    private final double[] buckets;

    Metric(String instrument, String unit, String description, double... buckets) {
        this.instrument = instrument;
        this.unit = unit;
        this.description = description;
        this.buckets = buckets;
    }

    /** Returns whether it is a counter. Any other is a histogram. */
    public boolean isCounter() {
        return buckets.length == 0;
    }

    /** Returns whether it is measured in seconds. Any other takes whole numbers. */
    public boolean isDuration() {
        return unit.equals("s");
    }

    public DoubleStream buckets() {
        return Arrays.stream(buckets);
    }

    private static final class Buckets {
        static final double[] SECONDS = {0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 7.5, 10};
        static final double[] BYTES = {
            256, 512, 1_024, 2_048, 4_096, 8_192, 16_384, 24_576, PropertyBudget.BUDGET, PropertyBudget.LIMIT
        };
        static final double[] HOPS = {1, 3, 10, 30, 100, 300, 1_000, 10_000, 100_000, 1_000_000};
    }
}
