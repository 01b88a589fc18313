package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.rocketmq.internal.Mdc;
import io.opentelemetry.context.Context;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** What is open on a thread while the application handles a message or a list of them. It holds no message. */
public final class Delivery extends Operation {
    private static final String MDC_FAILURE = "Setting the MDC";

    public final int size;

    /** The tracing that its logs name and its sends continue. Null unless a message's topic is in enforce mode. */
    @Nullable
    Context traced;

    LargeValues large = LargeValues.NONE;
    Counting counting = Counting.NONE;

    private final @Nullable SocketAddress broker;
    private @Nullable Thread opener;
    private @Nullable ThreadScope scope;
    private @Nullable Mdc mdc;
    private @Nullable Outcome failure;
    private boolean finished;

    Delivery(
            Destination destination,
            int size,
            @Nullable String namespace,
            @Nullable SocketAddress broker,
            Warnings warnings) {
        super(destination, namespace, warnings);
        this.size = size;
        this.broker = broker;
    }

    @Override
    @Nullable
    String brokerHost() {
        return broker instanceof InetSocketAddress ? ((InetSocketAddress) broker).getHostString() : null;
    }

    @Override
    int brokerPort() {
        return broker instanceof InetSocketAddress ? ((InetSocketAddress) broker).getPort() : 0;
    }

    void makeCurrent(Context context) {
        opener = Thread.currentThread();
        scope = ThreadScope.adding(context);
        scope.open(this);
    }

    /** Lets sends on this thread find a context, which does not become current. */
    void keepOnThread(Context context) {
        opener = Thread.currentThread();
        scope = ThreadScope.adding(context);
        scope.openUnseen();
    }

    void setMdc(Context logged) {
        opener = Thread.currentThread();
        try {
            mdc = new Mdc(logged, true);
        } catch (Throwable e) {
            failed(MDC_FAILURE, e);
        }
    }

    public @Nullable Context traced() {
        return traced;
    }

    /** Returns what it has opened on its thread, until that is restored. */
    public @Nullable ThreadScope scope() {
        return scope;
    }

    /** Notes a failure that the listener may not report itself. */
    public synchronized void fail(Outcome outcome) {
        failure = outcome;
    }

    /** Ends the span, the first time. Only the thread that opened the delivery gets its context and MDC back. */
    public synchronized void close(Outcome reported) {
        if (Thread.currentThread() == opener) {
            restoreThread();
        }
        if (!finished) {
            finished = true;
            finish(failure != null ? failure : reported);
        }
        passFatalError();
    }

    /** Call it on the thread that made the context current. */
    public void restoreThread() {
        if (scope != null) {
            scope.close(this);
            scope = null;
        }
        try {
            if (mdc != null) {
                mdc.restore();
            }
        } catch (Throwable e) {
            failed(MDC_FAILURE, e);
        }
        mdc = null;
    }
}
