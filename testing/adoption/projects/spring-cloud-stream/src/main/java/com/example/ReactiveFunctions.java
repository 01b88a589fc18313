package com.example;

import java.time.Duration;
import java.util.function.Function;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Each passes every body on, in a copy of its message or in a fresh one, on the consumer's thread or on another. */
@Configuration(proxyBeanMethods = false)
class ReactiveFunctions {
    private static final Duration MOMENT = Duration.ofMillis(1);

    @Bean
    Function<Flux<Message<byte[]>>, Flux<Message<byte[]>>> copy() {
        return messages -> messages.map(ReactiveFunctions::copyOf);
    }

    @Bean
    Function<Flux<Message<byte[]>>, Flux<Message<byte[]>>> copyElsewhere() {
        return messages -> messages.publishOn(Schedulers.boundedElastic())
                .delayElements(MOMENT)
                .map(ReactiveFunctions::copyOf);
    }

    @Bean
    Function<Flux<Message<byte[]>>, Flux<Message<byte[]>>> fresh() {
        return messages -> messages.map(ReactiveFunctions::bodyOf);
    }

    @Bean
    Function<Flux<Message<byte[]>>, Flux<Message<byte[]>>> freshPublishOn() {
        return messages -> messages.publishOn(Schedulers.boundedElastic()).map(ReactiveFunctions::bodyOf);
    }

    @Bean
    Function<Flux<Message<byte[]>>, Flux<Message<byte[]>>> freshFlatMap() {
        return messages -> messages.flatMap(
                message -> Mono.fromSupplier(() -> bodyOf(message)).subscribeOn(Schedulers.boundedElastic()));
    }

    @Bean
    Function<Flux<Message<byte[]>>, Flux<Message<byte[]>>> freshDelayed() {
        return messages -> messages.delayElements(MOMENT).map(ReactiveFunctions::bodyOf);
    }

    /** Needs no other thread: each body leaves during the next one's delivery. */
    @Bean
    Function<Flux<Message<byte[]>>, Flux<Message<byte[]>>> freshInPairs() {
        return messages -> messages.buffer(2).flatMapIterable(pair -> pair).map(ReactiveFunctions::bodyOf);
    }

    private static Message<byte[]> copyOf(Message<byte[]> message) {
        return MessageBuilder.withPayload(message.getPayload())
                .copyHeaders(message.getHeaders())
                .build();
    }

    private static Message<byte[]> bodyOf(Message<byte[]> message) {
        return MessageBuilder.withPayload(message.getPayload()).build();
    }
}
