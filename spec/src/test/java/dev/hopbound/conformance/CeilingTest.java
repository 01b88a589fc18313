package dev.hopbound.conformance;

import static dev.hopbound.conformance.Generators.repeat;
import static dev.hopbound.conformance.SizeAssertions.sizeOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hopbound.HeaderCarrier;
import dev.hopbound.HopboundPropagator;
import dev.hopbound.PathPolicy;
import dev.hopbound.SizeLimits;
import dev.hopbound.Transport;
import java.io.File;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the specification's figures, the propagator and the kit's assertion to the same ceilings. */
class CeilingTest {
    private static final String PREFIX = repeat("/", 54) + "|";

    /** The longest root, and a path that grows to 48 characters with as many signs to escape as can be. */
    private static final String LONGEST_ROOT = PREFIX + "123456789.1";

    private static final String LONGEST_PATH = PREFIX + "1" + repeat("^", 45);

    /** One character that is carried and not generated, so it is taken off again. */
    private static final String SOFA_TRACE_ID = "T";

    private static final String B3_PATH = "X-B3-SpanId";

    static List<Arguments> rows() throws IOException {
        return Stream.of(page().split("\n"))
                .filter(line -> line.matches("\\| `.*` \\| (yes|no) \\|.*"))
                .map(line -> line.substring(2)
                        .replace("`", "")
                        .replace("yes", "true")
                        .replace("| no |", "| false |"))
                .map(line -> Arguments.of((Object[]) line.split(" \\| ?")))
                .collect(toList());
    }

    @ParameterizedTest
    @MethodSource("rows")
    void theWorstCaseReachesEachFigure(String key, boolean encoded, int replace, int any, int withW3c, int withJaeger)
            throws IOException {
        Transport transport = transportOf(key);
        Map<String, String> anchored = send(transport, PathPolicy.REPLACE, false, field(key, LONGEST_ROOT, encoded));
        Map<String, String> preserved = send(transport, PathPolicy.PRESERVE, false, field(key, LONGEST_PATH, encoded));
        Map<String, String> all = send(transport, PathPolicy.PRESERVE, true, field(key, LONGEST_PATH, encoded));

        assertThat(generated(Collections.singletonMap(key, anchored.get(key)))).isEqualTo(replace);
        assertThat(generated(Collections.singletonMap(key, preserved.get(key)))).isEqualTo(any);
        assertThat(generated(preserved)).isEqualTo(withW3c);
        assertThat(generated(all)).isEqualTo(withJaeger);

        SizeAssertions.assertWithinCeiling(all);
        all.put(key, all.get(key).replaceFirst("\\.1", ".10"));
        assertThatThrownBy(() -> SizeAssertions.assertWithinCeiling(all)).hasMessageContaining("ceiling of " + any);
    }

    @Test
    void theFiguresInTheTextHold() throws IOException {
        Map<String, String> everyKey = new HashMap<>();
        for (LegacyDialect dialect : LegacyDialect.values()) {
            for (String key : dialect.pathKeys()) {
                everyKey.putAll(field(key, LONGEST_PATH, true));
            }
        }

        everyKey.putAll(field(B3_PATH, LONGEST_PATH, false));
        Map<String, String> requestId = Loop.message("Request-Id", "|" + repeat("r", 88) + ".1.");
        everyKey.putAll(requestId);
        Map<String, String> w3c = send(PathPolicy.REPLACE, false, Loop.message());

        assertThat(page().replace('\n', ' '))
                .contains(
                        "W3C alone takes " + sizeOf(w3c),
                        "`Request-Id` takes at most "
                                + (sizeOf(send(PathPolicy.REPLACE, false, requestId)) - sizeOf(w3c)),
                        sizeOf(send(PathPolicy.REPLACE, true, Loop.message())) + " with Jaeger",
                        "`rpcId` take " + sizeOf(send(PathPolicy.REPLACE, true, Loop.message("rpcId", "1.1"))),
                        String.format(
                                Locale.ROOT,
                                "at most %,d bytes",
                                generated(send(PathPolicy.PRESERVE, true, everyKey))));
    }

    private static Map<String, String> field(String key, String path, boolean encoded) throws IOException {
        if (!LegacyDialect.SOFA.pathKeys().contains(key)) {
            return Loop.message(key, path);
        }
        String packed = "tcid=" + SOFA_TRACE_ID + "&spid=" + path + "&sample=false&";
        return Loop.message(key, encoded ? URLEncoder.encode(packed, "UTF-8") : packed);
    }

    /** On any other, SOFATracer's form for that transport would come on top. */
    private static Transport transportOf(String key) {
        return key.equals(B3_PATH) ? Transport.HTTP : key.startsWith("dubbo") ? Transport.DUBBO : Transport.ROCKETMQ;
    }

    private static Map<String, String> send(PathPolicy policy, boolean jaeger, Map<String, String> fields) {
        return send(Transport.ROCKETMQ, policy, jaeger, fields);
    }

    private static Map<String, String> send(
            Transport transport, PathPolicy policy, boolean jaeger, Map<String, String> fields) {
        HopboundPropagator propagator = HopboundPropagator.builder()
                .setPathPolicy(policy)
                .setJaegerAlways(jaeger)
                .build();
        Headers received =
                Headers.of(fields).add("traceparent", "00-" + repeat("a", 32) + "-" + repeat("b", 16) + "-01");
        Map<String, String> sent = new HashMap<>();
        propagator
                .<Map<String, String>>editor(HeaderCarrier.ofMap(), SizeLimits.none())
                .withTransport(transport)
                .inject(received.extract(propagator), sent);
        return sent;
    }

    private static int generated(Map<String, String> sent) {
        long packed = sent.keySet().stream()
                .filter(LegacyDialect.SOFA.pathKeys()::contains)
                .count();
        return sizeOf(sent) - (int) packed * SOFA_TRACE_ID.length();
    }

    private static String page() throws IOException {
        return new String(Files.readAllBytes(new File("sizes.md").toPath()), UTF_8).replace("\r", "");
    }
}
