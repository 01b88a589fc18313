package com.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.opentelemetry.api.trace.Span;
import java.util.Locale;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.cloud.stream.binder.PollableMessageSource;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.stereotype.Component;

/** Counts a polled message's body down in new messages, which have nothing of the old ones. */
@Component
@ConditionalOnProperty("spring.cloud.stream.pollable-source")
class Poller implements ApplicationRunner {
    private final PollableMessageSource source;
    private final StreamBridge bridge;
    private final String topic;

    Poller(PollableMessageSource source, StreamBridge bridge, @Value("${topic}") String topic) {
        this.source = source;
        this.bridge = bridge;
        this.topic = topic;
    }

    @Override
    public void run(ApplicationArguments arguments) {
        while (true) {
            source.poll(message -> {
                int left = Integer.parseInt(new String((byte[]) message.getPayload(), UTF_8));
                if (left > 0) {
                    bridge.send(
                            topic, String.format(Locale.ROOT, "%03d", left - 1).getBytes(UTF_8));
                } else {
                    throw new IllegalStateException("The count is over");
                }
            });
            if (Span.current().getSpanContext().isValid()) {
                System.out.println("A span was left on the polling thread");
            }
        }
    }
}
