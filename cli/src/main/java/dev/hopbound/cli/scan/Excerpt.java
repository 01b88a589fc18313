package dev.hopbound.cli.scan;

import com.google.gson.JsonObject;
import dev.hopbound.cli.chain.ChainFacts;
import dev.hopbound.cli.chain.ChainId;
import dev.hopbound.cli.cluster.Queue;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.judge.Contents;
import dev.hopbound.cli.judge.Judge;
import dev.hopbound.cli.judge.Library;
import dev.hopbound.cli.judge.Limit;
import dev.hopbound.cli.judge.Risk;
import dev.hopbound.cli.output.Report;
import org.jspecify.annotations.Nullable;

/** What a report says of one message's size. A scan keeps this in place of properties that can take 32 KB. */
final class Excerpt {
    final Queue queue;
    final long offset;
    final int bytes;
    final int deliveredBytes;
    final int bytesAfterHopbound;
    final Risk risk;
    final String largestKey;

    /** A guess from this one message, until {@link #takeMeasure} knows better. */
    @Nullable
    Integer resendsLeft;

    private final @Nullable ChainId chain;

    Excerpt(StoredMessage message, Judge judge) {
        queue = message.queue;
        offset = message.offset;
        bytes = message.bytes();
        deliveredBytes = Library.sizeOf(message.delivered);
        bytesAfterHopbound = judge.sizeAfterHopbound(Contents.of(message.properties), Limit.BROKER);
        risk = judge.riskOf(message.delivered);
        largestKey = Judge.largestKey(message.properties);
        resendsLeft = judge.resendsLeft(Contents.of(message.delivered), Limit.BROKER);
        chain = ChainId.of(message.properties, judge.library);
    }

    void takeMeasure(ChainFacts chains) {
        Integer measured = chain == null ? null : chains.roundsLeft(chain.id, deliveredBytes);
        resendsLeft = measured == null ? resendsLeft : measured;
    }

    JsonObject toJson() {
        JsonObject json = new JsonObject();
        queue.addTo(json, offset);
        json.addProperty("bytes", bytes);
        json.addProperty("bytesAsDelivered", deliveredBytes);
        json.addProperty("risk", Report.jsonName(risk));
        json.addProperty("largestKey", largestKey);
        json.addProperty("resendsLeft", resendsLeft);
        json.addProperty("bytesAfterHopbound", bytesAfterHopbound);
        return json;
    }
}
