package dev.hopbound.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One case of the JSON vectors, read from the class path as it ships. */
final class VectorCase {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    final JsonNode json;

    private VectorCase(JsonNode json) {
        this.json = json;
    }

    static List<String> files() throws URISyntaxException {
        String[] names =
                new File(Scenario.class.getResource("vectors").toURI()).list((dir, name) -> name.endsWith(".json"));
        Arrays.sort(names);
        return Arrays.asList(names);
    }

    static List<VectorCase> in(String file) throws IOException {
        List<VectorCase> vectors = new ArrayList<>();
        try (InputStream text = Scenario.class.getResourceAsStream("vectors/" + file)) {
            MAPPER.readTree(text).forEach(json -> vectors.add(new VectorCase(json)));
        }
        return vectors;
    }

    /** Returns the fields at a JSON pointer, each with all of its values. */
    Map<String, List<String>> fields(String pointer) {
        Map<String, List<String>> fields = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> field : json.at(pointer).properties()) {
            Iterable<JsonNode> values =
                    field.getValue().isArray() ? field.getValue() : Collections.singleton(field.getValue());
            List<String> texts = new ArrayList<>();
            values.forEach(value -> texts.add(value.isNull() ? null : text(value)));
            fields.put(field.getKey(), texts);
        }
        return fields;
    }

    /** Returns the object at a JSON pointer, or an empty map if there is none. */
    Map<String, String> map(String pointer) {
        Map<String, String> map = new LinkedHashMap<>();
        json.at(pointer).properties().forEach(entry -> map.put(entry.getKey(), text(entry.getValue())));
        return map;
    }

    @Override
    public String toString() {
        return json.required("name").asText();
    }

    private static String text(JsonNode value) {
        if (value.isArray()) {
            return Generators.repeat(value.get(0).asText(), value.get(1).asInt());
        }
        if (!value.isObject()) {
            return value.asText();
        }
        StringBuilder text = new StringBuilder();
        value.required("concat").forEach(piece -> text.append(text(piece)));
        return text.toString();
    }
}
