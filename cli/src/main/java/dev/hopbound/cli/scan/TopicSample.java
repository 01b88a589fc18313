package dev.hopbound.cli.scan;

import com.google.gson.JsonObject;
import dev.hopbound.cli.chain.Chains;
import dev.hopbound.cli.cluster.ConsumerGroup;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.judge.Advice;
import dev.hopbound.cli.judge.Contents;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.judge.Library;
import dev.hopbound.cli.judge.Limit;
import dev.hopbound.cli.judge.Risk;
import dev.hopbound.cli.output.Report;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the sampled messages of one topic came to. */
final class TopicSample {
    static final Comparator<TopicSample> NEAREST_FIRST =
            Comparator.comparingInt(TopicSample::largestBytes).reversed().thenComparing(sample -> sample.topic);

    /** Keys come from messages, so there could be new sentences without end. */
    private static final int ENOUGH_ADVICE = 16;

    final String topic;
    int queues;
    int sampled;
    int atRisk;
    /** At risk, but already consumed by the group that was asked about. */
    int consumedAtRisk;
    /** The worst of any message, which need not be the largest. */
    Risk risk = Risk.OK;
    /** The most of any message, or 0 if none carries a count. */
    int hops;

    final Set<String> advice = new LinkedHashSet<>();

    @Nullable
    Excerpt largest;

    TopicSample(String topic) {
        this.topic = topic;
    }

    void add(StoredMessage message, int itsHops, Judge judge, boolean consumed) {
        sampled++;
        hops = Math.max(hops, itsHops);
        Risk itsRisk = judge.riskOf(message.delivered);
        if (itsRisk != Risk.OK) {
            if (consumed) {
                consumedAtRisk++;
                return;
            }
            atRisk++;
            if (advice.size() < ENOUGH_ADVICE) {
                advice.addAll(Advice.on(Contents.of(message.properties), Limit.BROKER, judge));
            }
        }
        risk = itsRisk.compareTo(risk) > 0 ? itsRisk : risk;
        if (Library.sizeOf(message.delivered) > largestBytes()) {
            largest = new Excerpt(message, judge);
        }
    }

    boolean mayRunAway() {
        // A retry, a dead letter or the copy that a rescue has sent, only repeats the count of a message on another
        // topic.
        return hops >= Chains.LONG_HOPS
                && !topic.startsWith(ConsumerGroup.RETRY_PREFIX)
                && !topic.startsWith(ConsumerGroup.DEAD_LETTER_PREFIX);
    }

    int largestBytes() {
        return largest == null ? 0 : largest.deliveredBytes;
    }

    JsonObject toJson() {
        JsonObject json = new JsonObject();
        json.addProperty("topic", topic);
        json.addProperty("risk", largest == null ? null : Report.jsonName(risk));
        json.addProperty("messagesRead", sampled);
        json.addProperty("messagesAtRisk", atRisk);
        json.addProperty("consumedAtRisk", consumedAtRisk);
        json.addProperty("hops", hops == 0 ? null : Integer.valueOf(hops));
        json.addProperty("mayRunAway", mayRunAway());
        json.add("advice", Report.toJson(advice));
        json.add("largest", largest == null ? null : largest.toJson());
        return json;
    }
}
