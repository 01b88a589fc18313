package dev.hopbound.compatibility;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The jars of one version of Hopbound. */
enum Build {
    FIRST("0.1.0"),
    RELEASE("0.2.0"),
    CURRENT(null);

    private final String released;

    Build(String released) {
        this.released = released;
    }

    /** Returns the artifact ids of the release's libraries. A module that is newer has nothing to be compared with. */
    static List<String> releasedLibraries() {
        return RELEASE.jars().map(Build::artifactOf).sorted().toList();
    }

    /** Returns a class loader that has these tests, other people's libraries, and of Hopbound only the given jars. */
    static URLClassLoader loaderWith(File... hopbound) throws MalformedURLException {
        List<URL> urls = new ArrayList<>();
        for (File entry : Stream.concat(Stream.of(hopbound), classPath().filter(entry -> !isHopbound(entry)))
                .toList()) {
            urls.add(entry.toURI().toURL());
        }
        return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    File jar(String artifact) {
        return jars().filter(jar -> artifactOf(jar).equals(artifact))
                .findFirst()
                .orElseThrow(() -> new AssertionError(this + " has no jar of " + artifact));
    }

    String version() {
        return jar("hopbound-propagation").getName().replaceAll("^hopbound-propagation-|\\.jar$", "");
    }

    private Stream<File> jars() {
        if (this == CURRENT) {
            return classPath().filter(Build::isHopbound);
        }
        File[] jars = new File(System.getProperty("release.jars"), released).listFiles();
        if (jars == null || jars.length == 0) {
            throw new AssertionError("The release has not been built. Run .ci/build-release first.");
        }
        return Stream.of(jars);
    }

    private static Stream<File> classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !entry.isEmpty())
                .map(File::new);
    }

    private static boolean isHopbound(File entry) {
        return entry.getName().startsWith("hopbound-");
    }

    private static String artifactOf(File jar) {
        return jar.getName().replaceFirst("-\\d.*", "");
    }
}
