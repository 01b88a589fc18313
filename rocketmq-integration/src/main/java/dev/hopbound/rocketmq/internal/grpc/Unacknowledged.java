package dev.hopbound.rocketmq.internal.grpc;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.hopbound.rocketmq.internal.core.Delivery;
import dev.hopbound.rocketmq.internal.core.Outcome;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apache.rocketmq.client.apis.message.MessageView;
import org.jspecify.annotations.Nullable;

/**
 * The deliveries of simple consumers that wait for an outcome. One ends with none when the broker may deliver its message
 * again, or when the application has let go of the message.
 */
public final class Unacknowledged {
    private static final int MAX_SIZE = 100_000;

    private final Cache<MessageView, Waiting> byMessage;

    public Unacknowledged(LongSupplier nanoClock) {
        byMessage = Caffeine.newBuilder()
                .weakKeys()
                .maximumSize(MAX_SIZE)
                .ticker(nanoClock::getAsLong)
                .executor(Runnable::run)
                .expireAfter(new WhenVisibleAgain())
                .removalListener(Unacknowledged::removed)
                .build();
    }

    void add(MessageView message, Delivery delivery, Object consumer, Duration invisible) {
        byMessage.put(message, new Waiting(delivery, consumer, invisible));
    }

    void changeInvisibleDuration(MessageView message, Duration invisible) {
        byMessage.asMap().computeIfPresent(message, (key, old) -> new Waiting(old.delivery, old.consumer, invisible));
    }

    /** Hands a message's delivery to the caller, who closes it. */
    public @Nullable Delivery take(@Nullable MessageView message) {
        Waiting waiting = message == null ? null : byMessage.asMap().remove(message);
        return waiting == null ? null : waiting.delivery;
    }

    /** Ends the deliveries whose time is up. No thread does that by itself. */
    void endOverdue() {
        byMessage.cleanUp();
    }

    void endAllOf(Object consumer) {
        endOverdue();
        byMessage.asMap().forEach((message, waiting) -> {
            if (waiting.consumer == consumer && byMessage.asMap().remove(message, waiting)) {
                waiting.delivery.close(Outcome.NONE);
            }
        });
    }

    private static void removed(@Nullable MessageView message, @Nullable Waiting waiting, RemovalCause cause) {
        if (waiting != null && cause.wasEvicted()) {
            waiting.delivery.close(Outcome.NONE);
        }
    }

    private static final class Waiting {
        final Delivery delivery;
        final Object consumer;
        final long invisibleNanos;

        Waiting(Delivery delivery, Object consumer, Duration invisible) {
            this.delivery = delivery;
            this.consumer = consumer;
            this.invisibleNanos = TimeUnit.MILLISECONDS.toNanos(Math.max(0, invisible.toMillis()));
        }
    }

    private static final class WhenVisibleAgain implements Expiry<MessageView, Waiting> {
        @Override
        public long expireAfterCreate(MessageView message, Waiting waiting, long now) {
            return waiting.invisibleNanos;
        }

        @Override
        public long expireAfterUpdate(MessageView message, Waiting waiting, long now, long left) {
            return waiting.invisibleNanos;
        }

        @Override
        public long expireAfterRead(MessageView message, Waiting waiting, long now, long left) {
            return left;
        }
    }
}
