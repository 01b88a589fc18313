package dev.hopbound.rocketmq.internal.core;

import io.opentelemetry.api.common.Attributes;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** How a send or a delivery ended. */
public final class Outcome {
    public static final Outcome SUCCESS = new Outcome(Attributes.empty(), null);

    /** The client never called the after-hook. */
    public static final Outcome NONE = failure("no_outcome");

    /** What its span and its measurements say of an error. */
    final Attributes attributes;

    final @Nullable Throwable cause;

    private Outcome(Attributes attributes, @Nullable Throwable cause) {
        this.attributes = attributes;
        this.cause = cause;
    }

    /** Returns how a call ended, given what it threw or its future failed with. */
    public static Outcome ofCall(@Nullable Throwable thrown) {
        if (thrown == null) {
            return SUCCESS;
        }
        Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : null;
        return failure(cause != null ? cause : thrown);
    }

    public static Outcome failure(String status) {
        return new Outcome(Attributes.of(Semconv.ERROR_TYPE, status), null);
    }

    public static Outcome failure(Throwable cause) {
        return new Outcome(Attributes.of(Semconv.ERROR_TYPE, cause.getClass().getName()), cause);
    }

    public Outcome withResponseCode(long code) {
        return new Outcome(
                attributes.toBuilder().put(Semconv.RESPONSE_CODE, code).build(), cause);
    }
}
