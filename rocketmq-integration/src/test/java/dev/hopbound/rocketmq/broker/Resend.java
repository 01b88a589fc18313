package dev.hopbound.rocketmq.broker;

import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;

/** The ways in which applications send a consumed message again. */
enum Resend {
    NEW_MESSAGE,
    COPIED_PROPERTIES,
    CONSUMED_MESSAGE;

    Message of(MessageExt consumed, byte[] body) {
        if (this == CONSUMED_MESSAGE) {
            consumed.setBody(body);
            return consumed;
        }
        Message message = new Message(consumed.getTopic(), body);
        if (this == COPIED_PROPERTIES) {
            message.getProperties().putAll(consumed.getProperties());
        }
        return message;
    }
}
