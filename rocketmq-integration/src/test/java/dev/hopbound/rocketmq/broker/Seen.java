package dev.hopbound.rocketmq.broker;

import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.context.Context;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.rocketmq.common.message.MessageExt;

/** A message and its thread's context, as they were when a listener was called. */
final class Seen {
    final String body;
    final Map<String, String> properties;
    final int reconsumeTimes;
    final Context context = Context.current();

    Seen(MessageExt message) {
        body = Messages.bodyOf(message);
        properties = new HashMap<>(message.getProperties());
        reconsumeTimes = message.getReconsumeTimes();
    }

    /** Returns a listener that notes each message, and succeeds if the first one passes the test. */
    static Listening.Listener into(Inbox<Seen> inbox, Predicate<MessageExt> succeeds) {
        return messages -> {
            messages.forEach(message -> inbox.add(new Seen(message)));
            return succeeds.test(messages.get(0));
        };
    }

    static Listening.Listener into(Inbox<Seen> inbox) {
        return into(inbox, message -> true);
    }

    String baggage(String key) {
        return Baggage.fromContext(context).getEntryValue(key);
    }
}
