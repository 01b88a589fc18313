package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hopbound.broker.BrokerSetup;
import dev.hopbound.broker.StockBroker;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.util.MutableHandlerRegistry;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.proxy.config.ConfigurationManager;
import org.apache.rocketmq.proxy.grpc.interceptor.ContextInterceptor;
import org.apache.rocketmq.proxy.grpc.interceptor.GlobalExceptionInterceptor;
import org.apache.rocketmq.proxy.grpc.interceptor.HeaderInterceptor;
import org.apache.rocketmq.proxy.grpc.v2.GrpcMessagingApplication;
import org.apache.rocketmq.proxy.processor.DefaultMessagingProcessor;
import org.apache.rocketmq.proxy.processor.MessagingProcessor;

/**
 * Serves the stock proxy's gRPC service in local mode, in a broker's process and on a free loopback port. The stock main
 * class would listen on every interface, and has no setting for that.
 */
public final class LocalProxy implements Consumer<BrokerController> {
    private static final String CONFIG = "conf/rmq-proxy.json";
    private static final String ENDPOINT = "proxy-endpoint";

    /** The broker must be of this JVM's version of RocketMQ. */
    static void addTo(BrokerSetup broker) {
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.contains("rocketmq-client-java"))
                .forEach(entry -> broker.jar(Paths.get(entry)));
        broker.companion(LocalProxy.class)
                .jvmOption("-Dcom.rocketmq.proxy.configPath=" + CONFIG)
                .file(
                        CONFIG,
                        "{\"proxyMode\": \"local\", \"rocketMQClusterName\": \"DefaultCluster\", \"localServeAddr\": \"127.0.0.1\"}");
    }

    /** Returns what a gRPC client connects to, with TLS off. */
    static String endpointOf(StockBroker broker) throws IOException {
        return new String(Files.readAllBytes(broker.home().resolve(ENDPOINT)), UTF_8);
    }

    @Override
    public void accept(BrokerController broker) {
        try {
            String nameServer = broker.getBrokerConfig().getNamesrvAddr();
            System.setProperty("rocketmq.namesrv.addr", nameServer);
            ConfigurationManager.initEnv();
            ConfigurationManager.initConfig();
            ConfigurationManager.getProxyConfig().setNamesrvAddr(nameServer);
            MutableHandlerRegistry services = new MutableHandlerRegistry();
            Server server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .fallbackHandlerRegistry(services)
                    .intercept(new GlobalExceptionInterceptor())
                    .intercept(new ContextInterceptor())
                    .intercept(new HeaderInterceptor())
                    .build()
                    .start();
            // In local mode, routes send clients to this port.
            ConfigurationManager.getProxyConfig().setGrpcServerPort(server.getPort());
            MessagingProcessor processor = DefaultMessagingProcessor.createForLocalMode(broker);
            GrpcMessagingApplication application = GrpcMessagingApplication.create(processor);
            processor.start();
            application.start();
            services.addService(application);
            Files.write(Paths.get(ENDPOINT), ("127.0.0.1:" + server.getPort()).getBytes(UTF_8));
        } catch (Exception e) {
            throw new IllegalStateException("The proxy did not start", e);
        }
    }
}
