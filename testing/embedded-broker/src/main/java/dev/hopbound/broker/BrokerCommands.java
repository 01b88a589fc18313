package dev.hopbound.broker;

import java.util.Base64;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.broker.BrokerStartup;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.store.MessageStore;
import org.apache.rocketmq.store.SelectMappedBufferResult;

/** Carries out a {@link StockBroker}'s requests inside the broker, by calls that RocketMQ 4.7 to 5.5 all have. */
final class BrokerCommands implements StockMain.Commands {
    private final BrokerController broker;

    BrokerCommands(BrokerController broker) {
        this.broker = broker;
    }

    @Override
    public String answer(String[] command) throws ReflectiveOperationException {
        switch (command[0]) {
            case StockMain.START:
                BrokerStartup.start(broker);
                startCompanion();
                return "";
            case StockMain.STOP:
                QuickStop.run(broker::shutdown);
                return "";
            case StockMain.TOPIC:
                createTopic(command[1], Integer.parseInt(command[2]));
                return "";
            case StockMain.ACCOUNT:
                Acl2Accounts.create(broker, command);
                return "";
            case StockMain.OFFSET:
                return String.valueOf(broker.getConsumerOffsetManager()
                        .queryOffset(command[1], command[2], Integer.parseInt(command[3])));
            case StockMain.RECORDS:
                return records(command[1]);
            default:
                throw new IllegalArgumentException("Unknown command " + command[0]);
        }
    }

    @SuppressWarnings("unchecked") // BrokerSetup.companion takes no other type.
    private void startCompanion() throws ReflectiveOperationException {
        String name = System.getProperty(StockMain.COMPANION);
        if (name != null) {
            Consumer<BrokerController> companion = Class.forName(name)
                    .asSubclass(Consumer.class)
                    .getConstructor()
                    .newInstance();
            companion.accept(broker);
        }
    }

    private void createTopic(String topic, int queues) {
        TopicConfig config = new TopicConfig(topic);
        config.setReadQueueNums(queues);
        config.setWriteQueueNums(queues);
        // Or a registration under way could carry the new version number without the topic, and ours be ignored.
        synchronized (broker) {
            broker.getTopicConfigManager().updateTopicConfig(config);
            broker.registerBrokerAll(true, false, true);
        }
    }

    private String records(String topic) {
        MessageStore store = broker.getMessageStore();
        TopicConfig config = broker.getTopicConfigManager().selectTopicConfig(topic);
        SortedMap<Long, String> byPosition = new TreeMap<>();
        // The broker's own topics may have no configuration.
        for (int queue = 0; queue < (config == null ? 1 : config.getReadQueueNums()); queue++) {
            // On 5.0.0 a refused send uses up an offset, so a queue need not start at 0.
            long start = store.getMinOffsetInQueue(topic, queue);
            long end = start + store.getMessageTotalInQueue(topic, queue);
            for (long offset = start; offset < end; offset++) {
                long position = store.getCommitLogOffsetInQueue(topic, queue, offset);
                SelectMappedBufferResult record = store.selectOneMessageByOffset(position);
                byte[] bytes = new byte[record.getSize()];
                record.getByteBuffer().get(bytes);
                record.release();
                byPosition.put(position, Base64.getEncoder().encodeToString(bytes));
            }
        }
        return String.join(" ", byPosition.values());
    }
}
