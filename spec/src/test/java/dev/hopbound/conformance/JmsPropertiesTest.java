package dev.hopbound.conformance;

import dev.hopbound.HeaderCarrier;
import java.util.HashMap;
import java.util.Map;

/** The name of a JMS property is a Java identifier, so it has no dash. This carrier leaves other keys out. */
class JmsPropertiesTest extends EditorContract<Map<String, String>> implements HeaderCarrier<Map<String, String>> {
    @Override
    protected boolean allowsKey(String key) {
        return isIdentifier(key);
    }

    @Override
    protected Map<String, String> newMessage() {
        return new HashMap<>();
    }

    @Override
    protected HeaderCarrier<Map<String, String>> carrier() {
        return this;
    }

    /** An application gets the provider's exception. */
    @Override
    protected void addHeader(Map<String, String> properties, String key, String value) {
        if (!isIdentifier(key)) {
            throw new IllegalArgumentException(key + " is no identifier");
        }
        properties.put(key, value);
    }

    @Override
    public Iterable<String> keys(Map<String, String> properties) {
        return properties.keySet();
    }

    @Override
    public String get(Map<String, String> properties, String key) {
        return properties.get(key);
    }

    @Override
    public void set(Map<String, String> properties, String key, String value) {
        if (isIdentifier(key)) {
            properties.put(key, value);
        }
    }

    @Override
    public void remove(Map<String, String> properties, String key) {
        properties.remove(key);
    }

    private static boolean isIdentifier(String key) {
        return key.matches("\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*");
    }
}
