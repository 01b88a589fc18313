package com.example;

import dev.hopbound.HopboundPropagator;
import io.opentelemetry.context.Context;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.rocketmq.spring.core.RocketMQTemplate;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Profile;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Component;

/** Sends new messages, which hold nothing of the one that was consumed. */
@Component
@Profile("operations")
class LaterSender {
    private final RocketMQTemplate template;
    private final ObjectProvider<HopboundPropagator> hopbound;
    private final String topic;

    LaterSender(
            @Qualifier("rocketMQTemplate") RocketMQTemplate template,
            ObjectProvider<HopboundPropagator> hopbound,
            @Value("${topic}") String topic) {
        this.template = template;
        this.hopbound = hopbound;
        this.topic = topic;
    }

    @Async
    public void resend(int left) {
        MdcReports.print("in an async method");
        template.syncSend(topic, String.format(Locale.ROOT, "%03d", left));
    }

    /** A thread with no context stands for the relay of an outbox. */
    public void finish() {
        HopboundPropagator propagator = hopbound.getObject();
        Map<String, String> headers = new HashMap<>();
        propagator.inject(Context.current(), headers, Map::put);
        new Thread(() -> relay(topic + "-outbox", "done", headers)).start();
    }

    private void relay(String destination, String payload, Map<String, String> headers) {
        template.syncSend(
                destination,
                MessageBuilder.withPayload(payload).copyHeaders(headers).build());
    }
}
