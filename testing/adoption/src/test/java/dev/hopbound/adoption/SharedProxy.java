package dev.hopbound.adoption;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** The one RocketMQ proxy of all the tests, in a process of its own and in front of the shared broker. */
final class SharedProxy implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("Listening on port (\\d+)\\.");
    private static final String CONFIG = """
            {"rocketMQClusterName": "DefaultCluster", "namesrvAddr": "%s", "localServeAddr": "127.0.0.1",
             "useEndpointPortFromRequest": true, "grpcClientConsumerMinLongPollingTimeoutMillis": 1000,
             "minInvisibleTimeMillsForRecv": 1000, "transactionHeartbeatPeriodSecond": 1}
            """;

    final SharedBroker shared;

    /** What a gRPC client connects to, with TLS off. */
    final String endpoint;

    private final Service process;

    private SharedProxy(SharedBroker shared) {
        this.shared = shared;
        try {
            Path config = Files.writeString(
                    Path.of("target/proxy.json").toAbsolutePath(), CONFIG.formatted(shared.broker.nameServerAddress()));
            process = new Service(shared, "proxy", "default")
                    .running("LoopbackProxy")
                    .onJava17()
                    .set("com.rocketmq.proxy.configPath", config)
                    .set("java.net.preferIPv4Stack", true);
            process.start();
        } catch (Exception e) {
            throw new IllegalStateException("The proxy did not start", e);
        }
        process.await("the proxy", () -> LISTENING.matcher(process.output()).find());
        Matcher port = LISTENING.matcher(process.output());
        endpoint = "127.0.0.1:" + port.results().findFirst().orElseThrow().group(1);
    }

    @Override
    public void close() {
        process.close();
    }

    static final class Resolver implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == SharedProxy.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            SharedBroker broker = (SharedBroker) new SharedBroker.Resolver().resolveParameter(parameter, context);
            return context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .getOrComputeIfAbsent(SharedProxy.class, key -> new SharedProxy(broker));
        }
    }
}
