package dev.hopbound.agent;

import dev.hopbound.internal.SettingNames;
import dev.hopbound.internal.Settings;
import io.opentelemetry.sdk.autoconfigure.spi.AutoConfigurationCustomizer;
import io.opentelemetry.sdk.autoconfigure.spi.AutoConfigurationCustomizerProvider;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigProperties;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Keeps the agent's settings, which include its properties file, for the clients that start later. */
public final class AgentSettings implements AutoConfigurationCustomizerProvider {
    /** Null under a declarative configuration, which calls no customizer of this kind. */
    private static volatile @Nullable ConfigProperties config;

    /** Returns a setting's text, or null if it is not set. */
    public static @Nullable String get(String name) {
        ConfigProperties known = config;
        return known != null ? known.getString(name) : Settings.fromSystem(name);
    }

    @Override
    public void customize(AutoConfigurationCustomizer customizer) {
        customizer.addPropertiesCustomizer(properties -> {
            config = properties;
            checkNamesIn(properties.getString("otel.javaagent.configuration-file"));
            return Collections.emptyMap();
        });
    }

    /** Last, so as to see what other customizers have set. */
    @Override
    public int order() {
        return Integer.MAX_VALUE;
    }

    /** The agent's settings cannot be listed, so its file is read again. It takes any case, and dashes for dots. */
    static void checkNamesIn(@Nullable String file) {
        if (file == null) {
            return;
        }
        Properties settings = new Properties();
        try (InputStream in = new FileInputStream(
                file.replaceFirst("^~", Matcher.quoteReplacement(System.getProperty("user.home"))))) {
            settings.load(in);
        } catch (IOException | IllegalArgumentException ignored) {
            // The agent has reported a file that it cannot read.
        }
        settings.stringPropertyNames()
                .forEach(
                        name -> SettingNames.check(name.toLowerCase(Locale.ROOT).replace('-', '.')));
    }
}
