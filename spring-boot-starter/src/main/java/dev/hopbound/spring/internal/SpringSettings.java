package dev.hopbound.spring.internal;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.internal.SettingNames;
import dev.hopbound.internal.Settings;
import dev.hopbound.internal.text.SettingText;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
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
    static final String MODE = "otel.hopbound.rocketmq.mode";

    private static final String MDC = "otel.hopbound.rocketmq.mdc.enabled";
    private static final String MICROMETER = "otel.hopbound.micrometer.enabled";
    private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("hopbound");

    private final Environment environment;

    SpringSettings(Environment environment) {
        this.environment = environment;
    }

    private static String springName(String setting) {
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

    boolean isMicrometerEnabled() {
        return isOn(MICROMETER, true);
    }

    boolean isMdcEnabled() {
        return isOn(MDC, false);
    }

    private boolean isOn(String setting, boolean byDefault) {
        AtomicBoolean on = new AtomicBoolean(byDefault);
        new Settings(this).readBoolean(setting, on::set);
        return on.get();
    }

    /**
     * Returns the names of all properties. It asks the builders, so that a new setting needs no code here, and answers
     * them truly, since the names of a dialect's settings depend on a value.
     */
    Set<String> namesWith(Consumer<Function<String, @Nullable String>> tracingBuilder) {
        Set<String> names = new TreeSet<>();
        names.add(ENABLED);
        names.add(springName(MICROMETER));
        Function<String, @Nullable String> recorder = setting -> {
            names.add(springName(setting));
            return apply(setting);
        };
        HopboundPropagator.builder().applySettings(recorder);
        tracingBuilder.accept(recorder);
        return names;
    }

    /** Fails on a misspelt short name. */
    void rejectAllBut(Collection<String> known) {
        forEachName(name -> {
            if (ROOT.isAncestorOf(name) && !isAmong(known, name)) {
                throw new IllegalArgumentException(
                        name + " is not a setting. The nearest is " + SettingText.nearest(name.toString(), known));
            }
        });
    }

    /** A misspelt long name gets a warning, as it does outside Spring. Boot ignores the dashes in a name. */
    void warnOfMisspeltLongNames() {
        forEachName(name -> {
            if (SettingNames.isMisspelt(name.toString().replace("-", ""))) {
                SettingNames.check(name.toString());
            }
        });
    }

    /** Like Boot, it leaves the process's variables alone, which others may have set. */
    private void forEachName(Consumer<ConfigurationPropertyName> action) {
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource
                    && new UnboundElementsSourceFilter().apply(source)) {
                ((IterableConfigurationPropertySource) source).forEach(action);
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
