package dev.hopbound.rocketmq.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.hopbound.broker.Wait;
import dev.hopbound.rocketmq.GrpcPropagation;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageBatch;
import org.apache.rocketmq.remoting.RPCHook;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A send's edit is lent to the message only until the client has encoded it. */
class LentEditIT extends BrokerScenario {
    private static final int SEND_REQUEST = 310;

    private final Message message = Messages.legacy(topic, "hello", 1_000, true);
    private final Map<String, String> own = message.getProperties();
    private final String path = own.get("rpcId");

    @ParameterizedTest
    @CsvSource({"none, false", "none, true", "lists, false", "lists, true", "replaces, false", "lists after bare, false"
    })
    void aSendThatAnRpcHookFailsLeavesNothingBehind(String laterHook, boolean subclass) throws Exception {
        Inbox<WeakReference<SendMessageContext>> attempts = new Inbox<>();
        DefaultMQProducer producer = start(new DefaultMQProducer(uniqueName("sender"), refusing()), created -> {
            Mishaps.register(created, send -> attempts.add(new WeakReference<>(send)), send -> {});
            if (laterHook.endsWith("bare")) {
                Mishaps.register(
                        apart(created), tracing.sendHook()::sendMessageBefore, tracing.sendHook()::sendMessageAfter);
            } else {
                tracing.install(apart(created));
            }
            if (!laterHook.equals("none")) {
                Mishaps.register(
                        created,
                        send -> {
                            Map<String, String> copy =
                                    new HashMap<>(send.getMessage().getProperties());
                            if (laterHook.equals("replaces")) {
                                MessageAccessor.setProperties(send.getMessage(), copy);
                            }
                        },
                        send -> {});
            }
        });
        Message failing = subclass ? new Stamped(topic) : Messages.plain(topic, "hello");
        Map<String, String> map = new HashMap<>();
        MessageAccessor.setProperties(failing, map);
        try (Scope scope = Baggage.builder().put("user", "first").build().makeCurrent()) {
            assertThatThrownBy(() -> producer.send(failing)).isNotNull();
        }

        assertThat(failing.getProperty("traceparent")).isNull();
        assertThat(serialized(failing)).doesNotContain("traceparent", "LentProperties");
        assertThat(subclass || laterHook.equals("replaces") || failing.getProperties() == map)
                .isTrue();
        untracedProducer().send(failing);
        assertThat(onlyStored().getProperties()).doesNotContainKeys("baggage", "traceparent");
        // With no after-hook, its span ends once the client has let go of the attempt. Each collection halts the other
        // tests and the broker, so there are no more than it takes.
        WeakReference<SendMessageContext> attempt = attempts.first();
        Wait.until("the client to let go", () -> {
            System.gc();
            return attempt.get() == null;
        });
        telemetry.await(SpanKind.PRODUCER, 1);
    }

    @Test
    void aLaterHookCanAskForTheIdsAndWritesToTheApplicationsMap() throws Exception {
        Inbox<String> ids = new Inbox<>();
        Inbox<Map<String, String>> elsewhere = new Inbox<>();
        sendPast(sent -> {
            HashMap<String, String> properties = (HashMap<String, String>) sent.getProperties();
            ids.add(properties.get("traceparent"));
            Map<String, String> copy = new HashMap<>(properties);
            properties.clear();
            properties.putAll(copy);
            properties.merge("clientAppId", "!", String::concat);
            properties.keySet().removeIf("uberctx-us"::equals);
            elsewhere.add(CompletableFuture.supplyAsync(() -> new HashMap<>(sent.getProperties()))
                    .join());
        });

        assertThat(onlyStored().getProperties())
                .containsEntry("traceparent", ids.first())
                .containsEntry("clientAppId", "AlertService!")
                .doesNotContainKey("uberctx-us");
        Messages.assertCompacted(onlyStored().getProperties());
        assertThat(message.getProperties())
                .isSameAs(own)
                .isEqualTo(elsewhere.first())
                .containsEntry("rpcId", path)
                .containsEntry("clientAppId", "AlertService!")
                .doesNotContainKeys("traceparent", "uberctx-us");
    }

    @Test
    void aLaterHookThatReplacesTheMapWithACopyLeavesNoTracingOnTheMessage() throws Exception {
        sendPast(sent -> {
            MessageAccessor.setProperties(sent, new TreeMap<>(sent.getProperties()));
            sent.putUserProperty("signed", "yes");
        });

        Messages.assertCompacted(onlyStored().getProperties());
        Map<String, String> expected = new HashMap<>(own);
        expected.put("signed", "yes");
        assertThat(message.getProperties()).isInstanceOf(TreeMap.class).isEqualTo(expected);
    }

    @Test
    void aLaterHookThatAppendsToTheBaggageLeavesNothingOfTheSendsOnTheMessage() throws Exception {
        sendPast(sent ->
                sent.putUserProperty("baggage", Objects.toString(sent.getProperty("baggage"), "") + "region=eu"));

        assertThat(onlyStored().getProperties()).containsEntry("baggage", "region=eu");
        assertThat(own).containsEntry("baggage", "region=eu");
    }

    @Test
    void aBatchThatALaterHookEncodesAnewIsStillTracedAndBounded() throws Exception {
        Consumer<SendMessageContext> signing = send -> {
            MessageBatch batch = (MessageBatch) send.getMessage();
            batch.forEach(member -> member.putUserProperty("signed", "yes"));
            batch.setBody(batch.encode());
        };
        producer(created -> {
                    tracing.install(created);
                    Mishaps.register(created, signing, send -> {});
                })
                .send(Collections.singletonList(message));

        assertThat(onlyStored().getProperties()).containsEntry("signed", "yes").containsKey("traceparent");
        Messages.assertCompacted(onlyStored().getProperties());
    }

    @ParameterizedTest
    @EnumSource(RoundTrip.class)
    void aLaterHookCanSerializeTheMessage(RoundTrip serializer) throws Exception {
        Inbox<Object> copies = new Inbox<>();
        sendPast(sent -> {
            Throwable failure = catchThrowable(() -> {
                assertThat(serialized(sent)).doesNotContain("traceparent", "hopbound");
                copies.add(serializer.of(sent));
            });
            if (failure != null) {
                copies.add(failure);
            }
        });

        assertThat(copies.first())
                .isInstanceOfSatisfying(
                        Message.class,
                        copy -> assertThat(copy.getProperties())
                                .containsEntry("clientAppId", "AlertService")
                                .doesNotContainKey("traceparent"));
        Messages.assertCompacted(onlyStored().getProperties());
    }

    @Test
    void aSubclassComputesItsPropertiesForEachSend() throws Exception {
        Stamped stamped = new Stamped(topic);
        DefaultMQProducer producer = tracedProducer();
        stamped.stamp = "first";
        producer.send(stamped);
        stamped.stamp = null;
        producer.send(stamped);

        assertThat(stored(topic, 2))
                .allMatch(each -> each.getProperty("traceparent") != null)
                .extracting(each -> each.getProperty("stamp"))
                .containsExactly("first", null);
    }

    @Test
    void aFullMessageUnderALoadTestsMarkFailsAndSaysWhy() throws Exception {
        DefaultMQProducer untraced = untracedProducer();
        int padding = Messages.LIMIT;
        do {
            padding -= 8;
        } while (!accepts(untraced, Messages.padded(topic, padding)));
        Message full = Messages.padded(topic, padding);
        Context marked = GrpcPropagation.create(telemetry.openTelemetry)
                .extract(Collections.singletonMap("p-pradar-cluster-test", "1"));
        DefaultMQProducer producer = tracedProducer();

        Throwable refusal;
        try (Scope scope = marked.makeCurrent()) {
            refusal = catchThrowable(() -> producer.send(full));
        }

        assertThat(refusal).hasStackTraceContaining("load-test mark p-pradar-cluster-test");
        assertThat(LOG.warningsAbout(topic)).anyMatch(warning -> warning.contains("p-pradar-cluster-test"));
        assertThat(stored(topic, 1)).hasSize(1);
    }

    private void sendPast(Consumer<Message> laterHook) throws Exception {
        producer(created -> {
                    tracing.install(created);
                    Mishaps.register(created, send -> laterHook.accept(send.getMessage()), send -> {});
                })
                .send(message);
    }

    private static String serialized(Message message) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(message);
        return bytes.toString("ISO-8859-1");
    }

    private static RPCHook refusing() {
        return new RPCHook() {
            @Override
            public void doBeforeRequest(String address, RemotingCommand request) {
                if (request.getCode() == SEND_REQUEST) {
                    throw new IllegalStateException("no credentials");
                }
            }

            @Override
            public void doAfterResponse(String address, RemotingCommand request, RemotingCommand response) {}
        };
    }

    private static final class Stamped extends Message {
        private static final long serialVersionUID = 1;

        String stamp;

        Stamped(String topic) {
            super(topic, new byte[1]);
        }

        @Override
        public Map<String, String> getProperties() {
            Map<String, String> all = new HashMap<>(super.getProperties());
            all.compute("stamp", (key, old) -> stamp != null ? stamp : old);
            return all;
        }
    }
}
