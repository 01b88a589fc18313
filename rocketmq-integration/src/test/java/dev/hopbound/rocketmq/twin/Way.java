package dev.hopbound.rocketmq.twin;

import dev.hopbound.rocketmq.broker.Messages;
import dev.hopbound.rocketmq.broker.Reply;
import java.util.List;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.LocalTransactionState;
import org.apache.rocketmq.client.producer.MessageQueueSelector;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageQueue;

/** Every way to send. */
enum Way {
    SYNC,
    SYNC_TO_A_QUEUE,
    SYNC_BY_SELECTOR,
    ASYNC,
    ASYNC_TO_A_QUEUE,
    ASYNC_BY_SELECTOR,
    ONEWAY,
    ONEWAY_TO_A_QUEUE,
    ONEWAY_BY_SELECTOR,
    BATCH,
    ASYNC_BATCH,
    AUTO_BATCH,
    TRANSACTION,
    TRANSACTION_CHECKED_BACK,
    REQUEST,
    REQUEST_WITH_A_CALLBACK;

    private static final long REQUEST_TIMEOUT_MILLIS = 180_000;

    boolean usesThePool() {
        return name().startsWith("ASYNC");
    }

    boolean isTransaction() {
        return name().startsWith("TRANSACTION");
    }

    /** These mark the message, or hold a lock, so that what another send of it then does is anyone's guess. */
    boolean goesAlone() {
        return isTransaction() || name().startsWith("REQUEST") || this == AUTO_BATCH;
    }

    boolean reportsRefusal() {
        return !name().startsWith("ONEWAY") && this != REQUEST_WITH_A_CALLBACK;
    }

    /** Returns what the call returned, or null if it returns nothing. */
    Object send(DefaultMQProducer producer, List<Message> batch, MessageQueue queue, SendCallback callback)
            throws Exception {
        Message message = batch.get(0);
        MessageQueueSelector selector = (queues, selected, argument) -> queues.get(queue.getQueueId());
        switch (this) {
            case SYNC:
            case AUTO_BATCH:
                return producer.send(message).getSendStatus();
            case SYNC_TO_A_QUEUE:
                return producer.send(message, queue).getSendStatus();
            case SYNC_BY_SELECTOR:
                return producer.send(message, selector, null).getSendStatus();
            case BATCH:
                return producer.send(batch).getSendStatus();
            case TRANSACTION:
                return producer.sendMessageInTransaction(message, LocalTransactionState.COMMIT_MESSAGE)
                        .getLocalTransactionState();
            case TRANSACTION_CHECKED_BACK:
                return producer.sendMessageInTransaction(message, LocalTransactionState.UNKNOW)
                        .getLocalTransactionState();
            case REQUEST:
                return Messages.bodyOf(producer.request(message, REQUEST_TIMEOUT_MILLIS));
            case REQUEST_WITH_A_CALLBACK:
                producer.request(message, new Reply(), REQUEST_TIMEOUT_MILLIS);
                break;
            case ASYNC:
                producer.send(message, callback);
                break;
            case ASYNC_TO_A_QUEUE:
                producer.send(message, queue, callback);
                break;
            case ASYNC_BY_SELECTOR:
                producer.send(message, selector, null, callback);
                break;
            case ASYNC_BATCH:
                producer.send(batch, callback);
                break;
            case ONEWAY:
                producer.sendOneway(message);
                break;
            case ONEWAY_TO_A_QUEUE:
                producer.sendOneway(message, queue);
                break;
            case ONEWAY_BY_SELECTOR:
                producer.sendOneway(message, selector, null);
                break;
        }
        return null;
    }
}
