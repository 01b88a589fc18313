package dev.hopbound.plugin;

import dev.hopbound.broker.BrokerFactory;
import java.util.Properties;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.broker.BrokerStartup;
import org.apache.rocketmq.container.BrokerContainer;
import org.apache.rocketmq.container.BrokerContainerConfig;
import org.apache.rocketmq.container.BrokerContainerStartup;
import org.apache.rocketmq.remoting.netty.NettyClientConfig;
import org.apache.rocketmq.remoting.netty.NettyServerConfig;

/** Takes the steps of {@code BrokerContainerStartup.main} for one broker, and keeps the container on loopback. */
public final class ContainedBroker implements BrokerFactory {
    static final String CONTAINER_PORT = "container.port";

    @Override
    public BrokerController create(String[] options) throws ReflectiveOperationException {
        BrokerContainerConfig config = new BrokerContainerConfig();
        NettyServerConfig server = new NettyServerConfig();
        NettyClientConfig client = new NettyClientConfig();
        // The broker's file has the name server for the container too.
        Properties settings = BrokerContainerStartup.parseCmdLineToConfig(options, config, server, client);
        server.setListenPort(Integer.getInteger(CONTAINER_PORT));
        BrokerContainer container = BrokerContainerStartup.createBrokerContainer(config, server, client);
        Loopback.confine(container.getRemotingServer());
        BrokerContainerStartup.startBrokerContainer(container);
        // The test cluster starts each broker through this class, which logs that it has.
        BrokerStartup.log = BrokerContainerStartup.log;
        return BrokerContainerStartup.createAndInitializeBroker(container, options[1], settings);
    }
}
