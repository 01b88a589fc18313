package com.example;

import io.opentelemetry.context.Context;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.rocketmq.common.message.MessageExt;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** Its listeners hand each message to a Reactor pipeline, which resends it on another scheduler. */
public final class ReactorService {
    private ReactorService() {}

    public static void main(String[] args) throws Exception {
        Rounds rounds = new Rounds();
        rounds.listen("wrapped", message -> withItsContext(message, rounds::sendNew));
        rounds.listen("new", message -> withNoContext(message, rounds::sendNew));
        rounds.listen("copy", message -> withNoContext(message, rounds::sendCopy));

        Consumer<Runnable> shared = onePipelineForAll();
        rounds.listen("shared-copy", message -> shared.accept(() -> rounds.sendCopy(message)));
        rounds.listen(
                "shared-wrapped", message -> shared.accept(Context.current().wrap(() -> rounds.sendNew(message))));
        System.out.println("Ready.");
    }

    private static void withItsContext(MessageExt message, Consumer<MessageExt> resend) {
        Mono.just(message)
                .publishOn(Schedulers.boundedElastic())
                .doOnNext(Context.current().wrapConsumer(resend))
                .subscribe();
    }

    private static void withNoContext(MessageExt message, Consumer<MessageExt> resend) {
        Mono.just(message)
                .publishOn(Schedulers.boundedElastic())
                .doOnNext(resend)
                .subscribe();
    }

    /** One delivery wakes the pipeline, which then works on those of others too. */
    private static Consumer<Runnable> onePipelineForAll() {
        Sinks.Many<Runnable> sink = Sinks.many().unicast().onBackpressureBuffer();
        sink.asFlux().publishOn(Schedulers.boundedElastic()).subscribe(Runnable::run);
        return work -> sink.emitNext(work, Sinks.EmitFailureHandler.busyLooping(Duration.ofMinutes(1)));
    }
}
