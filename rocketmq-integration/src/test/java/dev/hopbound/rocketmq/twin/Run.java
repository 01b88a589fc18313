package dev.hopbound.rocketmq.twin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.hopbound.rocketmq.broker.Messages;
import dev.hopbound.rocketmq.broker.Reply;
import dev.hopbound.rocketmq.broker.RoundTrip;
import dev.hopbound.rocketmq.twin.Op.Age;
import dev.hopbound.rocketmq.twin.Op.Content;
import dev.hopbound.rocketmq.twin.Op.Copying;
import dev.hopbound.rocketmq.twin.Op.Course;
import dev.hopbound.rocketmq.twin.Op.Failure;
import dev.hopbound.rocketmq.twin.Op.Hold;
import dev.hopbound.rocketmq.twin.Op.Position;
import dev.hopbound.rocketmq.twin.Op.Receipt;
import dev.hopbound.rocketmq.twin.Op.Source;
import dev.hopbound.rocketmq.twin.Op.Through;
import dev.hopbound.rocketmq.twin.Op.Var;
import dev.hopbound.rocketmq.twin.Op.Verb;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageExt;

/**
 * Plays a {@link Program} on one {@link Twin}, and notes all that it sees. The program moves from thread to thread: it
 * starts on a pool's, and goes on in the listener of each message that it has delivered.
 */
final class Run {
    private static final long PATIENCE_SECONDS = 60;
    private static final AtomicInteger IDS = new AtomicInteger();

    /** The flag of all its messages. */
    final int id = IDS.incrementAndGet();

    final Twin twin;
    final Origins origins;
    final Scopes scopes;
    final Map<Position, List<Hook>> sendHooks = noHooks();
    /** The properties that each delivery came with, by its {@code traceparent}. */
    final Map<String, Map<String, String>> arrivals = new HashMap<>();
    /** The choices that have led to a stored message or to a delivery. */
    final Set<Object> reached = new HashSet<>();

    /** While a hook after Hopbound's runs, a stand-in has the map's place. Its content counts, but not its class. */
    final List<Message> lent = new ArrayList<>();

    final Set<String> openRequests = new HashSet<>();
    final CompletableFuture<List<View>> seen = new CompletableFuture<>();

    private final Program program;
    private final List<View> views = new ArrayList<>();
    private final Map<Position, List<Hook>> consumeHooks = noHooks();
    private final Map<Var, Message> variables = new EnumMap<>(Var.class);
    private final Map<Var, Map<String, String>> keptMaps = new EnumMap<>(Var.class);
    private final List<MessageExt> deliveries = new ArrayList<>();
    private final Deque<Send> pausedSends = new ArrayDeque<>();
    private final BlockingQueue<MessageExt> stored = new LinkedBlockingQueue<>();
    private final AtomicReference<String> toCheckBack = new AtomicReference<>();
    private final Scopes.OfAHook hooksScope = new Scopes.OfAHook();
    /** Free while the program is between two threads. */
    private final Semaphore baton = new Semaphore(0);

    private volatile int line;
    private volatile boolean awaitsReply;
    /** Null once no delivery is to come. */
    private Expected nextDelivery;

    private Expected thisDelivery;
    private MessageExt delivery;
    private String deliveryTopic;
    private Receipt receipt;
    private Failure failure;
    private int failures;
    private int mostFailures;

    Run(Program program, Twin twin) {
        this.program = program;
        this.twin = twin;
        origins = new Origins(twin);
        scopes = new Scopes(twin);
    }

    static <T> T await(Future<T> future) throws Exception {
        return future.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    /** Waits as long as the program gets on. Many run at once, so on a busy machine one can take minutes. */
    List<View> awaitEnd() throws Exception {
        while (true) {
            int before = line;
            try {
                return await(seen);
            } catch (TimeoutException e) {
                if (line == before) {
                    throw e;
                }
            }
        }
    }

    void start() {
        Scopes.cleanThread();
        for (Var variable : Var.values()) {
            assign(variable, newMessage(Shape.PLAIN, variable));
        }
        play();
        leaveThread();
    }

    View view(String moment) {
        View view = new View(line, moment);
        views.add(view);
        return view;
    }

    void look(String moment, Message message) {
        Map<String, String> properties = message.getProperties();
        origins.show(view(moment), properties)
                .fact("body", Messages.bodyOf(message))
                .fact("having its own map", lent.contains(message) || properties == origins.mapOf(message))
                // That of a retry is in a property, which may be stale.
                .fact("topic", message instanceof MessageExt ? "" : twin.anonymous(message.getTopic()));
    }

    /** Returns what the hook has read. The client would swallow what it throws. */
    Map<String, String> apply(Hook hook, Message message, View view) {
        try {
            Map<String, String> read = hook.apply(message, origins);
            reached.add(hook);
            return read;
        } catch (Exception | AssertionError e) {
            view.fact("thrown", e);
            return message.getProperties();
        }
    }

    String newTransaction(boolean isCheckedBack) {
        toCheckBack.set(isCheckedBack ? id + "/" + line : null);
        return id + "/" + line;
    }

    /** A busy broker also checks back on a commit that is under way, and a second answer would store it twice. */
    boolean commitsOnCheckBack(Message message) {
        String wanted = toCheckBack.get();
        return wanted != null
                && wanted.equals(message.getProperty("transaction"))
                && toCheckBack.compareAndSet(wanted, null);
    }

    /** Takes a message from the topic that has no listener of the program's. */
    void store(MessageExt message) throws Exception {
        if (awaitsReply) {
            Reply.send(twin.untracedProducer, message, "replied");
        }
        stored.add(message);
    }

    void beforeHook(Position position, MessageExt message) {
        if (position == Position.BEFORE_OURS) {
            arrive(message);
        } else {
            origins.noteCompaction(message);
            arrivals.putIfAbsent(message.getProperty("traceparent"), new HashMap<>(message.getProperties()));
        }
        for (Hook hook : consumeHooks.get(position)) {
            if (hook == Hook.OPENS_A_SCOPE) {
                hooksScope.open(position, () -> scopes.open(Content.A_KEY, Content.BAGGAGE));
            }
            View view = Scopes.showKey(view("in a consume hook " + position));
            origins.show(view, apply(hook, message, view));
        }
    }

    /** Returns whether the listener succeeds. */
    boolean listen() {
        origins.noteDelivery(delivery, thisDelivery.excused, isDeadLetter());
        look("in the listener", delivery);
        scopes.show(view("in the listener"));
        MessageAccessor.clearProperty(delivery, "TRAN_MSG");
        if (failure != Failure.FAILS_UNTIL_DEAD || !fail(failure)) {
            failure = null;
            play();
        }
        if (failure == Failure.THROWS) {
            throw new IllegalStateException("The program's listener throws");
        }
        return failure == null;
    }

    void afterHook(Position position) {
        hooksScope.close(position);
    }

    void leaveThread() {
        Scopes.showLeftovers(view("left on the thread"));
        if (nextDelivery != null) {
            baton.release();
            return;
        }
        variables.values().forEach(message -> look("at the end", message));
        keptMaps.values().forEach(map -> origins.show(view("in the kept map"), map));
        deliveries.forEach(message -> look("at the end", message));
        seen.complete(views);
    }

    @Override
    public String toString() {
        return twin.name + " at line " + line + " of\n" + program;
    }

    private void arrive(MessageExt message) {
        baton.acquireUninterruptibly();
        Scopes.cleanThread();
        thisDelivery = nextDelivery;
        nextDelivery = null;
        delivery = message;
        deliveryTopic = message.getTopic();
        deliveries.add(message);
        origins.noteDelivery(message, thisDelivery.excused, isDeadLetter());
        arrivals.putIfAbsent(message.getProperty("traceparent"), new HashMap<>(message.getProperties()));
        scopes.enterListener(Origins.baggageIn(message.getProperties()));
        thisDelivery.show(view("stored").fact("topic", failures > 0 ? "" : twin.anonymous(deliveryTopic)), message);
        reached.add(isDeadLetter() ? Failure.FAILS_UNTIL_DEAD : failures > 0 ? failure : receipt);
    }

    /** A copy of an untraced delivery is known by nothing else. */
    @SuppressWarnings("ReferenceEquality") // Only a copy has the very string.
    boolean hasMarksOfAnEarlierDelivery(Map<String, String> properties) {
        return Stream.of("MAX_OFFSET", "POP_CK")
                .filter(key -> origins.isFromADelivery(properties.get(key)))
                .anyMatch(key -> properties.get(key) != delivery.getProperty(key));
    }

    /** An earlier round of the same message cannot be told from a serialized copy of this one. */
    boolean hasIdOfThisDelivery(Map<String, String> properties) {
        return delivery != null && Objects.equals(properties.get("UNIQ_KEY"), delivery.getProperty("UNIQ_KEY"));
    }

    private boolean isDeadLetter() {
        return deliveryTopic.startsWith("%DLQ%");
    }

    /** Plays until the program ends, or goes on in another listener. */
    private void play() {
        try {
            while (nextDelivery == null && line < program.ops.size()) {
                int next = line;
                line = next + 1;
                play(program.ops.get(next));
            }
            finishPausedSends();
            while (scopes.pop()) {
                scopes.show(view("after a scope"));
            }
            if (delivery != null) {
                // The client needs it to acknowledge.
                delivery.setTopic(deliveryTopic);
            }
        } catch (Throwable e) {
            seen.completeExceptionally(e);
        }
    }

    private void play(Op op) throws Exception {
        Var variable = op.verb.types.contains(Var.class) ? op.get(Var.class) : Var.A;
        Message message = variables.get(variable);
        switch (op.verb) {
            case NAMESPACE:
                break;
            case SEND_HOOK:
                sendHooks.get(op.get(Position.class)).add(op.get(Hook.class));
                break;
            case CONSUME_HOOK:
                consumeHooks.get(op.get(Position.class)).add(op.get(Hook.class));
                break;
            case NEW:
                assign(variable, newMessage(op.get(Shape.class), variable));
                break;
            case COPY:
                assign(variable, copy(op, variable));
                break;
            case KEEP:
                assign(variable, message);
                break;
            case PUT:
            case REMOVE:
                write(op, message, keptMaps.get(variable));
                break;
            case LEGACY:
                Messages.legacy("", "", 60, true).getProperties().forEach((key, value) -> put(message, key, value));
                break;
            case REFILL:
                Arrays.fill(message.getBody(), (byte) ('a' + line % 26));
                break;
            case HOLD:
                hold(message, op.get(Hold.class));
                break;
            case SERIALIZE:
                serialize(message);
                break;
            case OPEN:
                scopes.push(op.get(Content.class));
                break;
            case PROCESS:
                process(source(op, variable));
                break;
            case CLOSE:
                scopes.pop();
                scopes.show(view("after a scope"));
                break;
            case SEND:
                send(op, message, other(variable));
                break;
            case RESUME:
                finish(op.get(Age.class) == Age.OLDEST ? pausedSends.pollFirst() : pausedSends.pollLast());
                break;
            case DELIVER:
                deliver(op, message);
                break;
            case FAIL:
                finishPausedSends();
                fail(op.get(Failure.class));
                break;
            case REPLY:
                reply();
                break;
        }
    }

    private Message newMessage(Shape shape, Var variable) {
        Message message = shape.newMessage();
        origins.give(message, shape.newMap());
        message.setTopic("unset");
        message.setFlag(id);
        message.setBody(("body of " + variable + line).getBytes(UTF_8));
        message.setTags("tag");
        message.setKeys("key-" + line);
        message.setWaitStoreMsgOK(true);
        return message;
    }

    private void assign(Var variable, Message message) {
        variables.put(variable, message);
        keptMaps.put(variable, message.getProperties());
    }

    private Message other(Var variable) {
        return variables.get(variable == Var.A ? Var.B : Var.A);
    }

    private Message source(Op op, Var variable) {
        Source source = op.get(Source.class);
        if (source == Source.THE_OTHER_VARIABLE || deliveries.isEmpty()) {
            return other(variable);
        }
        return deliveries.get(Math.max(0, deliveries.size() - (source == Source.THE_DELIVERY ? 1 : 2)));
    }

    private Message copy(Op op, Var variable) {
        Message source = source(op, variable);
        Copying copying = op.get(Copying.class);
        if (copying == Copying.THE_VERY_OBJECT) {
            return source;
        }
        Message copy = newMessage(op.get(Shape.class), variable);
        if (copying == Copying.THE_VERY_MAP) {
            origins.give(copy, source.getProperties());
            if (lent.contains(source)) {
                lent.add(copy);
            }
            return copy;
        }
        source.getProperties().forEach((key, value) -> {
            if (copying != Copying.USER_PROPERTIES || !MessageConst.STRING_HASH_SET.contains(key)) {
                MessageAccessor.putProperty(
                        copy, key, copying == Copying.ALL_BY_VALUE ? origins.copyByValue(value) : value);
            }
        });
        return copy;
    }

    private void write(Op op, Message message, Map<String, String> kept) {
        Property property = op.get(Property.class);
        Through through = op.get(Through.class);
        Map<String, String> map = through == Through.THE_KEPT_MAP ? kept : message.getProperties();
        if (through == Through.THE_MESSAGE && op.verb == Verb.PUT) {
            put(message, property.key, property.value);
        } else if (through == Through.THE_MESSAGE) {
            MessageAccessor.clearProperty(message, property.key);
        } else if (op.verb == Verb.PUT) {
            map.put(property.key, origins.own(property.value));
        } else {
            map.remove(property.key);
        }
    }

    private void put(Message message, String key, Object value) {
        MessageAccessor.putProperty(message, key, origins.own(value.toString()));
    }

    private void hold(Message message, Hold hold) {
        if (hold == Hold.NONE) {
            MessageAccessor.clearProperty(message, "DELAY");
        } else if (hold == Hold.BY_LEVEL) {
            put(message, "DELAY", 1);
        } else if (hold == Hold.TIMER_DELIVER_MS) {
            put(message, hold.name(), System.currentTimeMillis() + 700);
        } else {
            put(message, hold.name(), hold == Hold.TIMER_DELAY_SEC ? 1 : 300);
        }
    }

    private void serialize(Message message) {
        for (RoundTrip serializer : Arrays.asList(RoundTrip.KRYO, RoundTrip.JACKSON)) {
            View view = view("after " + serializer);
            try {
                Map<String, String> read = serializer.of(message).getProperties();
                view.fact("the map's class", lent.contains(message) ? "" : read.getClass())
                        .fact("equality", read.equals(message.getProperties()));
                reached.add(serializer);
            } catch (IOException | RuntimeException e) {
                view.fact("thrown", e.getClass());
            }
        }
    }

    private void process(Message message) {
        if (message instanceof MessageExt) {
            Set<String> baggage = Origins.baggageIn(message.getProperties());
            scopes.push(twin.process((MessageExt) message), baggage);
            origins.noteCompaction(message);
            scopes.show(view("in process()"));
        }
    }

    private void send(Op op, Message message, Message other) throws Exception {
        Way way = op.get(Way.class);
        boolean isBatch = way == Way.BATCH || way == Way.ASYNC_BATCH;
        List<Message> messages = isBatch ? Arrays.asList(message, other) : Collections.singletonList(message);
        Send send = new Send(this, op, way, op.get(Course.class), messages, twin.storeTopic);
        if (send.goesAlone()) {
            finishPausedSends();
        }
        awaitsReply = way == Way.REQUEST;
        if (send.start()) {
            send.look("during a send on another thread");
            pausedSends.add(send);
        } else {
            finish(send);
        }
        awaitsReply = false;
        scopes.show(view("after the call"));
    }

    private void finishPausedSends() throws Exception {
        while (!pausedSends.isEmpty()) {
            finish(pausedSends.poll());
        }
    }

    private void finish(Send send) throws Exception {
        if (send != null && send.finish()) {
            for (Expected expected : send.expected) {
                MessageExt message =
                        requireNonNull(stored.poll(PATIENCE_SECONDS, TimeUnit.SECONDS), "a stored message");
                expected.show(view("stored").fact("topic", twin.anonymous(message.getTopic())), message);
            }
        }
    }

    private void deliver(Op op, Message message) throws Exception {
        finishPausedSends();
        // The reply would have to come from the listener that this program is yet to reach.
        Way way = op.get(Way.class) == Way.REQUEST ? Way.REQUEST_WITH_A_CALLBACK : op.get(Way.class);
        String topic = twin.topicOf(op.get(Receipt.class));
        Send send = new Send(this, op, way, Course.UNDISTURBED, Collections.singletonList(message), topic);
        send.start();
        if (send.finish()) {
            nextDelivery = send.expected.get(0);
            receipt = op.get(Receipt.class);
            failures = 0;
            // Untraced, a pop message cannot be given back in a namespace, and one from a batch may hold a copied
            // receipt.
            boolean canPopAgain = twin.namespace == null && !way.name().endsWith("BATCH");
            mostFailures = receipt == Receipt.POP ? (canPopAgain ? 1 : 0) : receipt == Receipt.LITE_PULL ? 0 : 2;
        }
    }

    /** Returns whether the message can come again. It is retried once, and then dead-lettered, unless it was popped. */
    private boolean fail(Failure how) {
        if (failures == mostFailures) {
            return false;
        }
        failure = how;
        failures++;
        nextDelivery = thisDelivery;
        nextDelivery.requireNothing();
        Map<String, String> properties = origins.mapOf(delivery);
        nextDelivery.allow(Origins.baggageIn(properties), origins.excusedKeys(properties));
        // The client goes on using the object, at a time of its own.
        deliveries.remove(delivery);
        for (Var variable : Var.values()) {
            if (variables.get(variable) == delivery) {
                assign(variable, newMessage(Shape.PLAIN, variable));
            }
        }
        return true;
    }

    private void reply() {
        // The 4.7.0 client refuses a reply that nobody waits for.
        if (delivery != null && openRequests.remove(delivery.getProperty("CORRELATION_ID"))) {
            view("a reply").fact("thrown", catchThrowable(() -> Reply.send(twin.producer, delivery, "replied")));
        }
    }

    private static Map<Position, List<Hook>> noHooks() {
        return Stream.of(Position.values()).collect(toMap(position -> position, position -> new ArrayList<>()));
    }
}
