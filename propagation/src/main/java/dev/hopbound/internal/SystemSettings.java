package dev.hopbound.internal;

import java.util.LinkedHashMap;
import java.util.Map;

/** The system's settings as a builder starts from them. A bad one counts only if nothing overrides it. */
public final class SystemSettings {
    private final Map<String, IllegalArgumentException> problems = new LinkedHashMap<>();

    /** Returns a reader that notes a bad value where others would throw. Warns of misspelt names. */
    public Settings settings() {
        try {
            System.getProperties().stringPropertyNames().forEach(SettingNames::check);
            System.getenv().keySet().forEach(SettingNames::checkVariable);
        } catch (SecurityException ignored) {
            // A policy may allow reading each setting, and not listing them all.
        }
        return new Settings(Settings::fromSystem, problems::put);
    }

    public void override(String name) {
        problems.remove(name);
    }

    /** Throws for the first bad value that has not been overridden. */
    public void check() {
        if (!problems.isEmpty()) {
            throw problems.values().iterator().next();
        }
    }
}
