package dev.hopbound.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.JApiClass;
import japicmp.output.OutputFilter;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares the public and protected API of each library with the release's. */
class ApiIT {
    @ParameterizedTest
    @MethodSource("dev.hopbound.compatibility.Build#releasedLibraries")
    void whatWasWrittenAgainstTheReleaseStillCompilesAndLinks(String library) {
        assertThat(breaks(library, Build.RELEASE, Build.CURRENT)).isEmpty();
    }

    @Test
    void theComparisonNoticesALostClassAndALostMethod() {
        assertThat(breaks("hopbound-propagation", Build.CURRENT, Build.FIRST))
                .anyMatch(report -> report.contains("REMOVED CLASS"))
                .anyMatch(report -> report.contains("MODIFIED CLASS") && report.contains("REMOVED METHOD"));
    }

    /** Returns japicmp's report on each class that is not compatible. */
    private static List<String> breaks(String library, Build before, Build after) {
        Options options = Options.newDefault();
        options.setOutputOnlyModifications(true);
        options.addExcludeFromArgument(Optional.of("*.internal"), false);
        JarArchiveComparatorOptions comparison = JarArchiveComparatorOptions.of(options);
        // An old class may extend an internal one that has since gone.
        comparison.getClassPathEntries().add(before.jar(library).getPath());
        List<JApiClass> classes =
                new JarArchiveComparator(comparison).compare(archive(library, before), archive(library, after));
        assertThat(classes).as("the classes compared").isNotEmpty();
        // Leaves out what is private or package-private.
        new OutputFilter(options).filter(classes);
        return classes.stream()
                .filter(type -> !type.isBinaryCompatible() || !type.isSourceCompatible())
                .map(type -> new StdoutOutputGenerator(options, new ArrayList<>(List.of(type))).generate())
                .toList();
    }

    private static JApiCmpArchive archive(String library, Build build) {
        return new JApiCmpArchive(build.jar(library), build.version());
    }
}
