package dev.hopbound.rocketmq.internal.grpc;

import dev.hopbound.internal.Contexts;
import dev.hopbound.rocketmq.internal.core.Draft;
import dev.hopbound.rocketmq.internal.core.Outbound;
import dev.hopbound.rocketmq.internal.core.Outcome;
import dev.hopbound.rocketmq.internal.core.PropertyLimit;
import dev.hopbound.rocketmq.internal.core.Send;
import dev.hopbound.rocketmq.internal.core.ThreadScope;
import dev.hopbound.rocketmq.internal.core.TracingParts;
import dev.hopbound.rocketmq.internal.core.Warnings;
import io.opentelemetry.context.Context;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.rocketmq.client.apis.ClientException;
import org.apache.rocketmq.client.apis.message.Message;
import org.apache.rocketmq.client.apis.producer.Producer;
import org.apache.rocketmq.client.apis.producer.SendReceipt;
import org.apache.rocketmq.client.apis.producer.Transaction;
import org.jspecify.annotations.Nullable;

/** Passes each message of a gRPC producer through {@link Outbound}. The client's own retries happen inside one send. */
public final class ProducerWrapper extends Wrapper {
    /** The gRPC client has no producer groups. */
    private static final String NO_GROUP = "";

    private final Outbound outbound;
    private final Warnings warnings;
    private final boolean strict;

    public ProducerWrapper(Producer producer, TracingParts parts, boolean strict) {
        super(producer);
        this.outbound = new Outbound(parts);
        this.warnings = parts.warnings;
        this.strict = strict;
    }

    @Override
    @Nullable
    Object call(Method method, Object[] arguments) throws Throwable {
        // A wrapped message has been through another wrapper, which the application has put around this one.
        if (arguments.length == 0 || !(arguments[0] instanceof Message) || isWrapped(arguments[0])) {
            return forward(method, arguments);
        }
        Send send = null;
        String refusal = null;
        Context traced = null;
        try {
            Message message = (Message) arguments[0];
            GrpcProperties given =
                    GrpcProperties.of(message, arguments.length > 1 && arguments[1] instanceof Transaction);
            Draft draft = Draft.of(given.all());
            refusal = strict ? outbound.refusalOf(message.getTopic(), null, draft) : null;
            send = refusal == null ? outbound.begin(message.getTopic(), NO_GROUP, null, null) : null;
            if (send != null) {
                Context caller = ThreadScope.current(send);
                outbound.edit(send, draft, caller, PropertyLimit.atProxy(given.system.size()));
                arguments[0] = withProperties(message, given, draft);
                traced = send.hasSpan() ? Contexts.withLineageInState(draft.context) : null;
                outbound.report(send, draft, caller);
            }
        } catch (Throwable e) {
            (send != null ? send : warnings).failed("Tracing a send", e);
        }
        if (refusal != null) {
            return refuse(method, new ClientException(refusal));
        }
        return send == null ? forward(method, arguments) : forward(send, traced, method, arguments);
    }

    /** Returns a stand-in, since a message that was built anew would lose whatever a later client has added to messages. */
    private static Message withProperties(Message message, GrpcProperties given, Draft draft) {
        Map<String, String> written = new HashMap<>(draft);
        written.keySet().removeAll(given.system.keySet());
        if (written.equals(given.user)) {
            return message;
        }
        return new Wrapper(message) {
            @Override
            @Nullable
            Object call(Method method, Object[] arguments) throws Throwable {
                return method.getName().equals("getProperties") ? new HashMap<>(written) : forward(method, arguments);
            }
        }.as(Message.class);
    }

    private static Object refuse(Method method, ClientException refusal) throws ClientException {
        if (method.getReturnType() != CompletableFuture.class) {
            throw refusal;
        }
        CompletableFuture<?> refused = new CompletableFuture<>();
        refused.completeExceptionally(refusal);
        return refused;
    }

    private @Nullable Object forward(Send send, @Nullable Context traced, Method method, Object[] arguments)
            throws Throwable {
        Object result;
        try {
            send.passFatalError();
            result = traced == null ? forward(method, arguments) : forwardUnder(send, traced, method, arguments);
        } catch (Throwable e) {
            finish(send, null, e);
            throw e;
        }
        if (result instanceof CompletableFuture) {
            // The caller gets the client's own future, with its own exceptions and cancellation.
            Future<?> unused =
                    ((CompletableFuture<?>) result).whenComplete((receipt, failure) -> finish(send, receipt, failure));
        } else {
            finish(send, result, null);
        }
        return result;
    }

    /** A tracer inside the client, such as the Java agent's, overwrites the fields with a child of the current span. */
    private @Nullable Object forwardUnder(Send send, Context traced, Method method, Object[] arguments)
            throws Throwable {
        ThreadScope scope = ThreadScope.adding(traced);
        scope.open(send);
        try {
            return forward(method, arguments);
        } finally {
            scope.close(send);
        }
    }

    private static void finish(Send send, @Nullable Object receipt, @Nullable Throwable failure) {
        if (receipt instanceof SendReceipt) {
            send.describeId(() -> ((SendReceipt) receipt).getMessageId().toString());
        }
        send.finish(Outcome.ofCall(failure));
        send.passFatalError();
    }
}
