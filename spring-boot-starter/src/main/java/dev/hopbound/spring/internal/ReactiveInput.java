package dev.hopbound.spring.internal;

import dev.hopbound.rocketmq.internal.core.Delivered;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.integration.channel.AbstractMessageChannel;
import org.springframework.integration.channel.AbstractSubscribableChannel;
import org.springframework.integration.channel.ReactiveStreamsSubscribableChannel;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.support.ChannelInterceptor;

/**
 * Keeps a delivery's context out of a reactive function.
 *
 * <p>Such a function is one pipeline for all messages, and handing it one can make it work on others: {@code buffer}
 * releases earlier ones, and {@code publishOn} starts a task that drains later ones, to which Reactor's context
 * propagation gives the context of the thread that started it. What it sent for them would get this delivery's chain and baggage.
 */
final class ReactiveInput implements ChannelInterceptor {
    /** Spring Cloud Stream feeds a reactive function through a handler that this class makes. */
    private static final String FLUX_ADAPTER = "org.springframework.integration.util.IntegrationReactiveUtils";

    private static final ThreadLocal<Deque<Scope>> OPEN = ThreadLocal.withInitial(ArrayDeque::new);

    /** The channel's own set, since a function may subscribe at any time. Null if the channel is itself a flux. */
    private final @Nullable Iterable<?> handlers;

    private ReactiveInput(@Nullable Iterable<?> handlers) {
        this.handlers = handlers;
    }

    /** Does nothing the second time, as for a binding with several destinations. */
    static void watch(@Nullable MessageChannel input) {
        if (!(input instanceof AbstractMessageChannel)) {
            return;
        }
        AbstractMessageChannel channel = (AbstractMessageChannel) input;
        if (channel.getInterceptors().stream().anyMatch(ReactiveInput.class::isInstance)) {
            return;
        }
        if (channel instanceof ReactiveStreamsSubscribableChannel) {
            channel.addInterceptor(new ReactiveInput(null));
        } else if (channel instanceof AbstractSubscribableChannel) {
            Object handlers = new DirectFieldAccessor(channel).getPropertyValue("dispatcher.handlers");
            channel.addInterceptor(new ReactiveInput((Iterable<?>) handlers));
        }
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // afterSendCompletion() does that.
    public Message<?> preSend(Message<?> message, MessageChannel channel) {
        Context current = Context.current();
        boolean hide = feedsAFlux() && Chains.hasChain(current);
        // The application's own keys stay.
        OPEN.get().push(hide ? Delivered.copyTo(current, Context.root()).makeCurrent() : Scope.noop());
        return message;
    }

    @Override
    public void afterSendCompletion(
            Message<?> message, MessageChannel channel, boolean sent, @Nullable Exception failure) {
        Scope scope = OPEN.get().poll();
        if (scope != null) {
            scope.close();
        }
    }

    private boolean feedsAFlux() {
        if (handlers == null) {
            return true;
        }
        for (Object handler : handlers) {
            if (handler.getClass().getName().startsWith(FLUX_ADAPTER)) {
                return true;
            }
        }
        return false;
    }
}
