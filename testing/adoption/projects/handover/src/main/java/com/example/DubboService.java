package com.example;

import static java.util.Collections.singletonList;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashMap;
import java.util.Map;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.url.component.ServiceConfigURL;
import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Protocol;
import org.apache.dubbo.rpc.ProxyFactory;
import org.apache.dubbo.rpc.cluster.Cluster;
import org.apache.dubbo.rpc.cluster.directory.StaticDirectory;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.apache.dubbo.rpc.model.ConsumerModel;
import org.apache.dubbo.rpc.model.ModuleModel;
import org.apache.dubbo.rpc.model.ProviderModel;
import org.apache.dubbo.rpc.model.ServiceDescriptor;
import org.apache.dubbo.rpc.model.ServiceMetadata;

/** Its listener calls a Dubbo provider with a message's body alone, and the provider sends the next message. */
public final class DubboService {
    /** 127.0.0.1, spelt so that Dubbo does not listen on every interface instead. */
    private static final String LOOPBACK = "::ffff:127.0.0.1";

    private DubboService() {}

    public interface Reminders {
        void remind(String topic, byte[] body);
    }

    public static final class Provider implements Reminders {
        private final Rounds rounds;

        Provider(Rounds rounds) {
            this.rounds = rounds;
        }

        @Override
        public void remind(String topic, byte[] body) {
            Rounds.after(topic, body).ifPresent(rounds::send);
        }
    }

    public static void main(String[] args) throws Exception {
        Rounds rounds = new Rounds();
        Reminders provider = new Provider(rounds);
        for (String way : System.getProperty("ways").split(",", -1)) {
            Reminders reminders = overTheNetwork(provider, way.equals("filters"));
            rounds.listen(way, message -> reminders.remind(message.getTopic(), message.getBody()));
        }
        System.out.println("Ready.");
    }

    /** Dubbo's usual configuration refuses a loopback address, so this goes to its protocol, with no registry. */
    private static Reminders overTheNetwork(Reminders served, boolean withFilters) throws IOException {
        ApplicationModel application = ApplicationModel.defaultModel();
        application.getApplicationConfigManager().setApplication(new ApplicationConfig("reminders"));
        ModuleModel module = application.newModule();
        Protocol protocol = module.getExtensionLoader(Protocol.class).getAdaptiveExtension();
        ProxyFactory proxies = module.getExtensionLoader(ProxyFactory.class).getExtension("jdk");
        String name = Reminders.class.getName();
        ClassLoader loader = Reminders.class.getClassLoader();
        ServiceDescriptor service = module.getServiceRepository().registerService(Reminders.class);
        Map<String, String> settings = new HashMap<>();
        settings.put("interface", name);
        settings.put("timeout", "60000");
        settings.put("qos.enable", "false");
        if (!withFilters) {
            settings.put("service.filter", "-hopbound-provider");
            settings.put("reference.filter", "-hopbound-consumer");
        }
        URL url = new ServiceConfigURL("dubbo", LOOPBACK, freePort(), name, settings).setScopeModel(module);

        ProviderModel provider = new ProviderModel(name, served, service, module, new ServiceMetadata(), loader);
        module.getServiceRepository().registerProvider(provider);
        protocol.export(proxies.getInvoker(
                served, Reminders.class, url.addParameter("side", "provider").setServiceModel(provider)));

        ConsumerModel consumer = new ConsumerModel(name, null, service, module, new ServiceMetadata(), null, loader);
        Invoker<Reminders> remote = protocol.refer(
                Reminders.class, url.addParameter("side", "consumer").setServiceModel(consumer));
        return proxies.getProxy(
                Cluster.getCluster(module, "failover").join(new StaticDirectory<>(singletonList(remote)), true));
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(LOOPBACK))) {
            return socket.getLocalPort();
        }
    }
}
