package dev.hopbound.internal;

import dev.hopbound.PathPolicy;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The wire format on a map of properties, where fields can be removed and room is limited. */
public final class MapWire {
    private static final TextMapGetter<Map<String, String>> MAP_GETTER = new MapGetter();

    private final Config config;
    private final Extractor extractor;

    MapWire(Config config, Extractor extractor) {
        this.config = config;
        this.extractor = extractor;
    }

    public Context extract(Map<String, String> properties) {
        return extractor.extract(Context.root(), properties, MAP_GETTER);
    }

    /** Returns whether the key is a tracing field's, whoever writes it. */
    public boolean knows(String key) {
        return config.fields.find(key) != null;
    }

    /** Returns whether Hopbound writes this field afresh on every send, so that the old one must go. */
    public boolean owns(String key, String value) {
        Field field = config.fields.find(key);
        if (field == null || field.kind.isCarried()) {
            return false;
        }
        if (Path.isAlwaysPath(value.length())) {
            return true;
        }
        if (field.kind == FieldKind.BAGGAGE) {
            return !ReceivedBaggage.read(value, JaegerBaggage.NONE, false, config)
                    .baggage
                    .isEmpty();
        }
        return field.dialect == null || field.dialect.read(field, key, value) != null;
    }

    /** Returns whether this field holds a path longer than any that Hopbound writes. */
    public boolean holdsLongPath(String key, String value) {
        LegacyId id = value.length() > Path.MAX_WRITTEN_LENGTH ? legacyId(key, value) : null;
        return id != null && id.path != null && id.path.length() > Path.MAX_WRITTEN_LENGTH;
    }

    /** Returns the path in this field, if it is a dialect's and holds one. */
    public @Nullable Path pathIn(String key, String value) {
        LegacyId id = legacyId(key, value);
        return id == null ? null : id.path;
    }

    /** Plans the fields of a send. A context with no trace starts a chain, so that a later SDK adds no bytes. */
    public FieldPlan planSend(Context context, Map<String, String> kept, int room, int maxFields) {
        return FieldPlan.of(new Injection(context, 1, true, config), kept, room, maxFields);
    }

    /** Plans fields that say what the message already says, within less room. */
    public FieldPlan planRestated(Context extracted, Map<String, String> kept, int room) {
        Injection injection = new Injection(extracted.with(Span.wrap(Contexts.senderOf(extracted))), 0, false, config);
        return FieldPlan.of(injection, kept, room, Integer.MAX_VALUE);
    }

    /**
     * Plans the folding of a message's paths, with no hop added and no other field touched.
     *
     * @param evenIfLonger whether a path that is still shorter than an anchor is folded too
     */
    public FieldPlan planFolded(Context extracted, Map<String, String> properties, boolean evenIfLonger) {
        FieldPlan plan = new FieldPlan();
        Incoming incoming = Incoming.from(extracted);
        if (incoming == null || incoming.legacy.ids.length == 0) {
            return plan;
        }
        for (Map.Entry<String, String> property : properties.entrySet()) {
            String value = property.getValue();
            LegacyId id = value == null ? null : received(incoming, property.getKey(), value);
            if (value == null || id == null || !(id.isReplaced(config.policy) || config.policy == PathPolicy.DROP)) {
                continue;
            }
            String folded = id.folded(config.policy, anchorOfSender(extracted, id));
            if (folded == null || (evenIfLonger ? !folded.equals(value) : folded.length() < value.length())) {
                plan.add(id.key, folded == null ? "" : folded);
            }
        }
        return plan;
    }

    private static Anchor anchorOfSender(Context extracted, LegacyId id) {
        SpanContext sender = Contexts.senderOf(extracted);
        Lineage lineage = Lineage.of(sender, extracted);
        return sender.isValid() || id.path == null
                ? Injection.anchorOf(sender, lineage)
                : new Anchor(TraceIds.validSpanId(id.path.digest()), lineage.hops, Sampling.UNDECIDED);
    }

    /** Returns the id that extraction read, so that a long path is not scanned twice, or another spelling's. */
    private @Nullable LegacyId received(Incoming incoming, String key, String value) {
        for (LegacyId id : incoming.legacy.ids) {
            if (id.key.equals(key)) {
                return id;
            }
        }
        return legacyId(key, value);
    }

    private @Nullable LegacyId legacyId(String key, String value) {
        Field field = config.fields.find(key);
        return field == null || field.kind != FieldKind.PATH || field.dialect == null
                ? null
                : field.dialect.read(field, key, value);
    }

    private static final class MapGetter implements TextMapGetter<Map<String, String>> {
        @Override
        @SuppressWarnings("deprecation")
        public Iterable<String> keys(Map<String, String> carrier) {
            return carrier.keySet();
        }

        @Override
        public @Nullable String get(@Nullable Map<String, String> carrier, String key) {
            return carrier == null ? null : carrier.get(key);
        }
    }
}
