package dev.hopbound.cli.chain;

import com.google.gson.JsonObject;
import dev.hopbound.Chain;
import dev.hopbound.cli.judge.Library;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.text.Percent;
import dev.hopbound.internal.text.TypedId;
import io.opentelemetry.api.trace.TraceId;
import io.opentelemetry.context.Context;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ids by which a message's chain is known. */
public final class ChainId {
    /**
     * The one to go by. A hierarchical tracer's comes first: logs are searched for it, and it lasts through a service
     * that drops {@code tracestate}, where Hopbound's own starts again.
     */
    public final String id;

    private final @Nullable String chainId;
    private final @Nullable String legacyTraceId;

    private ChainId(String id, @Nullable String chainId, @Nullable String legacyTraceId) {
        this.id = id;
        this.chainId = chainId;
        this.legacyTraceId = legacyTraceId;
    }

    /** Returns null for a message with no trace id. */
    public static @Nullable ChainId of(Map<String, String> properties, Library library) {
        Chain chain = Chain.fromContext(library.extract(properties));
        String own = TraceId.isValid(chain.getId()) ? chain.getId() : null;
        String legacy = chain.getLegacyTraceId();
        if (legacy != null) {
            return new ChainId(legacy, own, legacy);
        }
        String id = own != null ? own : OtherTraceIds.in(properties);
        if (id != null) {
            return new ChainId(id, own, null);
        }
        // A reqId with no path may be the application's own, so it counts only where there is nothing else.
        String bare = library.bareTraceIdOf(properties);
        return bare == null ? null : new ChainId(bare, null, bare);
    }

    /** Reads an id as it was pasted, and returns what all of its spellings have in common. */
    public static String keyOf(String typed) {
        try {
            return TypedId.read(typed);
        } catch (IllegalArgumentException e) {
            throw new UnusableInputException("--chain: " + e.getMessage() + ".");
        }
    }

    /** Returns whether any of a message's ids, that of its current trace too, has this {@link #keyOf key}. */
    public static boolean names(String key, Map<String, String> properties, Library library) {
        Context extracted = library.extract(properties);
        Chain chain = Chain.fromContext(extracted);
        return Stream.of(
                        chain.getId(),
                        chain.getLegacyTraceId(),
                        Contexts.senderOf(extracted).getTraceId(),
                        library.bareTraceIdOf(properties),
                        OtherTraceIds.in(properties))
                .anyMatch(known -> known != null && TypedId.key(known).equals(key));
    }

    /** Returns whether the hooks read {@link #id}, so that a service can be told to park the chain. */
    boolean canBeParked() {
        return chainId != null || legacyTraceId != null;
    }

    /** Returns {@link #id} as a part of a URL's path. */
    String inUrl() {
        return Percent.encode(id, "!\"#$%&'()*+,/:;<=>?@[\\]^`{|}");
    }

    void addTo(JsonObject json) {
        json.addProperty("id", id);
        json.addProperty("chainId", chainId);
        json.addProperty("legacyTraceId", legacyTraceId);
        json.addProperty("canBeParked", canBeParked());
    }
}
