package dev.hopbound.rocketmq;

import dev.hopbound.rocketmq.internal.Bookkeeping;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageBatch;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/** The way of a message through the send hook: take in, decide the context, write, report. */
final class Outbound {
    /** The broker's default limit on body and properties together. */
    static final int DEFAULT_MAX_MESSAGE_SIZE = 4 * 1024 * 1024;

    static final int DEFAULT_TIMEOUT_MILLIS = 3_000;

    private final Drafts drafts;
    private final Role role;
    private final Reporter reporter;
    private final Warnings warnings;

    Outbound(Drafts drafts, Role role, Warnings warnings) {
        this.drafts = drafts;
        this.role = role;
        this.reporter = new Reporter(drafts, warnings);
        this.warnings = warnings;
    }

    /** Returns whether an earlier send has left its fields on a message. They must go whatever this send's mode. */
    static boolean hasEarlierSend(Message message) {
        if (message instanceof MessageBatch) {
            return membersOf((MessageBatch) message).stream().anyMatch(Outbound::hasEarlierSend);
        }
        return Drafts.holdsSend(Drafts.propertiesOf(message)) || Turn.isTaken(message);
    }

    void edit(Send send, int maxMessageSize, int timeoutMillis) {
        Message message = send.context.getMessage();
        int bodySize = message.getBody() == null ? 0 : message.getBody().length;
        // A larger body shows that the limit was raised, to who knows what.
        int limit = bodySize > maxMessageSize ? Integer.MAX_VALUE : maxMessageSize;
        if (message instanceof MessageBatch) {
            editBatch(send, (MessageBatch) message, limit);
        } else {
            // The wait for a turn counts against the send's timeout.
            editSingle(
                    send,
                    message,
                    Math.min(limit - bodySize, PropertyBudget.LIMIT) - PropertyBudget.RESERVE,
                    timeoutMillis / 3);
        }
    }

    void afterEncoding(Send send) {
        Draft sent = send.release();
        if (sent != null && send.mode == Mode.ENFORCE && sent.properties.size() != sent.sizeWithoutPath) {
            reporter.checkNotRegrown(send, sent.properties);
        }
    }

    private void editSingle(Send send, Message message, int budget, int patienceMillis) {
        Context caller = callerOf(send, PreparedCaller.take(message, null));
        if (send.mode != Mode.ENFORCE && !hasEarlierSend(message)) {
            send.counted = send.mode == Mode.OFF ? 0 : role.hop();
            reporter.observed(send, Drafts.propertiesOf(message));
            return;
        }
        Turn turn = new Turn(message);
        send.turn = turn;
        boolean alone = turn.take(patienceMillis);
        Draft draft = drafts.open(Drafts.propertiesOf(message));
        // The send that this one overtakes may yet store these properties, so they get nothing of this caller's data.
        write(send, message, draft, alone ? caller : Context.root().with(Span.fromContext(caller)), budget);
        send.draft = draft;
        MessageAccessor.setProperties(message, draft.properties);
        if (!alone) {
            warnings.overtaken(send.destination.topic);
        }
        reporter.sent(send, draft, role.hop());
    }

    /** Properties on the batch itself are dropped by some brokers and override the members' on others. */
    private void editBatch(Send send, MessageBatch batch, int maxMessageSize) {
        List<BatchBody.Member> members = BatchBody.decode(batch.getBody());
        if (members == null) {
            warnings.unreadableBatch(send.destination.topic);
            return;
        }
        List<Message> objects = membersOf(batch);
        // Only autoBatch sets keys on a batch. Its members have different callers, and this thread is at best one.
        boolean gathered = batch.getKeys() != null;
        BatchRoom room = new BatchRoom(batch, members.size(), maxMessageSize);
        for (int i = 0; i < members.size(); i++) {
            BatchBody.Member member = members.get(i);
            Map<String, String> encoded = member.properties();
            Message object = i < objects.size() ? objects.get(i) : null;
            boolean same = object != null && member.body().equals(ByteBuffer.wrap(object.getBody()));
            // A message that was prepared or sent before is known by its map.
            Draft draft =
                    drafts.open(same && encoded.equals(object.getProperties()) ? object.getProperties() : encoded);
            Context prepared = same ? PreparedCaller.take(object, batch) : null;
            Context caller = gathered && prepared != null
                    ? prepared
                    : gathered && members.size() > 1 ? Context.root() : callerOf(send, prepared);
            write(send, batch, draft, caller, room.budgetFor(draft));
            room.take(draft);
            Map<String, @Nullable String> changes = new HashMap<>();
            encoded.keySet().forEach(key -> changes.put(key, null));
            changes.putAll(draft.properties);
            changes.entrySet().removeAll(encoded.entrySet());
            member.change(changes);
            reporter.sent(send, draft, role.hop());
        }
        batch.setBody(BatchBody.encode(members));
    }

    private void write(Send send, Message message, Draft draft, Context caller, int budget) {
        send.counted += send.mode == Mode.OFF ? 0 : role.hop();
        if (send.mode == Mode.ENFORCE) {
            boolean consumed = message instanceof MessageExt;
            draft.stale = Bookkeeping.removeStale(draft.properties, send.destination.topic, consumed);
            int before = draft.properties.size();
            draft.edit = role.write(send, draft, caller, drafts.editorWithin(budget));
            drafts.rememberSend(draft, draft.properties.size() - before, consumed);
        }
    }

    /** An executor that was left in place runs an async send with no context, and then the prepared one counts. */
    private static Context callerOf(Send send, @Nullable Context prepared) {
        Context current = ThreadScope.current(send);
        return prepared != null && send.isAsync() && current == Context.root() ? prepared : current;
    }

    private static List<Message> membersOf(MessageBatch batch) {
        List<Message> members = new ArrayList<>();
        batch.forEach(members::add);
        return members;
    }
}
