package dev.hopbound.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the Markdown pages true to the repository. */
class DocsTest {
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    private static final String IMPORT = "(?m)^import (.*);$";

    @Test
    void everyJavaExampleIsCodeThatTheBuildCompiles() throws IOException {
        List<String> sources = files(".java").stream().map(DocsTest::read).toList();
        List<String> examples = new ArrayList<>();
        files(".md").forEach(page -> examples.addAll(matches("(?s)```java\n(.*?)```", read(page))));
        assertThat(examples)
                .isNotEmpty()
                .filteredOn(example -> sources.stream().noneMatch(source -> isFrom(example, source)))
                .as("examples that are in no source, or do not show the imports that they have there")
                .isEmpty();
    }

    @Test
    void everyLinkLeadsToAFile() throws IOException {
        for (Path page : files(".md")) {
            for (String target : matches("]\\((?!https?:)([^)#]+)[^)]*\\)", read(page))) {
                assertThat(page.resolveSibling(target)).as("a link in %s", page).exists();
            }
        }
    }

    @Test
    void everyLinkToASectionLeadsToAHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : files(".md")) {
            for (String link : matches("]\\((?!https?:)([^)#]*#[^)]*)\\)", read(page))) {
                String[] parts = link.split("#", 2);
                Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                if (!sectionsOf(target).contains(parts[1])) {
                    broken.add(ROOT.relativize(page) + ": " + link);
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void theReferenceTablesNameEverySettingMetricAndAttribute() throws IOException {
        String reference = read(ROOT.resolve("docs/settings.md")) + read(ROOT.resolve("docs/metrics.md"));
        List<String> names = new ArrayList<>();
        for (Path source : files(".java")) {
            if (source.startsWith(ROOT.resolve("propagation/src/main"))
                    || source.startsWith(ROOT.resolve("rocketmq-integration/src/main"))) {
                names.addAll(matches("\"((?:otel\\.hopbound|hopbound|messaging)\\.[a-z_.]+)\"", read(source)));
            }
        }
        assertThat(names)
                .isNotEmpty()
                // A name that ends in a dot is the start of several.
                .filteredOn(name -> !reference.contains("`" + name + (name.endsWith(".") ? "" : "`")))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"spring-boot-starter", "java-agent", "broker-plugin", "cli", "kafka-integration", "spec"})
    void aModuleUsesExactlyTheInternalsThatAreDeclaredForIt(String module) throws IOException {
        String row = matches("(?m)^\\| `" + module + "` \\|(.*)", read(ROOT.resolve("docs/architecture.md")))
                .get(0);
        String internal = "dev\\.hopbound\\.(?:rocketmq\\.|sdk\\.)?internal\\.(?:[a-z]+\\.)*([A-Z]\\w+)";
        assertThat(files(".java").stream()
                        .filter(file -> file.startsWith(ROOT.resolve(module)))
                        .filter(file -> ROOT.relativize(file).toString().matches(".*src.main.*"))
                        .flatMap(file -> matches(internal, read(file)).stream())
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(matches("`(\\w+)`", row));
    }

    /** The names by which a link reaches each heading, as GitHub makes them. */
    private static List<String> sectionsOf(Path page) {
        return matches("(?m)^#+ (.*)", read(page).replaceAll("(?s)```.*?```", "")).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT))
                .map(heading -> heading.replaceAll("[^\\p{L}\\p{N} _-]", "").replace(' ', '-'))
                .toList();
    }

    private static boolean isFrom(String example, String source) {
        String code = withoutLayout(example.replaceAll(IMPORT, ""));
        if (!withoutLayout(source).contains(code)) {
            return false;
        }
        List<String> used = matches("(?<![\\w.])(\\w+)", code);
        List<String> imported = matches(IMPORT, source);
        List<String> shown = matches(IMPORT, example);
        String ownPackage = String.join("", matches("(?m)^package (.*);", source));
        return imported.stream().filter(name -> used.contains(simple(name))).allMatch(shown::contains)
                && shown.stream()
                        .allMatch(name -> used.contains(simple(name))
                                && (imported.contains(name) || name.equals(ownPackage + "." + simple(name))));
    }

    private static String simple(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }

    private static List<Path> files(String suffix) throws IOException {
        try (Stream<Path> all = Files.walk(ROOT)) {
            return all.filter(file -> file.toString().endsWith(suffix))
                    .filter(file -> !ROOT.relativize(file).toString().matches("(.*[/\\\\])?(target|\\.git)[/\\\\].*"))
                    .toList();
        }
    }

    private static List<String> matches(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static String withoutLayout(String code) {
        return code.lines().map(String::strip).filter(line -> !line.isEmpty()).collect(Collectors.joining("\n"));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
