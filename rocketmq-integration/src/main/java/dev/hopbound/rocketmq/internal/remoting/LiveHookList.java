package dev.hopbound.rocketmq.internal.remoting;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.rocketmq.client.hook.FilterMessageHook;
import org.apache.rocketmq.client.impl.consumer.PullAPIWrapper;
import org.apache.rocketmq.client.impl.producer.DefaultMQProducerImpl;
import org.apache.rocketmq.common.ServiceState;

/**
 * Takes the place of a list of hooks in a client that has started. The client's own list is not thread-safe, so adding
 * to it could fail a message that is under way. This one is read from a copy.
 */
@SuppressWarnings("serial") // It never leaves the client, whose fields have this type.
public final class LiveHookList<H> extends ArrayList<H> {
    private volatile List<H> copy;

    private LiveHookList(List<H> hooks) {
        super(hooks);
        copy = new ArrayList<>(hooks);
    }

    public static void putInto(DefaultMQProducerImpl producer) {
        if (producer.getServiceState() != ServiceState.CREATE_JUST) {
            replace(producer, "sendMessageHookList");
            replace(producer, "checkForbiddenHookList");
        }
    }

    static void putIntoConsumer(Object consumer, ServiceState state) {
        if (state != ServiceState.CREATE_JUST) {
            replace(consumer, "consumeMessageHookList");
            ArrayList<FilterMessageHook> filters = replace(consumer, "filterMessageHookList");
            // This has had the old list since the start, if the start got that far.
            PullAPIWrapper puller = (PullAPIWrapper) Fields.getOrNull(consumer, "pullAPIWrapper");
            if (puller != null) {
                puller.registerFilterMessageHook(filters);
            }
        }
    }

    @SuppressWarnings("unchecked")
    private static <H> LiveHookList<H> replace(Object client, String field) {
        LiveHookList<H> list = new LiveHookList<>((List<H>) Fields.get(client, field));
        Fields.set(client, field, list);
        return list;
    }

    @Override
    public synchronized boolean add(H hook) {
        add(size(), hook);
        return true;
    }

    @Override
    public synchronized void add(int index, H hook) {
        super.add(index, hook);
        copy = new ArrayList<>(this);
    }

    @Override
    public synchronized H remove(int index) {
        H removed = super.remove(index);
        copy = new ArrayList<>(this);
        return removed;
    }

    @Override
    public Iterator<H> iterator() {
        return copy.iterator();
    }
}
