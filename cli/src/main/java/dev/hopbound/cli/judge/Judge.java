package dev.hopbound.cli.judge;

import dev.hopbound.Chain;
import dev.hopbound.internal.dialect.FieldTable;
import dev.hopbound.internal.path.CallPath;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The verdicts that every command shares, so that two commands never disagree about one message. */
public final class Judge {
    /** A key under which the library reads a bare path. */
    public static final String PLAIN_PATH_KEY = "rpcId";

    private static final int SHORTEST_LEVEL = ".1".length();

    public final Library library;

    public Judge() {
        this(new Library());
    }

    public Judge(Library library) {
        this.library = library;
    }

    /** Judges a RocketMQ message by the broker's limit. */
    public Risk riskOf(Map<String, String> properties) {
        return riskOf(Contents.of(properties), Limit.BROKER);
    }

    public Risk riskOf(Contents contents, Limit limit) {
        int bytes = limit.sizeOf(contents);
        if (bytes > limit.bytes || contents.count() > limit.properties) {
            return Risk.OVER_LIMIT;
        }
        if (bytes > limit.budget()) {
            return Risk.NEAR_LIMIT;
        }
        if (showsGrowth(contents, limit)) {
            return Risk.GROWING;
        }
        return bytes > limit.bytes / 2 ? Risk.LARGE : Risk.OK;
    }

    /** Returns whether there is a long path, a tracer's header that has piled up, or any key with many values. */
    public boolean showsGrowth(Contents contents, Limit limit) {
        return holdsUnknownPath(contents.newest())
                || library.treatmentsOf(contents, limit).entrySet().stream()
                        .anyMatch(key -> key.getValue().showsGrowth()
                                || (key.getValue() == Treatment.UNTOUCHED
                                        && contents.countOf(key.getKey()) >= Library.MANY_VALUES));
    }

    public boolean holdsUnknownPath(Map<String, String> properties) {
        return properties.entrySet().stream().anyMatch(field -> isUnknownPath(field.getKey(), field.getValue()));
    }

    /** Returns the path in a dialect's field, or a long one in any other. */
    public @Nullable CallPath pathIn(String key, String value) {
        CallPath known = library.pathIn(key, value);
        MatchResult byShape = known == null ? LongPaths.first(value, 0, value.length()) : null;
        return byShape == null ? known : library.pathIn(PLAIN_PATH_KEY, byShape.group());
    }

    /** Returns the keys that {@code otel.hopbound.path.keys} would have to name for every long path to be folded. */
    public List<String> keysToDeclare(Map<String, String> properties) {
        return properties.entrySet().stream()
                .filter(field -> canBeDeclared(field.getKey(), field.getValue()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toList());
    }

    /** Returns the hops that the message's chain has made, or 0 if it carries no count. */
    public int hopsOf(Map<String, String> properties) {
        int hops = Chain.fromContext(library.extract(properties)).getHops();
        for (Map.Entry<String, String> property : properties.entrySet()) {
            CallPath path = pathIn(property.getKey(), property.getValue());
            hops = path == null ? hops : Math.max(hops, path.hops());
        }
        return hops;
    }

    /** Returns the size of a new message that copies these properties and is sent through the hooks. */
    public int sizeAfterHopbound(Contents contents, Limit limit) {
        return limit.sizeOf(library.resent(contents, limit));
    }

    /**
     * Returns the resends that fit if each adds one level to every path, or null if no path is growing. Near the limit
     * it is 0: whether one more fits depends on what the listener copies and the broker adds.
     */
    public @Nullable Integer resendsLeft(Contents contents, Limit limit) {
        double growth = 0;
        for (Map.Entry<String, String> property : contents.newest().entrySet()) {
            CallPath path = pathIn(property.getKey(), property.getValue());
            if (path != null && !path.isBareAnchor()) {
                double level = path.anchor != null ? SHORTEST_LEVEL : (path.length() + 1.0) / path.depth;
                // SOFATracer writes the parent's path beside the span's.
                growth += Math.max(SHORTEST_LEVEL, level) * (property.getValue().contains("pspid") ? 2 : 1);
            }
        }
        int room = riskOf(contents, limit).isOversized() ? 0 : limit.bytes - limit.sizeOf(contents);
        return growth == 0 ? null : Integer.valueOf((int) (room / growth));
    }

    public static String largestKey(Map<String, String> properties) {
        return properties.entrySet().stream()
                .max(Comparator.comparingInt(property -> Library.sizeOf(property.getKey(), property.getValue())))
                .map(Map.Entry::getKey)
                .orElse("");
    }

    boolean canBeDeclared(String key, String value) {
        return isUnknownPath(key, value) && LongPaths.isWhole(value) && FieldTable.isKey(key);
    }

    boolean isUnknownPath(String key, String value) {
        return LongPaths.occurIn(value) && library.pathIn(key, value) == null && !library.isParentKey(key);
    }
}
