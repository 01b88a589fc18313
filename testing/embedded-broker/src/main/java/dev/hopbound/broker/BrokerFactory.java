package dev.hopbound.broker;

import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.broker.BrokerStartup;

/** Makes the broker of a {@link StockBroker}'s process. */
public interface BrokerFactory {
    /** Returns a broker that has not started. The options are {@code -c} and the path of its {@code broker.conf}. */
    BrokerController create(String[] options) throws Exception;

    /** Returns the one that {@link BrokerSetup#factory} has named for this process, or RocketMQ's own. */
    static BrokerFactory chosen() throws ReflectiveOperationException {
        String name = System.getProperty(StockMain.FACTORY);
        return name == null
                ? BrokerStartup::createBrokerController
                : Class.forName(name)
                        .asSubclass(BrokerFactory.class)
                        .getConstructor()
                        .newInstance();
    }
}
