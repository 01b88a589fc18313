package dev.hopbound.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A message that goes back and forth between an upgraded service and a peer for 1,000 hops. */
final class Loop {
    static final int ROUNDS = 500;

    final TracedService upgraded = TracedService.upgraded();
    final List<Map<String, String>> sent = new ArrayList<>();

    /** Checks both promises of size. The peer gets each of our messages while {@link #upgraded} still remembers it. */
    void run(Map<String, String> first, UnaryOperator<Map<String, String>> peer) {
        Map<String, String> message = first;
        for (int round = 0; round < ROUNDS; round++) {
            Map<String, String> ours = upgraded.resend(message);
            SizeAssertions.assertWithinCeiling(ours);
            sent.add(ours);
            message = peer.apply(ours);
        }
        SizeAssertions.assertNeverLarger(sent);
    }

    /** For a peer with no span ids of its own: asserts that this round's span follows that of our send before it. */
    void assertFollowedOurLastSend() {
        if (sent.size() > 1) {
            assertThat(upgraded.senderSpanId()).isEqualTo(new SentContext(sent.get(sent.size() - 2)).spanId);
        }
    }

    /** Asserts that each round counted two hops, that one chain id held, and that no trace ran past the depth cap. */
    void assertOneCountedChain(int hopsAtFirstSend) {
        Map<String, Integer> roundsByTrace = new LinkedHashMap<>();
        String chainId = new SentContext(sent.get(0)).chainId;
        for (int round = 0; round < ROUNDS; round++) {
            SentContext context = new SentContext(sent.get(round));
            assertThat(context.hops).isEqualTo(hopsAtFirstSend + 2 * round);
            assertThat(context.chainId).isEqualTo(chainId);
            roundsByTrace.merge(context.traceId, 1, Integer::sum);
        }
        assertThat(roundsByTrace).hasSizeBetween(10, 11);
        assertThat(roundsByTrace.values()).allMatch(rounds -> rounds <= 50);
    }

    static Map<String, String> message(String... keysAndValues) {
        Map<String, String> message = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            message.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return message;
    }
}
