package dev.hopbound.cli.chain;

import static dev.hopbound.cli.Samples.map;
import static dev.hopbound.cli.Samples.path;
import static dev.hopbound.cli.Samples.repeat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.hopbound.cli.cluster.Stored;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.judge.Library;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.Terminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each message here is stored ten seconds after the one before. */
class ChainsTest {
    private static final String TRACE = "7c1d52e09ab34f6688d0c4a1f2e3b597";

    private final List<StoredMessage> stored = new ArrayList<>();
    private final Random random = new Random(22);
    private Report report;
    private long now;

    @Test
    void aLoopThatAddsTwoLevelsARoundIsMeasuredByItsRounds() {
        for (int round = 0; round < 30; round++) {
            store("orders", "reqId", "R-17", "rpcId", path(100 + 2 * round), "KEYS", "order-7");
        }

        JsonObject chain = theChain();

        int bytes = stored.get(29).bytes();
        assertThat(chain.get("id").getAsString()).isEqualTo("R-17");
        assertThat(chain.get("state").getAsString()).isEqualTo("growing");
        assertThat(chain.get("hops").getAsInt()).isEqualTo(158);
        assertThat(chain.get("growingKeys")).hasToString("[\"rpcId\"]");
        assertThat(chain.get("bytesPerRound")).hasToString("4");
        assertThat(chain.get("roundsLeft").getAsInt()).isEqualTo((32_767 - bytes) / 4);
        assertThat(chain.get("secondsLeft").getAsInt()).isEqualTo((32_767 - bytes) / 4 * 10);
        assertThat(chain.getAsJsonObject("message").get("keys").getAsString()).isEqualTo("order-7");
    }

    @Test
    void theTimeForWhichAChainWasParkedIsNoPartOfItsPace() {
        for (int round = 0; round < 30; round++) {
            now += round == 25 ? 900_000 : 0;
            store("orders", "reqId", "R", "rpcId", path(100 + round));
        }

        assertThat(theChain().get("secondsPerRound")).hasToString("10");
    }

    @Test
    void anIdThatAUrlCannotHoldIsAlsoShownEncoded() {
        for (int round = 0; round < 10; round++) {
            store("orders", "reqId", "shop.web^^A41|17", "rpcId", path(100 + round));
        }

        assertThat(theChain().get("id").getAsString()).isEqualTo("shop.web^^A41|17");
        assertThat(ChainId.of(stored.get(0).properties, new Library()).inUrl()).isEqualTo("shop.web%5E%5EA41%7C17");
        assertThat(ChainId.names(ChainId.keyOf("shop.web%5E%5EA41%7C17,"), stored.get(0).properties, new Library()))
                .isTrue();
    }

    @Test
    void roundsThatWereNotReadStillCount() {
        for (int round = 0; round < 20; round++) {
            store("ping", "reqId", "R", "rpcId", path(100 + 2 * round));
            store(round % 4 == 1 ? "%RETRY%unread" : "pong", "reqId", "R", "rpcId", path(101 + 2 * round));
        }

        JsonObject chain = theChain();

        assertThat(chain.get("topics")).hasToString("[\"ping\",\"pong\"]");
        assertThat(chain.get("bytesPerRound")).hasToString("4");
        assertThat(chain.get("secondsPerRound")).hasToString("20");
    }

    @Test
    void aTopicThatALoopFeedsNowAndThenDoesNotGiveItsRound() {
        for (int round = 1; round <= 60; round++) {
            store("beat", "reqId", "R", "rpcId", path(100 + round));
            if (round % 10 == 0) {
                store("orders", "reqId", "R", "rpcId", path(101 + round));
            }
        }

        assertThat(theChain().get("bytesPerRound")).hasToString("2");
    }

    @Test
    void aLoopThatFansOutInEachRoundIsFound() {
        for (int round = 0; round < 8; round++) {
            for (int sibling = 1; sibling <= 20; sibling++) {
                store("orders", "reqId", "R", "rpcId", path(100 + round) + "." + sibling);
            }
        }

        assertThat(theChain().get("bytesPerRound")).hasToString("2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "traceparent | 00-TRACE-19f4c2aa07d3e6b1-01 | TRACE | true",
                "uber-trace-id | TRACE:19f4c2aa07d3e6b1:0:1 | TRACE | true",
                "EagleEye-TraceID | 0a01e2d317000 | 0a01e2d317000 | true",
                "reqId | R-17 | R-17 | true",
                "b3 | TRACE-19f4c2aa07d3e6b1-1 | TRACE | false",
                "X-B3-TraceId | 19f4c2aa07d3e6b1,TRACE | TRACE | false",
                "sw8 | 1-YS4xLjIz-c2Vn-3-c3Zj-aW5zdA==-L2E=-aG9zdA== | a.1.23 | false",
                "x-datadog-trace-id | 7277407061855694839 | 7277407061855694839 | false",
                "sentry-trace | TRACE-19f4c2aa07d3e6b1-1 | TRACE | false",
                "X-Amzn-Trace-Id | Self=1-0-0;Root=1-5759e988-bd862e3fe1be46a994272793;Sampled=1 | 1-5759e988-bd862e3fe1be46a994272793 | false",
                "x_instana_t | 19f4c2aa07d3e6b1 | 19f4c2aa07d3e6b1 | false",
                "elastic-apm-traceparent | 00-TRACE-19f4c2aa07d3e6b1-01 | TRACE | false",
                "ot-tracer-traceid | 19f4c2aa07d3e6b1 | 19f4c2aa07d3e6b1 | false"
            })
    void anApplicationsOwnPropertyIsSeenToGrowUnderAnyTracer(String key, String value, String id, boolean parks) {
        for (int round = 1; round <= 6; round++) {
            store("orders", key, value.replace("TRACE", TRACE), "errors", "[" + repeat("\"timed out\",", round) + "]");
        }

        JsonObject chain = theChain();

        assertThat(chain.get("id").getAsString()).isEqualTo(id.replace("TRACE", TRACE));
        assertThat(chain.get("canBeParked").getAsBoolean()).isEqualTo(parks);
        assertThat(chain.get("growingKeys")).hasToString("[\"errors\"]");
        assertThat(chain.get("bytesPerRound")).hasToString("12");
        assertThat(ChainId.names(ChainId.keyOf(chain.get("id").getAsString()), stored.get(0).properties, new Library()))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"b3", "sw8", "X-B3-TraceId", "x-datadog-trace-id", "X-Amzn-Trace-Id", "traceparent"})
    void aValueThatHoldsNoIdNamesNoChain(String key) {
        for (String value : new String[] {"", "0", "1-A-B", "1--", "0000000000000000", repeat("a=b;1-,", 4_000)}) {
            assertThat(ChainId.of(map(key, value), new Library())).as(value).isNull();
        }
    }

    @Test
    void aChainIsFollowedThroughItsTracesAndBesideAValueThatVaries() {
        for (int hop = 1; hop <= 12; hop++) {
            Map<String, String> properties = hop(hop);
            properties.put("trail", repeat("ab", 30 + hop));
            properties.put("note", text(60 + random.nextInt(200)));
            store("orders", properties);
        }

        JsonObject chain = theChain();

        assertThat(chain.get("id").getAsString()).isEqualTo(TRACE);
        assertThat(chain.get("growingKeys")).hasToString("[\"trail\"]");
        assertThat(chain.get("bytesPerRound")).hasToString("2");
    }

    @Test
    void aValueThatIsWrittenAnewIsSeenToGrowAfterMoreRounds() {
        for (int hop = 1; hop <= 9; hop++) {
            assertThat(chains()).isEmpty();
            Map<String, String> properties = hop(hop);
            properties.put("state", text(100 + 10 * hop));
            store("orders", properties);
        }

        assertThat(theChain().get("bytesPerRound")).hasToString("10");
    }

    @Test
    void aNewKeyInEachRoundIsGrowth() {
        Map<String, String> added = map();
        for (int round = 10; round < 18; round++) {
            added.put("attempt-" + round, "failed");
            Map<String, String> properties = hop(round);
            properties.putAll(added);
            store("orders", properties);
        }

        JsonObject chain = theChain();

        assertThat(chain.get("growingKeys")).hasToString("[\"attempt-*\"]");
        assertThat(chain.get("bytesPerRound")).hasToString("18");
    }

    @Test
    void aLongChainWhoseSizesVaryIsOnlyLong() {
        for (int hop = 22_000; hop < 22_200; hop++) {
            Map<String, String> properties = hop(hop);
            properties.put("note", repeat("x", 50 + random.nextInt(200)));
            store("beat", properties);

            assertThat(theChain().get("state").getAsString()).isEqualTo("long");
        }
        assertThat(theChain().get("hops").getAsInt()).isEqualTo(22_199);
    }

    @Test
    void twoRoundsOfALongPathAreEnough() {
        store("orders", "reqId", "R", "rpcId", path(5_000));
        assertThat(theChain().get("bytesPerRound").isJsonNull()).isTrue();

        store("orders", "reqId", "R", "rpcId", path(5_003));
        assertThat(theChain().get("bytesPerRound")).hasToString("6");
    }

    @Test
    void healthyTrafficIsNotGrowing() {
        for (int i = 1; i <= 30; i++) {
            String larger = repeat("x", 50 * i);
            store("fan", "reqId", "fan-out", "rpcId", "1.1." + i, "note", larger);
            store("stage-" + i, "reqId", "pipeline", "rpcId", path(i), "note", larger);
            store("stages", "reqId", "one-topic", "rpcId", path(i), "note", larger, "TAGS", "stage-" + i);
            store("%RETRY%g", "reqId", "retried", "rpcId", "1.1", "note", larger);
            store("polls", "reqId", "short", "rpcId", path(i / 2 + 1), "attempt", String.valueOf(i * i * i));
            Map<String, String> sibling = hop(3);
            sibling.put("note", larger);
            store("fan", sibling);
        }
        for (int attempt = 1; attempt <= 4; attempt++) {
            store(
                    "orders",
                    "reqId",
                    "three-retries",
                    "rpcId",
                    path(attempt),
                    "errors",
                    repeat("timed out; ", 9 * attempt));
        }
        for (int trace = 0; trace < 3_000; trace++) {
            String id = text(32);
            for (int i = 0; i < 5 + trace % 4; i++) {
                store("uncounted", "b3", id + "-" + text(16), "note", text(50 + random.nextInt(100)));
            }
        }

        assertThat(chains()).isEmpty();
        assertThat(report.hasErrors()).isFalse();
    }

    @Test
    void aChainThatWasFoldedOrCappedNoLongerGrows() {
        for (int round = 0; round < 20; round++) {
            store(
                    "folded",
                    "reqId",
                    "A",
                    "rpcId",
                    round < 19 ? path(100 + round) : "1.0.1763123.4201336.2168578.100000120");
            store("capped", "reqId", "B", "rpcId", path(round + 1), "errors", repeat("x", 100 * Math.min(round, 10)));
        }

        assertThat(chains()).isEmpty();
    }

    @Test
    void aChainThatHasLongBeenSilentHasStopped() {
        for (int round = 0; round < 10; round++) {
            store("orders", "reqId", "R", "rpcId", path(100 + round));
        }

        now += Duration.ofMinutes(59).toMillis();
        assertThat(theChain().get("state").getAsString()).isEqualTo("growing");
        now += Duration.ofMinutes(2).toMillis();
        assertThat(theChain().get("state").getAsString()).isEqualTo("stopped");
    }

    @Test
    void aChainThatEndsInADeadLetterHasStoppedOnceItsNextRoundsAreOverdue() {
        for (int round = 0; round < 10; round++) {
            store("orders", "reqId", "R", "rpcId", path(100 + round));
        }
        store("%DLQ%audit", "reqId", "R", "rpcId", path(109));
        assertThat(theChain().get("state").getAsString()).isEqualTo("growing");

        now += 100_000;
        assertThat(theChain().get("state").getAsString()).isEqualTo("stopped");
    }

    @Test
    void aLoopOutlastsMoreChainsThanAreKept() {
        for (int i = 0; i < 40_000; i++) {
            store(i < 20_000 ? "first" : "second", "b3", text(32) + "-" + text(16));
            if (i < 2_000 && i % 100 == 0) {
                store("first", "reqId", "R", "rpcId", path(100 + i / 100));
            }
        }

        assertThat(theChain().get("id").getAsString()).isEqualTo("R");
    }

    @Test
    void tooManySuspectsAreOwnedUpTo() {
        for (int chain = 0; chain < 1_100; chain++) {
            for (int round = 0; round < 5; round++) {
                store("orders", "reqId", "R" + chain, "rpcId", path(30 + round + (chain == 1_050 ? 500 : 0)));
            }
        }

        JsonArray chains = chains();

        assertThat(chains).hasSize(500);
        assertThat(chains.get(0).getAsJsonObject().get("id").getAsString()).isEqualTo("R1050");
        assertThat(report.hasErrors()).isTrue();
    }

    /** Returns what Hopbound writes at this hop, each time in another trace. */
    private Map<String, String> hop(int hops) {
        String span = text(16);
        return map(
                "traceparent",
                "00-" + text(32) + "-" + span + "-01",
                "tracestate",
                String.format("hb=10-%08d-00001-%s-%s", hops, TRACE, span.substring(8)));
    }

    private String text(int length) {
        return IntStream.range(0, length)
                .mapToObj(i -> Integer.toHexString(random.nextInt(16)))
                .collect(Collectors.joining());
    }

    private void store(String topic, String... properties) {
        store(topic, map(properties));
    }

    private void store(String topic, Map<String, String> properties) {
        now += 10_000;
        stored.add(Stored.message(topic, stored.size(), now, properties));
    }

    private JsonObject theChain() {
        JsonArray chains = chains();
        assertThat(chains).hasSize(1);
        return chains.get(0).getAsJsonObject();
    }

    /** Reads topic by topic, as a scan does, and within one in no order. */
    private JsonArray chains() {
        report = new Report(new Terminal(System.out, System.err, UTF_8));
        Judge judge = new Judge();
        Chains chains = new Chains(judge, report);
        List<StoredMessage> read = new ArrayList<>(stored);
        for (int from = 0; from < read.size(); from += 2_048) {
            Collections.shuffle(read.subList(from, Math.min(read.size(), from + 2_048)), new Random(from));
        }
        read.sort(Comparator.comparing(message -> message.queue.topic));
        read.forEach(message -> chains.add(message, judge.hopsOf(message.properties), false));
        chains.measure((queue, offset) -> stored.get(offset.intValue()), now).describe();
        JsonElement json = report.json.get("chains");
        return json.getAsJsonArray();
    }
}
