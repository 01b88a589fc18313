package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.rocketmq.internal.core.Delivery;
import dev.hopbound.rocketmq.internal.runaway.Runaway;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.hook.ConsumeMessageContext;
import org.apache.rocketmq.common.message.MessageExt;
import org.jspecify.annotations.Nullable;

/** A delivery by the remoting client, with the messages that the application gets. */
final class Reception {
    final Delivery delivery;
    final List<MessageExt> messages;

    /** The consume hook's context, if the hook opened it. */
    final @Nullable ConsumeMessageContext hookContext;

    /** Whether a {@link GatedListener} has seen it, and so sees to the thread's context. */
    boolean gated;

    /** Whether the listener returned success, but acknowledged only a part of the list. */
    boolean partlyAcknowledged;

    /** The messages that are to be dead-lettered, by identity. */
    private Map<MessageExt, Runaway> runaways = Collections.emptyMap();

    Reception(Delivery delivery, List<MessageExt> messages, @Nullable ConsumeMessageContext hookContext) {
        this.delivery = delivery;
        this.messages = messages;
        this.hookContext = hookContext;
    }

    void addRunaway(MessageExt message, Runaway runaway) {
        runaways = runaways.isEmpty() ? new IdentityHashMap<>() : runaways;
        runaways.put(message, runaway);
    }

    boolean hasRunaways() {
        return !runaways.isEmpty();
    }

    Map<MessageExt, Runaway> takeRunaways() {
        Map<MessageExt, Runaway> taken = runaways;
        runaways = Collections.emptyMap();
        return taken;
    }
}
