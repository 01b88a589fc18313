package dev.hopbound.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The last good settings in a file that may change, be wrong, or not be there. */
final class SettingsFile implements Supplier<Settings> {
    private static final int MAX_BYTES = 1 << 20;

    private final Path path;
    private final boolean required;
    private final Log log;
    /** If the first reading is bad, the file may have been meant to keep the plug-in away from some topics. */
    private volatile Settings settings = Settings.everywhere(Mode.OBSERVE);

    private Reading applied;
    private Reading previous;

    /** @param required whether the operator has named the file, so that its absence is a mistake */
    SettingsFile(Path path, boolean required, Log log) {
        this.path = path;
        this.required = required;
        this.log = log;
        applied = previous = read();
        apply(applied);
    }

    @Override
    public Settings get() {
        return settings;
    }

    /** A change counts when two polls agree, since a file that is being saved can be empty or gone for a moment. */
    void poll() {
        Reading current = read();
        if (current.sameAs(previous) && !current.sameAs(applied)) {
            applied = current;
            apply(current);
        }
        previous = current;
    }

    private Reading read() {
        try {
            if (Files.size(path) > MAX_BYTES || !Files.isRegularFile(path)) {
                return new Reading(null, "It is not a plain file of at most " + MAX_BYTES + " bytes");
            }
            return new Reading(new String(Files.readAllBytes(path), UTF_8), null);
        } catch (NoSuchFileException e) {
            return new Reading(null, required ? "It does not exist" : null);
        } catch (Throwable e) {
            return new Reading(null, "It cannot be read: " + e);
        }
    }

    private void apply(Reading reading) {
        String fault = reading.fault;
        if (fault == null) {
            try {
                settings = reading.text == null ? Settings.DEFAULTS : Settings.parse(reading.text);
                String source = reading.text == null ? "its defaults, as there is no " : "the settings in ";
                log.info("Hopbound uses " + source + path + ": " + settings);
                return;
            } catch (Throwable e) {
                fault = e instanceof IllegalArgumentException ? e.getMessage() : e.toString();
            }
        }
        log.warn("Hopbound cannot use " + path + ". " + fault + ". Until that is mended it keeps " + settings, null);
    }

    /** The file's text, or why it could not be had, or neither if there is no file. */
    private static final class Reading {
        final @Nullable String text;
        final @Nullable String fault;

        Reading(@Nullable String text, @Nullable String fault) {
            this.text = text;
            this.fault = fault;
        }

        boolean sameAs(Reading other) {
            return Objects.equals(text, other.text) && Objects.equals(fault, other.fault);
        }
    }
}
