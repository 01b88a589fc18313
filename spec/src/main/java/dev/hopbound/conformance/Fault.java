package dev.hopbound.conformance;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A throwable that somebody else's code throws at one place, each time that it gets there. */
final class Fault {
    enum Site {
        SAMPLER,
        PROCESSOR_START,
        PROCESSOR_END,
        LISTING_KEYS,
        /** The getter fails for this field alone. If it failed for all, nothing could be bounded. */
        GETTING_BAGGAGE,
        /** The setter fails for this field alone. */
        SETTING_TRACEPARENT
    }

    private static final String ON_PURPOSE = "thrown on purpose by the conformance kit";

    static final Fault NONE = new Fault(null, IllegalStateException::new);

    /** One of each kind that is not fatal to the JVM. */
    private static final List<Function<String, Throwable>> KINDS = Arrays.asList(
            IllegalStateException::new,
            IOException::new,
            AssertionError::new,
            ServiceConfigurationError::new,
            NoClassDefFoundError::new,
            StackOverflowError::new);

    private final @Nullable Site site;
    private final Throwable throwable;

    private Fault(@Nullable Site site, Function<String, Throwable> kind) {
        this.site = site;
        this.throwable = kind.apply(ON_PURPOSE);
    }

    static List<Fault> inTheSdk() {
        return everyKindAt(Site.SAMPLER, Site.PROCESSOR_START, Site.PROCESSOR_END);
    }

    static List<Fault> inTheCarrier() {
        return everyKindAt(Site.LISTING_KEYS, Site.GETTING_BAGGAGE, Site.SETTING_TRACEPARENT);
    }

    static void rethrowUnlessOnPurpose(Throwable thrown) {
        if (!ON_PURPOSE.equals(thrown.getMessage())) {
            Fault.<RuntimeException>throwUndeclared(thrown);
        }
    }

    void strikeAt(Site here) {
        if (here == site) {
            Fault.<RuntimeException>throwUndeclared(throwable);
        }
    }

    void strikeGetting(String key) {
        if (key.equalsIgnoreCase(Messages.BAGGAGE)) {
            strikeAt(Site.GETTING_BAGGAGE);
        }
    }

    void strikeSetting(String key) {
        if (key.equalsIgnoreCase(Messages.TRACEPARENT)) {
            strikeAt(Site.SETTING_TRACEPARENT);
        }
    }

    @SuppressWarnings("ReferenceEquality") // Another throwable of the same kind is not this fault.
    boolean caused(@Nullable Throwable thrown) {
        return thrown != null && (thrown == throwable || caused(thrown.getCause()));
    }

    @Override
    public String toString() {
        return throwable.getClass().getSimpleName() + " at " + site;
    }

    private static List<Fault> everyKindAt(Site... sites) {
        List<Fault> faults = new ArrayList<>();
        for (Site site : sites) {
            KINDS.forEach(kind -> faults.add(new Fault(site, kind)));
        }
        return faults;
    }

    @SuppressWarnings("unchecked") // As Kotlin and Lombok do with a checked exception.
    private static <T extends Throwable> void throwUndeclared(Throwable throwable) throws T {
        throw (T) throwable;
    }
}
