package dev.hopbound.rocketmq.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.rocketmq.ProcessScope;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.Arrays;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.LocalTransactionState;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.client.producer.TransactionListener;
import org.apache.rocketmq.client.producer.TransactionMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Transactional sends, committed at once or after the broker has checked back. */
class TransactionIT extends BrokerScenario {
    private final Context caller = telemetry.newCaller();
    private final Inbox<Context> inLocalTransaction = new Inbox<>();

    @ParameterizedTest
    @EnumSource(names = {"COMMIT_MESSAGE", "UNKNOW"})
    void aCommittedMessageCarriesTheSpanOfItsHalfMessage(LocalTransactionState firstAnswer) throws Exception {
        TransactionMQProducer producer = transactionProducer(firstAnswer);

        try (Scope scope = caller.makeCurrent()) {
            producer.sendMessageInTransaction(Messages.legacy(topic, "order", 40_000, true), null);
        }

        SpanData span = telemetry.only(SpanKind.PRODUCER);
        assertThat(span.getParentSpanContext()).isEqualTo(Telemetry.idsOf(caller));
        assertThat(Telemetry.idsOf(inLocalTransaction.first()).getTraceId()).isEqualTo(span.getTraceId());
        MessageExt committed = stored(topic, 1).get(0);
        Messages.assertCarries(committed, span);
        Messages.assertCompacted(committed.getProperties());
    }

    @Test
    void aCheckBackCanJoinTheTraceOfItsSend() throws Exception {
        transactionProducer(LocalTransactionState.UNKNOW)
                .sendMessageInTransaction(Messages.plain(topic, "order"), null);

        assertThat(telemetry.await(SpanKind.CONSUMER, 1).get(0).getParentSpanId())
                .isEqualTo(telemetry.only(SpanKind.PRODUCER).getSpanId());
    }

    @ParameterizedTest
    @EnumSource(names = {"COPIED_PROPERTIES", "CONSUMED_MESSAGE"})
    void aMessageThatWasCheckedBackIsResentNoLarger(Resend resend) throws Exception {
        transactionProducer(LocalTransactionState.UNKNOW).sendMessageInTransaction(Messages.plain(topic, "1"), null);
        TransactionMQProducer committing = transactionProducer(LocalTransactionState.COMMIT_MESSAGE);
        String next = newTopic();

        tracedConsumer(Listening.CONCURRENT, messages -> {
            Message again = resend.of(messages.get(0), "2".getBytes(UTF_8));
            again.setTopic(next);
            return committing.sendMessageInTransaction(again, null).getSendStatus() == SendStatus.SEND_OK;
        });

        Messages.assertNeverLarger(
                Arrays.asList(stored(topic, 1).get(0), stored(next, 1).get(0)));
    }

    private TransactionMQProducer transactionProducer(LocalTransactionState firstAnswer) throws MQClientException {
        TransactionMQProducer producer = new TransactionMQProducer(uniqueName("sender"));
        producer.setTransactionListener(new TransactionListener() {
            @Override
            public LocalTransactionState executeLocalTransaction(Message message, Object argument) {
                inLocalTransaction.add(Context.current());
                return firstAnswer;
            }

            @Override
            public LocalTransactionState checkLocalTransaction(MessageExt message) {
                try (ProcessScope scope = tracing.process(producer.getProducerGroup(), message)) {
                    return LocalTransactionState.COMMIT_MESSAGE;
                }
            }
        });
        return start(producer, tracing::install);
    }
}
