package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.rocketmq.Mode;
import dev.hopbound.rocketmq.RocketMqTracing;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.context.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One {@code Message} object that is sent again and again never takes one send's baggage into another. */
class SharedMessageIT extends BrokerScenario {
    private static final int SENDS = 4_000;
    private static final int THREADS = 8;

    private final Message shared = Messages.plain(topic, "tick");
    /** By offset in the queue. */
    private final Map<Long, String> users = new ConcurrentHashMap<>();

    @ParameterizedTest
    @EnumSource(names = {"OFF", "OBSERVE"})
    void aTopicThatIsNotEnforcedGetsNothingOfAnEarlierSend(Mode mode) throws Exception {
        DefaultMQProducer producer = tracedProducer();
        String other = newTopic();
        tracing.setMode(other, mode);
        sendAs("a", producer);

        shared.setTopic(other);
        sendAs("b", producer);
        untracedProducer().send(Messages.plain(other, "tick"));

        List<MessageExt> stored = stored(other, 2);
        assertThat(stored.get(0).getProperties().keySet())
                .isEqualTo(stored.get(1).getProperties().keySet());
        assertThat(onlyStored().getProperty("baggage")).isEqualTo("user=a");
    }

    @Test
    void asyncSendsFromOneThreadEachStoreTheirOwnBaggage() throws Exception {
        DefaultMQProducer producer = tracedProducer();
        sendAs("first", producer);
        Semaphore window = new Semaphore(100);
        Inbox<Throwable> failures = new Inbox<>();

        for (int i = 1; i < SENDS; i++) {
            String user = "user-" + i;
            assertThat(window.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
            try (Scope scope = baggageOf(user).makeCurrent()) {
                producer.send(shared, new SendCallback() {
                    @Override
                    public void onSuccess(SendResult result) {
                        users.put(result.getQueueOffset(), user);
                        window.release();
                    }

                    @Override
                    public void onException(Throwable cause) {
                        failures.add(cause);
                        window.release();
                    }
                });
            }
        }

        assertThat(window.tryAcquire(100, 1, TimeUnit.MINUTES)).isTrue();
        assertThat(failures.all()).isEmpty();
        assertThat(users).hasSize(SENDS);
        assertEachStoredItsOwnBaggage();
    }

    @Test
    void syncSendsFromEightThreadsThroughTwoTracingsEachStoreTheirOwnBaggage() throws Exception {
        List<DefaultMQProducer> producers =
                Arrays.asList(tracedProducer(), producer(RocketMqTracing.create(telemetry.openTelemetry)::install));
        sendAs("first", producers.get(0));
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        atEnd(threads::shutdown);
        List<Callable<SendResult>> sends = new ArrayList<>();
        for (int i = 1; i < SENDS; i++) {
            String user = "user-" + i;
            DefaultMQProducer producer = producers.get(i % 2);
            sends.add(() -> sendAs(user, producer));
        }

        for (Future<SendResult> send : threads.invokeAll(sends)) {
            assertThat(send.get().getSendStatus()).isEqualTo(SendStatus.SEND_OK);
        }

        assertEachStoredItsOwnBaggage();
    }

    @Test
    void sendsOfOneMessageOverlapAndEachStoresItsOwnBaggage() throws Exception {
        int threads = 64;
        // No send gets past this hook until all of them are in it, so one that waited for another would never end.
        CountDownLatch allInHook = new CountDownLatch(threads);
        Map<String, String> own = shared.getProperties();
        untracedProducer().send(shared);
        Map<String, String> before = new HashMap<>(own);
        DefaultMQProducer producer = producer(created -> {
            tracing.install(created);
            Mishaps.register(created, send -> meet(allInHook), send -> {});
        });
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        atEnd(pool::shutdown);
        List<Callable<SendResult>> sends = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            String user = "user-" + i;
            sends.add(() -> sendAs(user, producer));
        }
        for (Future<SendResult> send : pool.invokeAll(sends)) {
            send.get();
        }

        assertThat(allInHook.getCount()).isZero();
        assertThat(users).hasSize(threads);
        assertEachStoredItsOwnBaggage();
        assertThat(shared.getProperties()).isSameAs(own).isEqualTo(before);
    }

    @Test
    void anAsyncSendWithNoContextDoesNotTakeTheOneThatItsMessageWasPreparedUnder() throws Exception {
        try (Scope scope = baggageOf("other").makeCurrent()) {
            tracing.prepare(shared);
        }
        tracedProducer().send(shared, new Outcome());
        assertThat(onlyStored().getProperties()).containsKey("traceparent").doesNotContainKey("baggage");
    }

    @Test
    void aKeptMapStaysTheMessages() throws Exception {
        DefaultMQProducer producer = tracedProducer();
        Map<String, String> kept = shared.getProperties();
        for (int i = 0; i < 4; i++) {
            kept.put("seq", String.valueOf(i));
            producer.send(shared);
        }
        assertThat(stored(topic, 4))
                .extracting(message -> message.getProperty("seq"))
                .containsExactly("0", "1", "2", "3");
    }

    @Test
    void aTemplatePassesNoBaggageToItsCopyOrToAnotherProducer() throws Exception {
        DefaultMQProducer producer = tracedProducer();
        sendAs("first", producer);
        Message copy = Messages.plain(topic, "copy");
        copy.getProperties().putAll(shared.getProperties());
        try (Scope scope = telemetry.newCaller().makeCurrent()) {
            producer.send(copy);
        }
        untracedProducer().send(shared);

        assertThat(stored(topic, 3))
                .extracting(message -> message.getProperty("baggage"))
                .containsExactly("user=first", null, null);
    }

    private static void meet(CountDownLatch all) {
        all.countDown();
        try {
            assertThat(all.await(1, TimeUnit.MINUTES)).isTrue();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private SendResult sendAs(String user, DefaultMQProducer producer) throws Exception {
        try (Scope scope = baggageOf(user).makeCurrent()) {
            SendResult result = producer.send(shared, 40_000);
            users.put(result.getQueueOffset(), user);
            return result;
        }
    }

    private static Baggage baggageOf(String user) {
        return Baggage.builder().put("user", user).build();
    }

    private void assertEachStoredItsOwnBaggage() throws InterruptedException {
        List<MessageExt> stored = stored(topic, (int) (Collections.max(users.keySet()) + 1));
        // When the client retries an attempt that was stored, no result names the first copy.
        stored.removeIf(message -> !users.containsKey(message.getQueueOffset()));
        assertThat(stored)
                .hasSize(users.size())
                .allSatisfy(message -> assertThat(message.getProperty("baggage"))
                        .isEqualTo("user=" + users.get(message.getQueueOffset())));
    }
}
