package dev.hopbound.rocketmq.twin;

import dev.hopbound.rocketmq.broker.Messages;
import dev.hopbound.rocketmq.broker.Version;
import dev.hopbound.rocketmq.twin.Op.Content;
import dev.hopbound.rocketmq.twin.Op.Course;
import dev.hopbound.rocketmq.twin.Op.Position;
import dev.hopbound.rocketmq.twin.Op.Prepare;
import dev.hopbound.rocketmq.twin.Op.Sender;
import io.opentelemetry.context.Context;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageBatch;
import org.apache.rocketmq.common.message.MessageQueue;

/**
 * One call of a producer. Whichever threads it involves, only one of them runs at a time, so a race comes out the same
 * in both twins.
 */
final class Send implements SendCallback {
    /** Tells the producers' hooks and executor whose send they are in. */
    static final ThreadLocal<Send> CURRENT = new ThreadLocal<>();

    final List<Expected> expected = new ArrayList<>();

    private final Run run;
    private final Way way;
    private final Course course;
    private final List<Message> messages;
    private final List<Map<String, String>> mapsAtTheStart = new ArrayList<>();
    private final String topic;
    private final boolean isHooked;
    private final boolean prepares;

    private final CompletableFuture<Void> paused = new CompletableFuture<>();
    private final CompletableFuture<Void> resumed = new CompletableFuture<>();
    private final CompletableFuture<Object> outcome = new CompletableFuture<>();
    private final Scopes.OfAHook hooksScope = new Scopes.OfAHook();
    private CompletableFuture<Void> elsewhere = CompletableFuture.completedFuture(null);
    private Runnable queued;
    private int attempts;

    Send(Run run, Op op, Way way, Course course, List<Message> messages, String topic) {
        this.run = run;
        this.way = way;
        this.messages = messages;
        this.topic = topic;
        isHooked = op.get(Sender.class) == Sender.THE_PRODUCER;
        prepares = isHooked && op.get(Prepare.class) == Prepare.PREPARED;
        boolean isPossible = pauses(course)
                ? !way.goesAlone() && (way.usesThePool() || course != Course.PAUSED_IN_THE_POOL)
                : way.reportsRefusal()
                        && way != Way.AUTO_BATCH
                        && isHooked
                        && !(way == Way.REQUEST && course == Course.RPC_HOOK_THROWS);
        this.course = isPossible ? course : Course.UNDISTURBED;
    }

    /** A failure is provoked through the message, where it would hit a paused send too. */
    boolean goesAlone() {
        return way.goesAlone() || !(pauses(course) || course == Course.UNDISTURBED);
    }

    /** Returns whether the send is paused. */
    boolean start() throws Exception {
        messages.forEach(this::address);
        if (pauses(course) && !way.usesThePool()) {
            elsewhere = onAnotherThread(Context.current().wrap((Runnable) this::call));
        } else {
            call();
        }
        if (queued != null && course == Course.PAUSED_IN_THE_POOL) {
            return true;
        }
        startQueued();
        Run.await(CompletableFuture.anyOf(paused, elsewhere));
        return paused.isDone();
    }

    /** Returns whether the messages will be stored. */
    boolean finish() throws Exception {
        resumed.complete(null);
        startQueued();
        Run.await(elsewhere);
        if (course == Course.RPC_HOOK_THROWS && Version.IS_5) {
            // This client never calls back then.
            outcome.complete(new TimeoutException());
        }
        Object result = Run.await(outcome);
        run.view("the send's end").fact("outcome", result instanceof Throwable ? nameOf((Throwable) result) : result);
        look("after the send");
        if (way == Way.REQUEST_WITH_A_CALLBACK) {
            run.openRequests.add(messages.get(0).getProperty("CORRELATION_ID"));
        }
        // With this left on it, any later send of the message would be a half message.
        clear("TRAN_MSG");
        if (course == Course.TOO_LARGE) {
            clear("excess");
        }
        if (attempts > 0) {
            run.reached.add(course);
        }
        if (!(result instanceof Throwable)) {
            run.reached.add(way);
        }
        return !(result instanceof Throwable);
    }

    void look(String moment) {
        messages.forEach(message -> run.look(moment, message));
    }

    /** The producer's executor calls this. */
    void enqueue(Runnable task) {
        queued = task;
    }

    void beforeHook(Position position, SendMessageContext context) {
        Message message = context.getMessage();
        boolean isEarly = position == Position.BEFORE_OURS;
        attempts += isEarly ? 1 : 0;
        if (isEarly && course == Course.PAUSED_BEFORE_OUR_HOOK) {
            pause();
        } else if (!isEarly && course == Course.PAUSED_AFTER_OUR_HOOK) {
            pauseWhileLent(message);
        }
        readUnlessEncoded(message);
        for (Hook hook : run.sendHooks.get(position)) {
            // After an RPCHook has thrown, no after-hook would close it.
            if (hook == Hook.OPENS_A_SCOPE && course != Course.RPC_HOOK_THROWS) {
                hooksScope.open(position, () -> run.scopes.open(Content.A_KEY));
            }
            View view = Scopes.showKey(run.view("in a send hook " + position));
            Map<String, String> read = run.apply(hook, message, view);
            if (isEarly) {
                run.origins.show(view, read);
            } else {
                run.origins.showSent(view, read, expected.get(0).excused);
            }
        }
        if (course == Course.PAUSED_AFTER_OUR_HOOK) {
            expected.forEach(Expected::requireNothing);
        }
        if (!isEarly && course == Course.FIRST_ATTEMPT_REFUSED && attempts == 1) {
            message.setTopic("absent");
        }
    }

    void afterHook(Position position, SendMessageContext context) {
        if (context.getMessage().getTopic().equals("absent")) {
            context.getMessage().setTopic(context.getMq().getTopic());
        }
        hooksScope.close(position);
    }

    @Override
    public void onSuccess(SendResult result) {
        outcome.complete(result.getSendStatus());
    }

    @Override
    public void onException(Throwable failure) {
        outcome.complete(failure);
    }

    /** A hook may have given a message a new map, while another message still has the old one. */
    private void clear(String key) {
        mapsAtTheStart.forEach(map -> map.remove(key));
        messages.forEach(message -> MessageAccessor.clearProperty(message, key));
    }

    private void address(Message message) {
        message.setTopic(topic);
        mapsAtTheStart.add(run.origins.mapOf(message));
        if (messages.size() > 1) {
            // The client refuses a batch whose members differ in this.
            message.setWaitStoreMsgOK(true);
        }
        if (course == Course.TOO_LARGE && message == messages.get(0)) {
            message.putUserProperty("excess", Messages.repeat("x", 40_000));
        }
        if (way.isTransaction()) {
            message.putUserProperty("transaction", run.newTransaction(way == Way.TRANSACTION_CHECKED_BACK));
        }
        Expected one = new Expected(run, topic, isHooked);
        one.read(run.origins.mapOf(message));
        expected.add(one);
        if (prepares) {
            boolean mayCompact = course == Course.TOO_LARGE || run.origins.hasPath(run.origins.mapOf(message));
            if (run.twin.tracing != null) {
                run.twin.tracing.prepare(message);
            }
            if (mayCompact) {
                run.origins.noteCompaction(message);
            }
        }
    }

    private void call() {
        Twin twin = run.twin;
        MessageQueue queue = twin.queueOf(topic, run.id);
        DefaultMQProducer producer = course == Course.RPC_HOOK_THROWS
                ? twin.failingProducer
                : !isHooked ? twin.untracedProducer : way == Way.AUTO_BATCH ? twin.batchingProducer : twin.producer;
        CURRENT.set(this);
        // The client would gather the messages of different programs.
        synchronized (way == Way.AUTO_BATCH ? twin : this) {
            try {
                Object result = way.send(producer, messages, queue, this);
                if (!way.usesThePool()) {
                    outcome.complete(result);
                }
            } catch (Exception e) {
                outcome.complete(e);
            } finally {
                CURRENT.remove();
            }
        }
    }

    private void startQueued() {
        if (queued != null) {
            Runnable task = queued;
            queued = null;
            elsewhere = onAnotherThread(task);
        }
    }

    private CompletableFuture<Void> onAnotherThread(Runnable task) {
        return CompletableFuture.runAsync(
                () -> {
                    Scopes.cleanThread();
                    CURRENT.set(this);
                    task.run();
                    CURRENT.remove();
                    Scopes.showLeftovers(run.view("left on the sender's thread"));
                },
                Twin.THREADS);
    }

    private void readUnlessEncoded(Message message) {
        if (!(message instanceof MessageBatch)) {
            expected.get(0).read(run.origins.mapOf(message));
        }
    }

    private void pause() {
        paused.complete(null);
        resumed.join();
    }

    /** A write under a tracing name may lose to Hopbound's field, as it would if it came a moment later. */
    private void pauseWhileLent(Message message) {
        Map<String, String> before = new HashMap<>(run.origins.mapOf(message));
        run.lent.add(message);
        pause();
        run.lent.remove(message);
        run.origins.mapOf(message).forEach((key, value) -> {
            if (Origins.isTracingName(key) && !value.equals(before.get(key))) {
                expected.get(0).overtaken.add(key);
            }
        });
    }

    private String nameOf(Throwable failure) {
        String code = failure instanceof MQBrokerException ? " " + ((MQBrokerException) failure).getResponseCode() : "";
        // The client wakes the caller of a request before it notes the cause.
        boolean hasCause = failure.getCause() != null && way != Way.REQUEST;
        return failure.getClass().getSimpleName() + code + (hasCause ? ", from " + nameOf(failure.getCause()) : "");
    }

    private static boolean pauses(Course course) {
        return course.name().startsWith("PAUSED");
    }
}
