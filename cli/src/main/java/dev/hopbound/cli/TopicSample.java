package dev.hopbound.cli;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** What the sampled messages of one topic came to. */
final class TopicSample {
    static final Comparator<TopicSample> NEAREST_FIRST =
            Comparator.comparingInt(TopicSample::largestBytes).reversed().thenComparing(sample -> sample.topic);

    final String topic;
    int sampled;
    int atRisk;
    /** The worst of any message, which need not be the largest. */
    Risk risk = Risk.OK;

    @Nullable
    StoredMessage largest;

    TopicSample(String topic) {
        this.topic = topic;
    }

    void add(StoredMessage message, Risk itsRisk) {
        sampled++;
        atRisk += itsRisk == Risk.OK ? 0 : 1;
        risk = itsRisk.compareTo(risk) > 0 ? itsRisk : risk;
        if (message.bytes >= largestBytes()) {
            largest = message;
        }
    }

    private int largestBytes() {
        return largest == null ? 0 : largest.bytes;
    }
}
