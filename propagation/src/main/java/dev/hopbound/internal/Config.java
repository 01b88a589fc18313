package dev.hopbound.internal;

import dev.hopbound.PathPolicy;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One propagator's settings, checked. */
public final class Config {
    public static final int MAX_BAGGAGE_BYTES = 8_192;

    final int depthCap;
    final PathPolicy policy;
    final FieldTable fields;
    final int baggageMaxBytes;
    final Set<String> protectedKeys;
    final boolean alwaysJaeger;

    public Config(
            int depthCap,
            PathPolicy policy,
            @Nullable Collection<String> dialects,
            Collection<String> pathKeys,
            int baggageMaxBytes,
            Collection<String> protectedKeys,
            boolean alwaysJaeger) {
        for (String key : protectedKeys) {
            if (!BaggageHeader.isKey(key)) {
                throw Settings.invalid(Settings.BAGGAGE_PROTECTED_KEYS, "W3C baggage keys", key);
            }
        }
        this.depthCap = depthCap;
        this.policy = policy;
        this.fields = new FieldTable(dialects, pathKeys);
        this.baggageMaxBytes = baggageMaxBytes;
        this.protectedKeys = new HashSet<>(protectedKeys);
        this.alwaysJaeger = alwaysJaeger;
    }
}
