package dev.hopbound.rocketmq.twin;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.hopbound.rocketmq.twin.Op.Verb;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** What an application does. Any list of operations is a program, as one that does not apply does nothing. */
final class Program {
    final List<Op> ops;

    Program(List<Op> ops) {
        this.ops = ops;
    }

    /** Each program leaves some verbs out, so that the others meet more often. */
    static Program generate(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Verb> verbs = new ArrayList<>();
        for (Verb verb : Verb.values()) {
            if (verb == Verb.SEND || random.nextInt(5) > 0) {
                verbs.addAll(Collections.nCopies(verb.weight, verb));
            }
        }
        List<Op> ops = new ArrayList<>();
        if (random.nextInt(4) == 0) {
            ops.add(new Op(Verb.NAMESPACE));
        }
        for (int left = random.nextInt(5); left > 0; left--) {
            ops.add(Op.random(random.nextBoolean() ? Verb.SEND_HOOK : Verb.CONSUME_HOOK, random));
        }
        for (int left = random.nextInt(8, 22); left > 0; left--) {
            Verb verb = verbs.get(random.nextInt(verbs.size()));
            ops.add(Op.random(verb, random));
            // What an application most often does next: copy what it has received, or reuse what it has sent.
            if (verb == Verb.DELIVER && random.nextBoolean()) {
                ops.add(Op.random(Verb.COPY, random));
            } else if (verb == Verb.SEND && random.nextBoolean()) {
                ops.add(Op.random(random.nextBoolean() ? Verb.REFILL : Verb.PUT, random));
            }
        }
        return new Program(ops);
    }

    boolean has(Verb verb) {
        return ops.stream().anyMatch(op -> op.verb == verb);
    }

    /** Returns the programs that are one step simpler, the shortest first. */
    List<Program> simpler() {
        List<Program> simpler = new ArrayList<>();
        for (int length = ops.size() / 2; length > 0; length /= 2) {
            for (int from = 0; from < ops.size(); from += length) {
                List<Op> fewer = new ArrayList<>(ops);
                fewer.subList(from, Math.min(from + length, ops.size())).clear();
                simpler.add(new Program(fewer));
            }
        }
        for (int i = 0; i < ops.size(); i++) {
            for (Op op : ops.get(i).plainer().collect(toList())) {
                List<Op> plainer = new ArrayList<>(ops);
                plainer.set(i, op);
                simpler.add(new Program(plainer));
            }
        }
        return simpler;
    }

    @Override
    public String toString() {
        return IntStream.range(0, ops.size())
                .mapToObj(i -> String.format("%4d  %s%n", i + 1, ops.get(i)))
                .collect(joining());
    }
}
