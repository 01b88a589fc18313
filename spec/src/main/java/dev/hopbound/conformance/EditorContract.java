package dev.hopbound.conformance;

import dev.hopbound.HeaderCarrier;
import io.opentelemetry.api.OpenTelemetry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;

/**
 * Checks that Hopbound's promises hold on a {@link HeaderCarrier} of yours. The contract makes the editor, and starts the
 * consumer and producer spans itself.
 *
 * @param <M> the message, or its headers
 */
public abstract class EditorContract<M> extends NoHarmContract {
    private static final String NOT_ASCII = "\u00e9\u4e2d";

    private final Wire<M> wire = this::overTheWire;

    /** For subclasses. */
    protected EditorContract() {}

    /** Returns a message with no headers. */
    protected abstract M newMessage();

    /** Returns the carrier under test. */
    protected abstract HeaderCarrier<M> carrier();

    /**
     * Adds a header as an application would. By default it is the carrier's {@code set}; override it if a message can have
     * several values under one key.
     */
    protected void addHeader(M message, String key, String value) {
        carrier().set(message, key, value);
    }

    /**
     * Returns the message as a receiver gets it: encoded by your transport's own code, and decoded again. By default it
     * is the same message. Override it if headers can arrive as other types or in another letter case. The contract
     * also uses the result as an application's copy, so its headers must be editable.
     */
    protected M overTheWire(M message) throws Exception {
        return message;
    }

    /** The carrier reads the newest value of a key, replaces or removes all of its values, and leaves other keys alone. */
    @Example
    public void keepsTheCarrierRules() {
        HeaderCarrier<M> carrier = carrier();
        M message = newMessage();
        expect("get of a missing key", carrier.get(message, "a"), null);
        carrier.remove(message, "a");

        addHeader(message, "a", "old");
        addHeader(message, "b", "kept");
        addHeader(message, "a", "new");
        expect("get of a key that was added twice", carrier.get(message, "a"), "new");

        String text = allowsValue(NOT_ASCII) ? NOT_ASCII : "newer";
        carrier.set(message, "a", text);
        expect("get after set", carrier.get(message, "a"), text);
        expect("keys after set", sortedKeys(message), Arrays.asList("a", "b"));

        message = wire.deliver(message);
        expect("get on a received message", carrier.get(message, "a"), text);
        expect("keys of a received message", sortedKeys(message), Arrays.asList("a", "b"));

        addHeader(message, "a", "again");
        carrier.remove(message, "a");
        expect("get after remove", carrier.get(message, "a"), null);
        expect("keys after remove", sortedKeys(message), Collections.singletonList("b"));
        expect("get of another key", carrier.get(message, "b"), "kept");
    }

    /** Where a key can repeat, the carrier reads all of its values in order, and replaces a run of them in place. */
    @Example
    public void reachesEveryValueOfAKey() {
        HeaderCarrier<M> carrier = carrier();
        M sent = newMessage();
        expect("getAll of a missing key", carrier.getAll(sent, "a"), Collections.emptyList());

        List<String> added = Arrays.asList("1", "2", "3", "4", "5");
        addHeader(sent, "b", "kept");
        added.forEach(value -> addHeader(sent, "a", value));
        M message = wire.deliver(sent);
        if (Collections.frequency(sortedKeys(message), "a") == 1) {
            expect("getAll of a key that is listed once", carrier.getAll(message, "a"), Arrays.asList("5"));
            return;
        }
        expect("getAll of a repeated key", carrier.getAll(message, "a"), added);

        carrier.replaceValues(message, "a", 1, 3, "cut");
        expect("getAll after replacing a run", carrier.getAll(message, "a"), Arrays.asList("1", "cut", "4", "5"));
        carrier.replaceValues(message, "a", 0, 2, null);
        expect("getAll after removing a run", carrier.getAll(message, "a"), Arrays.asList("4", "5"));
        expect("get of another key", carrier.get(message, "b"), "kept");
    }

    /** Promise 1: where tracing headers have piled up, one of each is sent, and the count goes on from the newest. */
    @Property(tries = 30)
    public void leavesOneValueOfEachField(@ForAll("chains") Scenario scenario) throws Exception {
        Function<Map<String, String>, M> piledUp = properties -> {
            M message = newMessage();
            properties.forEach((key, value) -> {
                if (!scenario.applicationProperties.containsKey(key)) {
                    addHeader(message, key, "stale");
                    addHeader(message, key, value);
                }
                addHeader(message, key, value);
            });
            return message;
        };
        NothingLost.hopCount(
                scenario,
                Recording.of(
                        scenario,
                        ownDialects(),
                        Fault.NONE,
                        otel -> new EditorService<>(otel, carrier(), wire, piledUp, this::propertiesOf)));
    }

    /** Promise 4: whatever the carrier throws for its keys or for one field, the rest is bounded, counted and marked. */
    @Property(tries = FAULT_TRIES)
    public void survivesAFailingCarrier(@ForAll("singleResends") Scenario scenario) {
        NoHarm.survives(
                this,
                Fault.inTheCarrier(),
                scenario,
                (otel, fault) -> serviceOn(Faulty.carrier(carrier(), fault), otel));
    }

    @Override
    protected final Service newService(OpenTelemetry openTelemetry) {
        return serviceOn(carrier(), openTelemetry);
    }

    private Service serviceOn(HeaderCarrier<M> carrier, OpenTelemetry openTelemetry) {
        return new EditorService<>(openTelemetry, carrier, wire, this::messageWith, this::propertiesOf);
    }

    private M messageWith(Map<String, String> properties) {
        M message = newMessage();
        properties.forEach((key, value) -> addHeader(message, key, value));
        return message;
    }

    private Map<String, String> propertiesOf(M message) {
        HeaderCarrier<M> carrier = carrier();
        Map<String, String> properties = new LinkedHashMap<>();
        for (String key : carrier.keys(message)) {
            String value = carrier.get(message, key);
            if (properties.put(key, value == null ? "" : value) != null) {
                throw new AssertionError("The sent message has more than one " + key);
            }
        }
        return properties;
    }

    private List<String> sortedKeys(M message) {
        List<String> keys = new ArrayList<>();
        // Some carriers fold the case of their keys.
        carrier().keys(message).forEach(key -> keys.add(key.toLowerCase(Locale.ROOT)));
        Collections.sort(keys);
        return keys;
    }

    private static void expect(String what, @Nullable Object actual, @Nullable Object expected) {
        if (!Objects.equals(actual, expected)) {
            throw new AssertionError(what + " gives " + actual + ", not " + expected);
        }
    }
}
