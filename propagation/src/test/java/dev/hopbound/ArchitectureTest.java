package dev.hopbound;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.internal.Version;
import dev.hopbound.internal.carrier.Shortener;
import dev.hopbound.internal.carrier.TrimRules;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reads the compiled classes, so that it also sees what is used without an import. */
class ArchitectureTest {
    /** Each package uses only those before it. */
    private static final List<String> LAYERS = Arrays.asList(
            "/internal/text",
            "/internal/log",
            "/internal/trace",
            "/internal/path",
            "/internal/baggage",
            "/internal/dialect",
            "/internal/carrier",
            "/internal",
            "",
            "/sdk",
            "/sdk/internal");

    private static final Pattern USE = Pattern.compile("dev/hopbound((?:/[a-z]+)*)/[A-Z]");
    private static final URL CLASSES =
            HopboundPropagator.class.getProtectionDomain().getCodeSource().getLocation();

    @Test
    void packagesFormNoCircleAndOnlyTheSdkPackagesNeedTheSdk() throws Exception {
        java.nio.file.Path root = Paths.get(CLASSES.toURI()).resolve("dev/hopbound");
        Set<String> seen = new HashSet<>();
        try (Stream<java.nio.file.Path> files = Files.walk(root)) {
            for (java.nio.file.Path file :
                    files.filter(each -> each.toString().endsWith(".class")).collect(Collectors.toList())) {
                String own = ("/" + root.relativize(file.getParent()))
                        .replace('\\', '/')
                        .replaceAll("/$", "");
                seen.add(own);
                String constants = new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1);
                for (Matcher use = USE.matcher(constants.replace("/dev/hopbound/spring", "")); use.find(); ) {
                    assertThat(use.group(1)).as("used by %s", file).isIn(LAYERS.subList(0, LAYERS.indexOf(own) + 1));
                }
                assertThat(constants.contains("io/opentelemetry/sdk") && !own.startsWith("/sdk"))
                        .as("%s uses the SDK", file)
                        .isFalse();
            }
        }
        assertThat(seen).containsExactlyInAnyOrderElementsOf(LAYERS);
    }

    @Test
    void foldingNeedsNothingButTheJdk() throws Exception {
        try (URLClassLoader alone = new URLClassLoader(new URL[] {CLASSES}, null)) {
            Class<?> type = alone.loadClass(Shortener.class.getName());
            Class<?> rules = alone.loadClass(TrimRules.class.getName());
            Object trim = rules.getMethod("parse", String.class, Collection.class)
                    .invoke(null, "trim", Arrays.asList("y=64"));
            Object shortener =
                    type.getConstructor(Collection.class, int.class, rules).newInstance(Arrays.asList("x"), 100, trim);
            Map<String, String> fields = Fixtures.carrier(
                    "traceparent",
                    Fixtures.TRACEPARENT,
                    "tracestate",
                    "a=1",
                    "uber-trace-id",
                    "a:b:0:1",
                    "uberctx-a",
                    "1",
                    "baggage",
                    "a=1",
                    "sftc_head",
                    "tcid=T&spid=" + Fixtures.path(99),
                    "x",
                    Fixtures.path(99),
                    "y",
                    Fixtures.path(99));
            assertThat((Collection<?>) type.getMethod("changesTo", Map.class).invoke(shortener, fields))
                    .hasSize(3);
        }
    }

    @Test
    void theVersionThatTheModulesCheckIsTheBuilds() throws Exception {
        assertThat(new String(Files.readAllBytes(Paths.get("pom.xml")), StandardCharsets.UTF_8))
                .containsPattern("</artifactId>\\s*<version>" + Version.AT_COMPILE_TIME + "</version>\\s*</parent>");
    }
}
