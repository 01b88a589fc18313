package dev.hopbound.plugin;

import dev.hopbound.broker.BrokerFactory;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.broker.BrokerStartup;

/** A stock broker whose DLedger port is on loopback. Fields go by name, since versions 4 and 5 both run this. */
public final class DledgerNode implements BrokerFactory {
    @Override
    public BrokerController create(String[] options) throws ReflectiveOperationException {
        BrokerController broker = BrokerStartup.createBrokerController(options);
        // The plug-in may have wrapped the store that the broker itself names.
        Object part = broker.getBrokerStats();
        for (String name :
                new String[] {"defaultMessageStore", "commitLog", "dLedgerServer", "dLedgerRpcService", "remotingServer"
                }) {
            part = Loopback.field(part, name).get(part);
        }
        Loopback.confine(part);
        return broker;
    }
}
