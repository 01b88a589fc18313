package dev.hopbound.cli.judge;

import dev.hopbound.HeaderEditor;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.HopboundPropagatorBuilder;
import dev.hopbound.SizeLimits;
import dev.hopbound.Transport;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.internal.Codec;
import dev.hopbound.internal.carrier.CarrierView;
import dev.hopbound.internal.carrier.Format;
import dev.hopbound.internal.carrier.Growth;
import dev.hopbound.internal.carrier.TrimRules;
import dev.hopbound.internal.dialect.Dialects;
import dev.hopbound.internal.dialect.Field;
import dev.hopbound.internal.dialect.FieldKind;
import dev.hopbound.internal.dialect.FieldTable;
import dev.hopbound.internal.dialect.Medium;
import dev.hopbound.internal.path.CallPath;
import dev.hopbound.internal.text.Utf8;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import io.opentelemetry.context.Context;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the library would do with a message, under the system's {@code otel.hopbound.*} settings. */
public final class Library {
    /** The broker refuses more bytes of properties. */
    public static final int LIMIT = PropertyBudget.LIMIT;
    /** The limit, less room for what a broker adds. */
    public static final int BUDGET = PropertyBudget.BUDGET;

    /** From this size on, the library watches whether a value grows. It is also the limit that it suggests for one. */
    public static final int LARGE_BYTES = Growth.LARGE_BYTES;
    /** The library also watches a key that has this many values. */
    static final int MANY_VALUES = Growth.MANY_VALUES;

    private static final FieldTable DEFAULT_FIELDS = new FieldTable(Dialects.BUILT_IN, Collections.emptyList());
    /** Shows which keys are RocketMQ's own, as a rule for all keys spares just those. */
    private static final TrimRules ALL_BUT_ROCKETMQS = TrimRules.parse(
                    "", Collections.singletonList("*=" + TrimRules.MIN_BYTES))
            .on(Medium.ROCKETMQ);

    /** What a resend through the hooks is sure to lose. Whether it loses more depends on what they saw delivered. */
    private static final List<String> ADDED_BY_CLIENT = Arrays.asList("MIN_OFFSET", "MAX_OFFSET", "CONSUME_START_TIME");

    private final HeaderEditor<Map<String, String>> editor;
    private final HeaderEditor<Contents> kafkaEditor;
    private final Format onRocketMq;
    private final Format onKafka;
    private final FieldTable fields;

    public Library() {
        this(HopboundPropagator.builder());
    }

    /** Has these trim rules in place of the system's. */
    public Library(Trims trims) {
        this(HopboundPropagator.builder().setTrim(trims.rules()));
    }

    private Library(HopboundPropagatorBuilder builder) {
        try {
            HopboundPropagator propagator = builder.build();
            editor = PropertyBudget.editor(propagator, PropertyBudget.limits(BUDGET));
            kafkaEditor = propagator.editor(Contents.CARRIER, SizeLimits.none()).withTransport(Transport.KAFKA);
            Format format = Codec.of(propagator).format;
            onRocketMq = format.on(Medium.ROCKETMQ);
            onKafka = format.on(Medium.KAFKA);
            fields = format.fields;
        } catch (IllegalArgumentException badSetting) {
            throw new UnusableInputException(badSetting.getMessage() + ".");
        }
    }

    /** Returns the built-in keys that Hopbound writes afresh, and that only a tracer would use. */
    public static List<String> contextKeys() {
        return DEFAULT_FIELDS.all().stream()
                .filter(Library::isOnlyATracers)
                .map(field -> field.name)
                .collect(Collectors.toList());
    }

    /** Returns whether a built-in dialect has this key, and only a tracer would use it. */
    public static boolean isTracersKey(String key) {
        Field field = DEFAULT_FIELDS.find(key);
        return field != null && isOnlyATracers(field);
    }

    private static boolean isOnlyATracers(Field field) {
        return field.isAlwaysTracing || !(field.kind.isPassedThrough() || field.dialect.sharesNames());
    }

    public static int bytesOf(String text) {
        return Utf8.length(text);
    }

    public static int sizeOf(Map<String, String> properties) {
        return PropertyBudget.sizeOf(properties);
    }

    public static int sizeOf(String key, String value) {
        return PropertyBudget.sizeOf(key, value);
    }

    /** Returns the path in this field, if it is a dialect's and holds one. */
    public @Nullable CallPath pathIn(String key, String value) {
        return fields.pathIn(key, value);
    }

    /** Returns whether this field is a dialect's and holds a path longer than any that Hopbound writes. */
    public boolean holdsLongPath(String key, String value) {
        return fields.holdsLongPath(key, value);
    }

    /** Returns whether a dialect keeps a path's parent under this key, which is folded with the path. */
    boolean isParentKey(String key) {
        Field field = fields.find(key);
        return field != null && field.kind == FieldKind.PARENT_PATH;
    }

    /** Returns what the library does about each key of a message. */
    public Map<String, Treatment> treatmentsOf(Contents contents, Limit limit) {
        Format format = limit == Limit.KAFKA ? onKafka : onRocketMq;
        Map<String, String> once = contents.newest();
        once.replaceAll((key, value) -> {
            Field field = fields.find(key);
            return field == null ? value : field.repeats.once(value);
        });
        CarrierView view = CarrierView.of(once, format);
        Map<String, Treatment> treatments = new LinkedHashMap<>();
        for (String key : contents.keys()) {
            Treatment treatment = asTracing(key, once.get(key), contents, view);
            if (treatment == null && format.trim.limitOf(key) != TrimRules.NO_LIMIT) {
                treatment = Treatment.TRIMMED;
            } else if (treatment == null) {
                boolean spared = limit != Limit.KAFKA && ALL_BUT_ROCKETMQS.limitOf(key) == TrimRules.NO_LIMIT;
                treatment = spared ? Treatment.ROCKETMQS_OWN : Treatment.UNTOUCHED;
            }
            treatments.put(key, treatment);
        }
        return treatments;
    }

    /**
     * Returns null for a field that is no tracer's. {@code once} is the key's newest value without repeats, if that is
     * text.
     */
    private @Nullable Treatment asTracing(String key, @Nullable String once, Contents contents, CarrierView view) {
        Field field = fields.find(key);
        if (field == null || !(once == null ? field.isAlwaysTracing : view.isTracing(key, once))) {
            return null;
        }
        boolean ours = once != null && view.isOurs(key, once);
        if (once != null && ours && (isParentKey(key) ? LongPaths.occurIn(once) : holdsLongPath(key, once))) {
            return Treatment.FOLDED;
        }
        String all = Contents.CARRIER.getAll(contents, key).stream()
                .filter(Objects::nonNull)
                .collect(Collectors.joining(","));
        boolean repeats = !field.repeats.once(all).equals(all);
        if (field.repeats.isList() ? repeats : repeats || contents.countOf(key) > 1) {
            return field.repeats.isList() ? Treatment.MEMBERS_KEPT_ONCE : Treatment.NEWEST_KEPT;
        }
        return ours ? Treatment.BUDGETED : null;
    }

    public Context extract(Map<String, String> properties) {
        return editor.extract(properties);
    }

    /** Returns what a new message holds, at most, that copies these and is sent through the hooks or the interceptor. */
    Contents resent(Contents contents, Limit limit) {
        if (limit == Limit.KAFKA) {
            Contents resent = contents.copy();
            kafkaEditor.inject(Context.root(), resent);
            return resent;
        }
        Map<String, String> resent = contents.newest();
        resent.keySet().removeAll(ADDED_BY_CLIENT);
        editor.inject(Context.root(), resent);
        return Contents.of(resent);
    }

    /**
     * Returns a new map, trimmed and compacted as a consumer's hook would. Baggage is shed until {@code spare} bytes of
     * the budget are free.
     */
    public Map<String, String> compacted(Map<String, String> properties, int spare) {
        Map<String, String> compacted = new LinkedHashMap<>(properties);
        editor.withLimits(PropertyBudget.limits(BUDGET - spare)).compact(compacted);
        return compacted;
    }

    /** Returns a value under a hierarchical tracer's key for its trace id, whether or not a path is beside it. */
    public @Nullable String bareTraceIdOf(Map<String, String> properties) {
        return properties.entrySet().stream()
                .filter(property -> fields.mayBeTraceId(property.getKey(), property.getValue()))
                .min(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .orElse(null);
    }
}
