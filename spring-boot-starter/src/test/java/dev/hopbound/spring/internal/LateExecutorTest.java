package dev.hopbound.spring.internal;

import static dev.hopbound.spring.internal.Wiring.WITH_PRODUCER;
import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.context.Scope;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;

class LateExecutorTest {
    @Test
    @SuppressWarnings("deprecation") // There is no other way to the executor.
    void anExecutorThatAnotherBeanSetsGivesTheFirstSendItsCaller() {
        WITH_PRODUCER.withUserConfiguration(SetsAnExecutor.class).run(context -> {
            ExecutorService executor = context.getBean(DefaultMQProducer.class)
                    .getDefaultMQProducerImpl()
                    .getAsyncSenderExecutor();
            AtomicReference<String> seen = new AtomicReference<>();

            try (Scope ignored = Baggage.builder().put("tenant", "a").build().makeCurrent()) {
                executor.submit(() -> seen.set(Baggage.current().getEntryValue("tenant")))
                        .get();
            }

            assertThat(seen).hasValue("a");
        });
    }

    static class SetsAnExecutor {
        @Bean
        ExecutorService senders(DefaultMQProducer producer) {
            ExecutorService pool = Executors.newFixedThreadPool(1);
            producer.setAsyncSenderExecutor(pool);
            return pool;
        }
    }
}
