package dev.hopbound.spring.internal;

import java.util.HashMap;
import java.util.Map;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.hook.SendMessageContext;
import org.apache.rocketmq.client.impl.CommunicationMode;
import org.apache.rocketmq.client.impl.producer.DefaultMQProducerImpl;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.common.ServiceState;
import org.apache.rocketmq.common.message.Message;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Contexts whose clients never start. The adoption projects run the starter against a broker. */
@SuppressWarnings("deprecation")
final class Wiring {
    static final String PATH = "1.1.7.1";
    static final String TRACE_ID = "7c1d52e09ab34f6688d0c4a1f2e3b597";
    static final String TRACEPARENT = "00-" + TRACE_ID + "-19f4c2aa07d3e6b1-01";
    static final String ANCHOR = "1\\.0(\\.\\d{7}){3}\\.\\d{9}";

    static final ApplicationContextRunner STARTER = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(HopboundAutoConfiguration.class, HopboundRocketMqAutoConfiguration.class));

    static final ApplicationContextRunner WITH_PRODUCER = STARTER.withBean(DefaultMQProducer.class, Wiring::producer);

    private Wiring() {}

    static DefaultMQProducer producer() {
        return new DefaultMQProducer("senders") {
            @Override
            public void start() {}
        };
    }

    static DefaultMQPushConsumer runningConsumer() {
        DefaultMQPushConsumer consumer = new DefaultMQPushConsumer("readers");
        consumer.getDefaultMQPushConsumerImpl().setServiceState(ServiceState.RUNNING);
        return consumer;
    }

    /** Returns the properties of a message with a legacy path, as the client would send them. */
    static Map<String, String> afterHooks(DefaultMQProducer producer, String topic) {
        Message message = new Message(topic, new byte[1]);
        message.putUserProperty("traceparent", TRACEPARENT);
        message.putUserProperty("rpcId", PATH);
        SendMessageContext send = new SendMessageContext();
        send.setMessage(message);
        send.setProducerGroup(producer.getProducerGroup());
        send.setCommunicationMode(CommunicationMode.SYNC);
        DefaultMQProducerImpl client = producer.getDefaultMQProducerImpl();
        client.executeSendMessageHookBefore(send);
        Map<String, String> sent = new HashMap<>(message.getProperties());
        client.executeSendMessageHookAfter(send);
        return sent;
    }
}
