package com.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.spring.annotation.RocketMQMessageListener;
import org.apache.rocketmq.spring.core.RocketMQListener;
import org.apache.rocketmq.spring.core.RocketMQPushConsumerLifecycleListener;
import org.apache.rocketmq.spring.core.RocketMQTemplate;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Profile;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.stereotype.Component;

/** Counts a message's body down: in turn by a copy through one template, and afresh and async through the other. */
@Component
@Profile("!operations")
@RocketMQMessageListener(topic = "${topic}", consumerGroup = "${topic}")
class ResendListener implements RocketMQListener<MessageExt>, RocketMQPushConsumerLifecycleListener {
    private final RocketMQTemplate standard;
    private final ExtendedTemplate extended;

    ResendListener(@Qualifier("rocketMQTemplate") RocketMQTemplate standard, ExtendedTemplate extended) {
        this.standard = standard;
        this.extended = extended;
    }

    /** A new group would skip a message that arrives just as it takes the queue. */
    @Override
    public void prepareStart(DefaultMQPushConsumer consumer) {
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    }

    @Override
    public void onMessage(MessageExt message) {
        int left = Integer.parseInt(new String(message.getBody(), UTF_8));
        MessageBuilder<String> next = MessageBuilder.withPayload(String.format(Locale.ROOT, "%03d", left - 1));
        if (left % 2 == 1) {
            Map<String, String> headers = new HashMap<>(message.getProperties());
            // A header of the application's that grows in each round.
            headers.computeIfPresent("history", (key, value) -> value + '+');
            standard.syncSend(message.getTopic(), next.copyHeaders(headers).build());
        } else if (left > 0) {
            extended.asyncSend(message.getTopic(), next.build(), new LogFailure());
        }
    }

    private static final class LogFailure implements SendCallback {
        @Override
        public void onSuccess(SendResult result) {}

        @Override
        public void onException(Throwable cause) {
            LoggerFactory.getLogger(ResendListener.class).error("Could not resend", cause);
        }
    }
}
