package dev.hopbound.internal;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The built-in dialects, in order of precedence. */
final class Dialects {
    private static final List<Dialect> ALL = Arrays.asList(
            new EtraceDialect(), new EagleEyeDialect(), new SofaDialect(), new PradarDialect(), new TlogDialect());

    private Dialects() {}

    /** Returns the dialects with these names, or all of them for null. */
    static List<Dialect> named(@Nullable Collection<String> names) {
        if (names == null) {
            return ALL;
        }
        List<String> known = ALL.stream().map(dialect -> dialect.name).collect(Collectors.toList());
        for (String name : names) {
            if (!known.contains(name)) {
                throw Settings.invalid(Settings.DIALECTS, "names out of " + known, name);
            }
        }
        return ALL.stream().filter(dialect -> names.contains(dialect.name)).collect(Collectors.toList());
    }
}
