package dev.hopbound.conformance;

import static java.util.stream.Collectors.toList;

import dev.hopbound.HeaderCarrier;
import dev.hopbound.conformance.example.RabbitHeaders;
import dev.hopbound.conformance.example.RabbitHeadersTest;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapSetter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.PropagationMode;

/** Contracts over carriers with one fault each. Being nested, they run only when a test asks for them. */
final class BrokenCarriers {
    private BrokenCarriers() {}

    static class ReadsTheOldest extends Intact {
        @Override
        public String get(List<String[]> headers, String key) {
            List<String[]> reversed = new ArrayList<>(headers);
            Collections.reverse(reversed);
            return super.get(reversed, key);
        }
    }

    static class SetAppends extends Intact {
        @Override
        public void set(List<String[]> headers, String key, String value) {
            addHeader(headers, key, value);
        }
    }

    static class RemovesOneValue extends Intact {
        @Override
        public void remove(List<String[]> headers, String key) {
            headers.stream().filter(header -> header[0].equals(key)).findFirst().ifPresent(headers::remove);
        }
    }

    static class HidesOlderValues extends Intact {
        @Override
        public List<String> getAll(List<String[]> headers, String key) {
            String newest = get(headers, key);
            return newest == null ? Collections.emptyList() : Collections.singletonList(newest);
        }
    }

    static class ReplacesAtTheEnd extends Intact {
        @Override
        public void replaceValues(List<String[]> headers, String key, int from, int to, String value) {
            super.replaceValues(headers, key, from, to, null);
            if (value != null) {
                addHeader(headers, key, value);
            }
        }
    }

    /** Parses its headers when the keys are listed, and finds none before that. */
    static class NeedsItsKeysListed extends Intact {
        private final Set<Object> parsed = Collections.newSetFromMap(new IdentityHashMap<>());

        @Override
        public Iterable<String> keys(List<String[]> headers) {
            parsed.add(headers);
            return super.keys(headers);
        }

        @Override
        public String get(List<String[]> headers, String key) {
            return parsed.contains(headers) ? super.get(headers, key) : null;
        }
    }

    /** The same fault in a getter. */
    @AddLifecycleHook(value = ShrunkExample.class, propagateTo = PropagationMode.ALL_DESCENDANTS)
    static class GetterNeedsItsKeysListed extends HopboundPropagatorContractTest {
        private final Set<Object> parsed = Collections.newSetFromMap(new IdentityHashMap<>());

        @Override
        protected TextMapGetter<Map<String, String>> getter() {
            return new TextMapGetter<Map<String, String>>() {
                @Override
                @SuppressWarnings("deprecation")
                public Iterable<String> keys(Map<String, String> carrier) {
                    parsed.add(carrier);
                    return carrier.keySet();
                }

                @Override
                public String get(Map<String, String> carrier, String key) {
                    return parsed.contains(carrier) ? carrier.get(key) : null;
                }
            };
        }
    }

    /** Right for what it wrote itself, but RabbitMQ's client decodes text as a {@code LongString}. */
    @AddLifecycleHook(value = ShrunkExample.class, propagateTo = PropagationMode.ALL_DESCENDANTS)
    static class MissesLongString extends EditorContract<Map<String, Object>> {
        String text(Object value) {
            return value instanceof String ? (String) value : null;
        }

        @Override
        protected Map<String, Object> newMessage() {
            return new HashMap<>();
        }

        @Override
        protected HeaderCarrier<Map<String, Object>> carrier() {
            return new RabbitHeaders() {
                @Override
                public String get(Map<String, Object> headers, String key) {
                    return text(headers.get(key));
                }
            };
        }

        @Override
        protected Map<String, Object> overTheWire(Map<String, Object> headers) throws IOException {
            return new RabbitHeadersTest().overTheWire(headers);
        }
    }

    static class CastsLongString extends MissesLongString {
        @Override
        String text(Object value) {
            return (String) value;
        }
    }

    /** The same fault in a getter. */
    @AddLifecycleHook(value = ShrunkExample.class, propagateTo = PropagationMode.ALL_DESCENDANTS)
    static class GetterMissesLongString extends PropagatorContract<Map<String, Object>> {
        @Override
        protected Map<String, Object> newCarrier() {
            return new HashMap<>();
        }

        @Override
        protected TextMapSetter<Map<String, Object>> setter() {
            return Map::put;
        }

        @Override
        protected TextMapGetter<Map<String, Object>> getter() {
            return new TextMapGetter<Map<String, Object>>() {
                @Override
                @SuppressWarnings("deprecation")
                public Iterable<String> keys(Map<String, Object> headers) {
                    return headers.keySet();
                }

                @Override
                public String get(Map<String, Object> headers, String key) {
                    return headers.get(key) instanceof String ? (String) headers.get(key) : null;
                }
            };
        }

        @Override
        protected Map<String, Object> overTheWire(Map<String, Object> headers) throws IOException {
            return new RabbitHeadersTest().overTheWire(headers);
        }
    }

    /** A list of key and value pairs, in which a key may repeat. */
    @AddLifecycleHook(value = ShrunkExample.class, propagateTo = PropagationMode.ALL_DESCENDANTS)
    static class Intact extends EditorContract<List<String[]>> implements HeaderCarrier<List<String[]>> {
        @Override
        protected List<String[]> newMessage() {
            return new ArrayList<>();
        }

        @Override
        protected HeaderCarrier<List<String[]>> carrier() {
            return this;
        }

        @Override
        protected void addHeader(List<String[]> headers, String key, String value) {
            headers.add(new String[] {key, value});
        }

        @Override
        public Iterable<String> keys(List<String[]> headers) {
            return headers.stream().map(header -> header[0]).collect(toList());
        }

        @Override
        public String get(List<String[]> headers, String key) {
            return headers.stream()
                    .filter(header -> header[0].equals(key))
                    .map(header -> header[1])
                    .reduce(null, (older, newer) -> newer);
        }

        @Override
        public void set(List<String[]> headers, String key, String value) {
            remove(headers, key);
            addHeader(headers, key, value);
        }

        @Override
        public void remove(List<String[]> headers, String key) {
            headers.removeIf(header -> header[0].equals(key));
        }

        @Override
        public List<String> getAll(List<String[]> headers, String key) {
            return headers.stream()
                    .filter(header -> header[0].equals(key))
                    .map(header -> header[1])
                    .collect(toList());
        }

        @Override
        public void replaceValues(List<String[]> headers, String key, int from, int to, String value) {
            List<String> values = getAll(headers, key);
            values.subList(from, to).clear();
            if (value != null) {
                values.add(from, value);
            }
            remove(headers, key);
            values.forEach(kept -> addHeader(headers, key, kept));
        }
    }
}
