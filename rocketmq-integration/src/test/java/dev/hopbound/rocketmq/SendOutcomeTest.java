package dev.hopbound.rocketmq;

import static dev.hopbound.rocketmq.Hooks.GROUP;
import static dev.hopbound.rocketmq.Hooks.message;
import static dev.hopbound.rocketmq.Hooks.properties;
import static dev.hopbound.rocketmq.Hooks.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.broker.Wait;
import dev.hopbound.logguard.SwallowsFailures;
import dev.hopbound.rocketmq.internal.remoting.SendsInFlight;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.rocketmq.client.hook.ConsumeMessageContext;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.impl.CommunicationMode;
import org.apache.rocketmq.client.producer.SendStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Orders of hook calls that a real client produces too rarely to test on a broker. */
class SendOutcomeTest {
    @RegisterExtension
    final Telemetry telemetry = new Telemetry();

    private final AtomicLong clock = new AtomicLong();
    private final Hooks hooks = telemetry.hooks(builder -> builder.setClock(clock::get));

    @ParameterizedTest
    @EnumSource(CommunicationMode.class)
    void aSpanEndsEvenIfTheAfterHookNeverComes(CommunicationMode mode) throws Exception {
        SendMessageContext context = hooks.beginSend(message(properties()), mode);
        assertThat(telemetry.spans()).isEmpty();
        Wait.until("the span to be given up", () -> {
            clock.addAndGet(SendsInFlight.PATIENCE.toNanos());
            return !telemetry.spans().isEmpty();
        });
        context.setSendResult(result(SendStatus.SEND_OK));
        after(context);
        assertThat(telemetry.errorTypes()).containsExactly("no_outcome");
    }

    @Test
    void aSendInsideAnotherLosesNeither() {
        SendMessageContext outer = hooks.beginSend(message(properties()), CommunicationMode.SYNC);
        hooks.send(message(properties()));
        outer.setSendResult(result(SendStatus.FLUSH_DISK_TIMEOUT));
        after(outer);
        assertThat(telemetry.errorTypes()).containsExactly(null, "FLUSH_DISK_TIMEOUT");
    }

    @Test
    void syncSendsOnMoreThreadsThanThereArePlacesEachEndOnce() throws Exception {
        int threads = 300;
        Phaser allBegun = new Phaser(threads);
        List<Thread> senders = Stream.generate(() -> new Thread(() -> {
                    SendMessageContext context = hooks.beginSend(message(properties()), CommunicationMode.SYNC);
                    allBegun.arriveAndAwaitAdvance();
                    context.setSendResult(result(SendStatus.SEND_OK));
                    after(context);
                    after(context);
                }))
                .limit(threads)
                .collect(Collectors.toList());

        senders.forEach(Thread::start);
        for (Thread sender : senders) {
            sender.join();
        }

        assertThat(telemetry.errorTypes()).hasSize(threads).containsOnlyNulls();
    }

    @Test
    void anAsyncOutcomeMayComeBeforeTheFirstAfterHook() {
        SendMessageContext context = hooks.beginSend(message(properties()), CommunicationMode.ASYNC);
        context.setException(new IOException("refused"));
        CompletableFuture.runAsync(() -> after(context)).join();
        after(context);
        assertThat(telemetry.errorTypes()).containsExactly("java.io.IOException");
    }

    @Test
    void anAsyncResultThatTheSenderThreadWipedOutStillEndsTheSpan() {
        SendMessageContext context = hooks.beginSend(message(properties()), CommunicationMode.ASYNC);
        after(context);
        assertThat(telemetry.spans()).isEmpty();
        CompletableFuture.runAsync(() -> after(context)).join();
        assertThat(telemetry.errorTypes()).containsExactly((String) null);
    }

    @Test
    void theTableIsBounded() {
        Hooks small = telemetry.hooks(builder -> builder.setClock(clock::get).setMaxSendsInFlight(100));
        // Held to the end, as a send that the collector takes is given up too.
        List<SendMessageContext> sends = new ArrayList<>();
        for (int i = 0; i < 110; i++) {
            sends.add(small.beginSend(message(properties()), CommunicationMode.ASYNC));
        }
        assertThat(telemetry.errorTypes()).hasSize(10).containsOnly("no_outcome");
        for (SendMessageContext send : sends) {
            send.setSendResult(result(SendStatus.SEND_OK));
            small.tracing.sendHook().sendMessageAfter(send);
        }
        assertThat(telemetry.errorTypes())
                .hasSize(110)
                .filteredOn(Objects::isNull)
                .hasSize(100);
    }

    @Test
    void aHookRegisteredTwiceTracesOnceAndWaitsForTheOutcome() {
        SendMessageContext context = hooks.beginSend(message(properties()), CommunicationMode.ASYNC);
        hooks.tracing.sendHook().sendMessageBefore(context);
        after(context);
        after(context);
        context.setException(new IOException("refused"));
        after(context);
        after(context);
        assertThat(telemetry.errorTypes()).containsExactly("java.io.IOException");
    }

    @Test
    @SwallowsFailures
    void nothingIsThrownAtTheClient() {
        hooks.tracing.sendHook().sendMessageBefore(new SendMessageContext());
        hooks.tracing.consumeHook().consumeMessageBefore(new ConsumeMessageContext());
        hooks.tracing.process(GROUP, null).close();
        assertThat(telemetry.log).hasSize(2).allMatch(line -> line.contains("goes on without it"));
    }

    private void after(SendMessageContext context) {
        hooks.tracing.sendHook().sendMessageAfter(context);
    }
}
