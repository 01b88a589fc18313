package com.example;

import java.lang.management.ManagementFactory;
import java.util.function.BiConsumer;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;

/** Makes the call that an operator's JMX client would, once a first client has started. */
public final class ParksOverJmx implements BiConsumer<DefaultMQProducer, DefaultMQPushConsumer> {
    @Override
    public void accept(DefaultMQProducer producer, DefaultMQPushConsumer consumer) {
        DefaultMQProducer first = new DefaultMQProducer("first");
        first.setNamesrvAddr(producer.getNamesrvAddr());
        try {
            first.start();
            ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("dev.hopbound:type=Chains"),
                            "park",
                            new Object[] {System.getProperty("chain")},
                            new String[] {String.class.getName()});
        } catch (JMException | MQClientException e) {
            throw new IllegalStateException(e);
        }
    }
}
