package dev.hopbound.rocketmq.twin;

import static java.util.stream.Collectors.toList;

import dev.hopbound.rocketmq.broker.Version;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One line of a {@link Program}: a verb, and one argument of each type that the verb takes. */
final class Op {
    /** The first choice of each argument is the plainest, and is what shrinking tries. */
    @SuppressWarnings("ImmutableEnumChecker") // Nothing changes the lists.
    enum Verb {
        NAMESPACE(0, "all clients are in a namespace"),
        SEND_HOOK(2, "from now on, a send hook %s: %s", Position.class, Hook.class),
        CONSUME_HOOK(1, "from now on, a consume hook %s: %s", Position.class, Hook.class),
        NEW(2, "%s = new message, %s", Var.class, Shape.class),
        COPY(5, "%s = %s of %s, %s", Var.class, Copying.class, Source.class, Shape.class),
        KEEP(1, "keep %s.getProperties()", Var.class),
        PUT(5, "%s: put %s through %s", Var.class, Property.class, Through.class),
        REMOVE(1, "%s: remove the key of %s through %s", Var.class, Property.class, Through.class),
        LEGACY(2, "%s: add a hierarchical tracer's fields", Var.class),
        REFILL(1, "%s: refill the body's buffer", Var.class),
        HOLD(2, "%s: delay %s", Var.class, Hold.class),
        SERIALIZE(1, "%s: serialize and read back", Var.class),
        OPEN(5, "open a scope with %s", Content.class),
        PROCESS(1, "open process() for %s", Source.class),
        CLOSE(2, "close the innermost scope"),
        SEND(11, "send %s %s by %s, %s, %s", Var.class, Way.class, Sender.class, Prepare.class, Course.class),
        RESUME(2, "let the %s paused send finish", Age.class),
        DELIVER(
                6,
                "send %s %s by %s, %s, and go on in the %s listener",
                Var.class,
                Way.class,
                Sender.class,
                Prepare.class,
                Receipt.class),
        FAIL(3, "the listener %s, and the program goes on in the next", Failure.class),
        REPLY(1, "reply to the delivery");

        final int weight;
        final String text;
        final List<Class<?>> types;

        Verb(int weight, String text, Class<?>... types) {
            this.weight = weight;
            this.text = text;
            this.types = Arrays.asList(types);
        }
    }

    /** Both start as plain messages. A batch is the one named, then the other. */
    enum Var {
        A,
        B
    }

    enum Source {
        THE_DELIVERY,
        THE_DELIVERY_BEFORE,
        THE_OTHER_VARIABLE
    }

    enum Copying {
        ALL_PROPERTIES,
        /** As if through a database: equal strings, but not the same ones. */
        ALL_BY_VALUE,
        /** Those that {@code putUserProperty} accepts, as rocketmq-spring copies them. */
        USER_PROPERTIES,
        THE_VERY_MAP,
        THE_VERY_OBJECT
    }

    enum Through {
        THE_MESSAGE,
        ITS_GETTER,
        THE_KEPT_MAP
    }

    enum Hold {
        NONE,
        BY_LEVEL,
        TIMER_DELAY_MS,
        TIMER_DELAY_SEC,
        TIMER_DELIVER_MS
    }

    enum Content {
        BAGGAGE,
        A_KEY,
        A_SPAN
    }

    enum Position {
        BEFORE_OURS,
        AFTER_OURS
    }

    enum Sender {
        THE_PRODUCER,
        AN_UNTRACED_PRODUCER
    }

    enum Prepare {
        UNPREPARED,
        PREPARED
    }

    /** The program goes on while a send is paused, which is how it shares a message between threads. */
    enum Course {
        UNDISTURBED,
        PAUSED_IN_THE_POOL,
        PAUSED_BEFORE_OUR_HOOK,
        PAUSED_AFTER_OUR_HOOK,
        RPC_HOOK_THROWS,
        FIRST_ATTEMPT_REFUSED,
        TOO_LARGE
    }

    enum Age {
        OLDEST,
        NEWEST
    }

    enum Receipt {
        CONCURRENT,
        ORDERLY,
        LITE_PULL,
        POP
    }

    enum Failure {
        FAILS,
        THROWS,
        FAILS_UNTIL_DEAD
    }

    final Verb verb;
    private final List<Object> arguments;

    Op(Verb verb, Object... arguments) {
        this.verb = verb;
        this.arguments = Arrays.asList(arguments);
    }

    static Op random(Verb verb, SplittableRandom random) {
        return new Op(verb, verb.types.stream().map(type -> pick(type, random)).toArray());
    }

    /** Returns the values of a type that this RocketMQ has. */
    static List<?> choices(Class<?> type) {
        List<?> all = type == Property.class ? Property.ALL : Arrays.asList(type.getEnumConstants());
        return all.stream().filter(Op::isSupported).collect(toList());
    }

    <T> T get(Class<T> type) {
        return type.cast(arguments.get(verb.types.indexOf(type)));
    }

    Stream<Op> plainer() {
        return IntStream.range(0, arguments.size())
                .mapToObj(i -> {
                    Object[] plainer = arguments.toArray();
                    plainer[i] = choices(verb.types.get(i)).get(0);
                    return new Op(verb, plainer);
                })
                .filter(op -> !op.arguments.equals(arguments));
    }

    @Override
    public String toString() {
        return String.format(verb.text, arguments.toArray());
    }

    /** The plainest choice comes more often, so that an unusual one is seldom hidden by another. */
    private static Object pick(Class<?> type, SplittableRandom random) {
        List<?> choices = choices(type);
        int plainInTen = type == Sender.class ? 7 : type == Shape.class || type == Prepare.class ? 4 : 1;
        return choices.get(random.nextInt(10) < plainInTen ? 0 : random.nextInt(choices.size()));
    }

    private static boolean isSupported(Object choice) {
        if (choice == Way.ASYNC_BATCH) {
            return !Version.NAME.equals("4.7.0");
        }
        boolean isTimer = choice instanceof Hold && choice.toString().startsWith("TIMER");
        return Version.IS_5 || !(isTimer || choice == Way.AUTO_BATCH || choice == Receipt.POP);
    }
}
