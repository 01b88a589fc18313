package dev.hopbound.cli.judge;

/** Who would refuse a resend, and how they count. */
public enum Limit {
    BROKER(Library.LIMIT, Integer.MAX_VALUE, 0),
    /** What a gRPC client sends through. It does not count the two separators that a broker stores. */
    PROXY(16_384, 128, 2),
    /** A Kafka producer's default {@code max.request.size}, which the record's key and value share. */
    KAFKA(1_048_576, Integer.MAX_VALUE, 2);

    public final int bytes;
    public final int properties;

    private final int uncounted;

    Limit(int bytes, int properties, int uncounted) {
        this.bytes = bytes;
        this.properties = properties;
        this.uncounted = uncounted;
    }

    public int sizeOf(Contents contents) {
        return contents.keys().stream().mapToInt(key -> sizeOf(contents, key)).sum();
    }

    /** Returns what all values of a key take, each with the key. */
    public int sizeOf(Contents contents, String key) {
        return contents.countOf(key) * (Library.sizeOf(key, "") - uncounted) + contents.bytesUnder(key);
    }

    /** Returns the size up to which there is room for what is added on the way. */
    public int budget() {
        return bytes - (Library.LIMIT - Library.BUDGET);
    }
}
