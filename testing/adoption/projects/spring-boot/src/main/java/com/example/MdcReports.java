package com.example;

import io.opentelemetry.context.Context;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.spring.annotation.RocketMQMessageListener;
import org.apache.rocketmq.spring.core.RocketMQListener;
import org.apache.rocketmq.spring.core.RocketMQPushConsumerLifecycleListener;
import org.slf4j.MDC;
import org.springframework.context.annotation.Profile;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Prints the MDC of a listener or a request, of a task that it hands over, and of that task's thread afterwards. */
@RestController
@Profile("mdc")
@RocketMQMessageListener(topic = "${topic}-mdc", consumerGroup = "${topic}-mdc")
class MdcReports implements RocketMQListener<String>, RocketMQPushConsumerLifecycleListener {
    private final ExecutorService pool = Executors.newSingleThreadExecutor();

    static void print(String where) {
        Map<String, String> entries = MDC.getCopyOfContextMap();
        System.out.println("MDC " + where + ": " + (entries == null ? "{}" : new TreeMap<>(entries)));
    }

    /** A new group would skip a message that arrives just as it takes the queue. */
    @Override
    public void prepareStart(DefaultMQPushConsumer consumer) {
        consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    }

    @Override
    public void onMessage(String body) {
        report("listener");
    }

    @PostMapping("/mdc")
    void onRequest() {
        report("request");
    }

    private void report(String where) {
        print("in the " + where);
        CompletableFuture.runAsync(() -> print("in the task of the " + where), Context.taskWrapping(pool))
                .join();
        CompletableFuture.runAsync(() -> print("after the task of the " + where), pool)
                .join();
    }
}
