package dev.hopbound.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One case of the JSON vectors, read from the class path as it ships. */
final class VectorCase {
    final JsonNode json;
    private final String file;

    private VectorCase(String file, JsonNode json) {
        this.file = file;
        this.json = json;
    }

    static List<VectorCase> all() throws IOException, URISyntaxException {
        File[] files = new File(Scenario.class.getResource("vectors").toURI())
                .listFiles((dir, name) -> name.endsWith(".json"));
        Arrays.sort(files);
        ObjectMapper mapper = new ObjectMapper();
        List<VectorCase> vectors = new ArrayList<>();
        for (File file : files) {
            mapper.readTree(file).forEach(json -> vectors.add(new VectorCase(file.getName(), json)));
        }
        return vectors;
    }

    Headers received() {
        Headers headers = new Headers();
        for (Map.Entry<String, JsonNode> field : json.required("received").properties()) {
            Iterable<JsonNode> values =
                    field.getValue().isArray() ? field.getValue() : Collections.singleton(field.getValue());
            values.forEach(value -> headers.add(field.getKey(), text(value)));
        }
        return headers;
    }

    /** Returns the object at a JSON pointer, or an empty map if there is none. */
    Map<String, String> map(String pointer) {
        Map<String, String> map = new LinkedHashMap<>();
        json.at(pointer).properties().forEach(entry -> map.put(entry.getKey(), text(entry.getValue())));
        return map;
    }

    @Override
    public String toString() {
        return file + ": " + json.required("name").asText();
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
