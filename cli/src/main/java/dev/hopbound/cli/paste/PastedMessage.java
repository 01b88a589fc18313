package dev.hopbound.cli.paste;

import dev.hopbound.cli.judge.Contents;
import dev.hopbound.cli.judge.Limit;
import dev.hopbound.cli.output.UnusableInputException;
import java.util.Map;

/** The properties of a message found in the input, and what the input says of where it is stored. */
public final class PastedMessage {
    /** More cannot have been one message's: at four bytes each they pass the broker's limit twice over. */
    private static final int MAX_PROPERTIES = 16_384;

    /** More cannot have been one Kafka record's, at four bytes each. */
    private static final int MAX_HEADERS = Limit.KAFKA.bytes / 4;

    /** How closely a layout shows the properties. */
    public enum Fidelity {
        /** The end of each value is marked, as in JSON. */
        EXACT,
        /** Nothing is escaped, so a value may read as two properties. */
        PRINTED,
        /** Some of RocketMQ's own properties are left out, or other fields mixed in. */
        NEAR
    }

    public final Contents contents;
    /** The newest text under each key. */
    public final Map<String, String> properties;

    public final Fidelity fidelity;
    public final Limit limit;
    public final Place place;

    PastedMessage(Map<String, String> properties, Fidelity fidelity, Limit limit, Place place) {
        this(Contents.of(properties), fidelity, limit, place);
    }

    private PastedMessage(Contents contents, Fidelity fidelity, Limit limit, Place place) {
        this.contents = contents;
        this.properties = contents.newest();
        this.fidelity = fidelity;
        this.limit = limit;
        this.place = place;
    }

    static PastedMessage onKafka(Contents headers, Fidelity fidelity, Place place) {
        return new PastedMessage(headers, fidelity, Limit.KAFKA, place);
    }

    static void checkHeaderCount(int headers) {
        if (headers > MAX_HEADERS) {
            throw new UnusableInputException("there are over " + MAX_HEADERS + " headers, more than any record has");
        }
    }

    static void checkCount(Map<String, ?> properties) {
        if (properties.size() > MAX_PROPERTIES) {
            throw new UnusableInputException(
                    "there are over " + MAX_PROPERTIES + " properties, more than any message has");
        }
    }
}
