package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import dev.hopbound.rocketmq.internal.core.Draft;
import dev.hopbound.rocketmq.internal.core.Outbound;
import dev.hopbound.rocketmq.internal.core.Outcome;
import dev.hopbound.rocketmq.internal.core.Send;
import dev.hopbound.rocketmq.internal.core.ThreadScope;
import dev.hopbound.rocketmq.internal.core.TracingParts;
import io.opentelemetry.context.Context;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.hook.SendMessageHook;
import org.apache.rocketmq.client.impl.CommunicationMode;
import org.apache.rocketmq.client.impl.producer.DefaultMQProducerImpl;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageBatch;
import org.jspecify.annotations.Nullable;

/** Edits each send of the remoting client, and ties the client's calls before and after it together. */
public final class SendHook implements SendMessageHook {
    /** The broker's default limit on body and properties together. */
    public static final int DEFAULT_MAX_MESSAGE_SIZE = 4 * 1024 * 1024;

    private final TracingParts parts;
    private final Outbound outbound;
    private final SendsInFlight inFlight;
    private final @Nullable DefaultMQProducer producer;
    private final @Nullable CallerContextExecutor executor;
    private @Nullable LastSendHook last;

    /** Makes a bare hook, which knows nothing of its producer. */
    public SendHook(TracingParts parts, SendsInFlight inFlight) {
        this(parts, inFlight, null, null);
    }

    private SendHook(
            TracingParts parts,
            SendsInFlight inFlight,
            @Nullable DefaultMQProducer producer,
            @Nullable CallerContextExecutor executor) {
        this.parts = parts;
        this.outbound = new Outbound(parts);
        this.inFlight = inFlight;
        this.producer = producer;
        this.executor = executor;
    }

    @SuppressWarnings("deprecation") // There is no other way to the hooks.
    public void installOn(DefaultMQProducer target) {
        DefaultMQProducerImpl client = target.getDefaultMQProducerImpl();
        CallerContextExecutor standIn = parts.traces() ? new CallerContextExecutor(client, parts.warnings) : null;
        if (standIn != null) {
            standIn.install();
        }
        SendHook hook = new SendHook(parts, inFlight, target, standIn);
        hook.last = new LastSendHook(client, hook, inFlight, parts.warnings);
        client.registerSendMessageHook(hook);
        client.registerCheckForbiddenHook(hook.last);
        AutoBatch.installOn(target, parts);
    }

    public void prepare(Message message) {
        try {
            Prepared.prepare(message, parts);
        } catch (Throwable e) {
            parts.warnings.failed("Preparing a message", e);
        }
    }

    @Override
    public String hookName() {
        return "HopboundSendHook";
    }

    @Override
    public void sendMessageBefore(SendMessageContext context) {
        try {
            before(context);
        } catch (Throwable e) {
            parts.warnings.failed("Tracing a send", e);
        }
    }

    @Override
    public void sendMessageAfter(SendMessageContext context) {
        try {
            after(context);
        } catch (Throwable e) {
            parts.warnings.failed("Finishing a send", e);
        }
    }

    private void before(SendMessageContext context) {
        Attempt same = inFlight.find(context);
        if (same != null) {
            same.countRegistration();
            return;
        }
        Message message = context.getMessage();
        String namespace = context.getNamespace();
        Send send = outbound.begin(
                Namespaces.strip(message.getTopic(), namespace),
                Namespaces.strip(context.getProducerGroup(), namespace),
                namespace,
                context.getBrokerAddr());
        if (send == null) {
            return;
        }
        Attempt attempt = new Attempt(send, context);
        try {
            if (message instanceof MessageBatch) {
                editBatch(attempt, context, (MessageBatch) message);
            } else {
                editSingle(attempt, context, message);
            }
        } finally {
            inFlight.add(attempt, isAsync(context));
        }
        if (executor != null && isAsync(context)) {
            executor.reinstallIfReplaced();
        }
        send.passFatalError();
    }

    private void after(SendMessageContext context) {
        Attempt attempt = inFlight.find(context);
        if (attempt == null) {
            return;
        }
        try {
            Loan loan = attempt.endLoan();
            if (loan != null && loan.edited.written) {
                checkNotRegrown(attempt.send, loan.edited);
            }
        } finally {
            Outcome outcome = attempt.outcome(context);
            if (outcome != null) {
                inFlight.finish(attempt, outcome);
            }
        }
        attempt.send.passFatalError();
    }

    private void editSingle(Attempt attempt, SendMessageContext context, Message message) {
        Draft draft = Draft.of(Loan.propertiesOf(message));
        Prepared prepared = Prepared.of(message);
        Context caller =
                callerOf(attempt.send, context, prepared == null ? null : prepared.takeFor(draft, null, parts));
        caller = Pulled.callerOf(caller, message, draft, parts);
        int bodySize = message.getBody() == null ? 0 : message.getBody().length;
        int budget = Math.min(sizeLimitFor(bodySize) - bodySize, PropertyBudget.LIMIT) - PropertyBudget.RESERVE;
        outbound.edit(attempt.send, draft, caller, PropertyBudget.limits(budget));
        if (attempt.send.mode == Mode.ENFORCE) {
            attempt.loan = Loan.lend(message, draft, ClientCalls.readersAfter(this, context.getProducer()));
        }
        outbound.report(attempt.send, draft, caller);
    }

    /** Properties on the batch itself are dropped by some brokers and override the members' on others. */
    private void editBatch(Attempt attempt, SendMessageContext context, MessageBatch batch) {
        Send send = attempt.send;
        List<BatchBody.Member> members = BatchBody.decode(batch.getBody());
        if (members == null) {
            if (send.mode == Mode.ENFORCE) {
                parts.warnings.unreadableBatch(send.destination.topic);
            }
            return;
        }
        // Only autoBatch sets keys on a batch. Its members have different callers, and this thread is at best one.
        boolean gathered = batch.getKeys() != null;
        BatchRoom room = new BatchRoom(batch, members.size(), sizeLimitFor(batch.getBody().length));
        Iterator<Message> objects = batch.iterator();
        List<Runnable> reports = new ArrayList<>(members.size());
        boolean changed = false;
        for (BatchBody.Member member : members) {
            Draft draft = Draft.of(member.properties());
            Message object = objects.hasNext() ? objects.next() : null;
            Context prepared = object == null
                    ? null
                    : Gathered.callerOf(objects, draft, preparedCaller(object, member, draft, batch));
            Context sender = gathered && prepared != null
                    ? prepared
                    : gathered && members.size() > 1 ? Context.root() : callerOf(send, context, prepared);
            Context caller =
                    object != null && member.hasBodyOf(object) ? Pulled.callerOf(sender, object, draft, parts) : sender;
            outbound.edit(send, draft, caller, PropertyBudget.limits(room.budgetFor(draft)));
            room.take(draft);
            changed |= member.change(draft.changes());
            reports.add(() -> outbound.report(send, draft, caller));
        }
        if (changed) {
            // The client puts the old body back when this attempt is over.
            batch.setBody(BatchBody.encode(members));
            byte[] body = batch.getBody();
            // Not every client gives the members of an autoBatch ids by which to find them again.
            if (last != null && last.follows && !gathered) {
                attempt.batchCheck = () -> editAgainIfReplaced(batch, body, members);
            }
        }
        reports.forEach(Runnable::run);
    }

    /** A later hook that encodes the batch anew from the caller's objects would drop the edit. */
    private static void editAgainIfReplaced(MessageBatch batch, byte[] body, List<BatchBody.Member> edited) {
        List<BatchBody.Member> members = batch.getBody() == body ? null : BatchBody.decode(batch.getBody());
        if (members != null && members.size() == edited.size()) {
            for (int i = 0; i < members.size(); i++) {
                members.get(i).changeLike(edited.get(i));
            }
            batch.setBody(BatchBody.encode(members));
        }
    }

    /** The object counts only while it has the member's body: a hook may have put the members in another order. */
    private @Nullable Context preparedCaller(Message object, BatchBody.Member member, Draft draft, MessageBatch batch) {
        Prepared prepared = Prepared.of(object);
        Context caller = prepared == null ? null : prepared.takeFor(draft, batch, parts);
        return caller != null && member.hasBodyOf(object) ? caller : null;
    }

    /** An executor that was left in place runs an async send with no context, and then the prepared one counts. */
    private Context callerOf(Send send, SendMessageContext context, @Nullable Context prepared) {
        Context current = ThreadScope.current(send);
        if (prepared == null || !isAsync(context) || (executor != null && executor.carriesContext())) {
            return current;
        }
        return current == Context.root() ? prepared : current;
    }

    private int sizeLimitFor(int bodySize) {
        int limit = producer == null ? DEFAULT_MAX_MESSAGE_SIZE : producer.getMaxMessageSize();
        // A larger body shows that the limit was raised, to who knows what.
        return bodySize > limit ? Integer.MAX_VALUE : limit;
    }

    private void checkNotRegrown(Send send, Map<String, String> sent) {
        String key;
        try {
            key = parts.longPathKey(sent);
        } catch (ConcurrentModificationException applicationIsChangingIt) {
            return;
        }
        if (key != null) {
            parts.warnings.regrown(send.destination.topic, key);
        }
    }

    private static boolean isAsync(SendMessageContext context) {
        return context.getCommunicationMode() == CommunicationMode.ASYNC;
    }
}
