package dev.hopbound.rocketmq.broker;

import dev.hopbound.broker.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Takes what a client's threads saw to the test's thread, where a failed assertion is not swallowed. */
final class Inbox<T> {
    private final Queue<T> items = new ConcurrentLinkedQueue<>();

    void add(T item) {
        items.add(item);
    }

    List<T> all() {
        return new ArrayList<>(items);
    }

    /** Returns everything, once there are at least that many. */
    List<T> await(int count) throws InterruptedException {
        Wait.untilCount(count, "calls", items::size);
        return all();
    }

    T first() throws InterruptedException {
        return await(1).get(0);
    }
}
