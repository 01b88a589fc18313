package dev.hopbound.spring.internal;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.env.Environment;

/** Answers for {@code otel.hopbound.x} with the environment's {@code hopbound.x}, or else with that name itself. */
final class SpringSettings implements Function<String, @Nullable String> {
    static final String ENABLED = "hopbound.enabled";

    private static final String MODE = "otel.hopbound.rocketmq.mode";
    private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("hopbound");

    private final Environment environment;

    SpringSettings(Environment environment) {
        this.environment = environment;
    }

    static String springName(String setting) {
        return setting.substring("otel.".length());
    }

    @Override
    public @Nullable String apply(String setting) {
        String own = read(springName(setting));
        String text = own != null ? own : read(setting);
        // YAML reads a bare off as a boolean.
        return setting.equals(MODE) && "false".equals(text) ? "off" : text;
    }

    /** The conditions take anything but {@code false} for on, so a {@code no} would go unnoticed. */
    void checkEnabled() {
        String text = environment.getProperty(ENABLED, "true");
        if (!text.equalsIgnoreCase("true")) {
            throw new IllegalArgumentException(ENABLED + " takes true or false, not '" + text + "'");
        }
    }

    /** Fails on a misspelt name. Like Boot, it leaves the process's variables alone, which others may have set. */
    void rejectAllBut(Collection<String> known) {
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource
                    && new UnboundElementsSourceFilter().apply(source)) {
                for (ConfigurationPropertyName name : (IterableConfigurationPropertySource) source) {
                    if (ROOT.isAncestorOf(name) && !isAmong(known, name)) {
                        throw new IllegalArgumentException(name + " is not a setting. There are " + known);
                    }
                }
            }
        }
    }

    private static boolean isAmong(Collection<String> known, ConfigurationPropertyName name) {
        int elements = name.getNumberOfElements();
        ConfigurationPropertyName setting = name.isNumericIndex(elements - 1) ? name.chop(elements - 1) : name;
        return known.stream().map(ConfigurationPropertyName::of).anyMatch(setting::equals);
    }

    /** Binds a list, since that takes a YAML sequence as well as text. */
    private @Nullable String read(String name) {
        List<String> items = Binder.get(environment)
                .bind(name, Bindable.listOf(String.class))
                .orElse(null);
        return items == null ? null : String.join(",", items);
    }
}
