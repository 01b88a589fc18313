package dev.hopbound.conformance.example;

import static java.util.Collections.singletonList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.Chain;
import dev.hopbound.HopboundPropagator;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Scope;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.extension.Activate;
import org.apache.dubbo.common.url.component.ServiceConfigURL;
import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.rpc.Filter;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Protocol;
import org.apache.dubbo.rpc.ProxyFactory;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.dubbo.rpc.RpcException;
import org.apache.dubbo.rpc.cluster.Cluster;
import org.apache.dubbo.rpc.cluster.directory.StaticDirectory;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.apache.dubbo.rpc.model.ConsumerModel;
import org.apache.dubbo.rpc.model.FrameworkModel;
import org.apache.dubbo.rpc.model.ModuleModel;
import org.apache.dubbo.rpc.model.ProviderModel;
import org.apache.dubbo.rpc.model.ServiceDescriptor;
import org.apache.dubbo.rpc.model.ServiceMetadata;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real calls over the dubbo protocol. Dubbo finds {@link DubboFilters} in its extension file, and orders them itself. */
public class DubboCallsTest {
    /** 127.0.0.1, spelt so that Dubbo does not listen on every interface instead. */
    private static final String LOOPBACK = "::ffff:127.0.0.1";

    private static final List<Integer> hops = new CopyOnWriteArrayList<>();
    private static final List<String> paths = new CopyOnWriteArrayList<>();
    private static final AtomicInteger attempts = new AtomicInteger();
    private static volatile boolean oldTracerIsOn;
    private static volatile boolean networkIsBad;

    private static FrameworkModel dubbo;
    private static Relay relay;

    public interface Relay {
        void call(int times);
    }

    @BeforeAll
    static void start() throws IOException {
        dubbo = new FrameworkModel();
        ApplicationModel application = dubbo.newApplication();
        application.getApplicationConfigManager().setApplication(new ApplicationConfig("relay"));
        ModuleModel module = application.newModule();
        Protocol protocol = module.getExtensionLoader(Protocol.class).getAdaptiveExtension();
        ProxyFactory proxies = module.getExtensionLoader(ProxyFactory.class).getExtension("jdk");
        String name = Relay.class.getName();
        ClassLoader loader = Relay.class.getClassLoader();
        ServiceDescriptor service = module.getServiceRepository().registerService(Relay.class);
        Map<String, String> settings = new HashMap<>();
        settings.put("interface", name);
        settings.put("timeout", "60000");
        settings.put("qos.enable", "false");
        URL url = new ServiceConfigURL("dubbo", LOOPBACK, freePort(), name, settings).setScopeModel(module);

        Relay served = new NotingRelay();
        ProviderModel provider = new ProviderModel(name, served, service, module, new ServiceMetadata(), loader);
        module.getServiceRepository().registerProvider(provider);
        protocol.export(proxies.getInvoker(
                served, Relay.class, url.addParameter("side", "provider").setServiceModel(provider)));

        ConsumerModel consumer = new ConsumerModel(name, null, service, module, new ServiceMetadata(), null, loader);
        Invoker<Relay> remote =
                protocol.refer(Relay.class, url.addParameter("side", "consumer").setServiceModel(consumer));
        relay = proxies.getProxy(
                Cluster.getCluster(module, "failover").join(new StaticDirectory<>(singletonList(remote)), true));
    }

    @AfterAll
    static void stop() {
        dubbo.destroy();
    }

    @BeforeEach
    void reset() {
        hops.clear();
        paths.clear();
        attempts.set(0);
        oldTracerIsOn = false;
        networkIsBad = false;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void eachOf120CallsIsOneHop(boolean withOldTracer) {
        oldTracerIsOn = withOldTracer;

        callForARequest(120);

        assertThat(hops).isEqualTo(IntStream.rangeClosed(2, 121).boxed().collect(Collectors.toList()));
        assertThat(paths).hasSize(120).allSatisfy(path -> assertThat(path).hasSize(37));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void threeAttemptsAtACallAreOneHop(boolean withOldTracer) {
        oldTracerIsOn = withOldTracer;
        networkIsBad = true;

        callForARequest(3);

        assertThat(attempts).hasValue(3 * 3);
        assertThat(hops).containsExactly(2, 3, 4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void threeAttemptsAtTheFirstCallOfAChainAreOneHop(boolean inASpan) {
        networkIsBad = true;
        SpanContext root = SpanContext.create(
                "7c1d52e09ab34f6688d0c4a1f2e3b597",
                "19f4c2aa07d3e6b1",
                TraceFlags.getSampled(),
                TraceState.getDefault());

        try (Scope scope = (inASpan ? Span.wrap(root) : Span.getInvalid()).makeCurrent()) {
            relay.call(1);
        }

        assertThat(attempts).hasValue(3);
        assertThat(hops).containsExactly(1);
    }

    /** Calls as a provider does, for a request that has made one hop. */
    private static void callForARequest(int times) {
        Map<String, Object> request = new HashMap<>();
        request.put("rpcId", "1");
        request.put("reqId", "a41f");
        RpcContext.getServerAttachment().setObjectAttachments(request);
        try (Scope scope = DubboFilters.editorOf(HopboundPropagator.create())
                .extract(request)
                .makeCurrent()) {
            relay.call(times);
        } finally {
            RpcContext.removeServerAttachment();
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(LOOPBACK))) {
            return socket.getLocalPort();
        }
    }

    /** Notes what it has received, and calls itself. */
    public static final class NotingRelay implements Relay {
        @Override
        public void call(int times) {
            assertThat(RpcContext.getServiceContext()
                            .getRemoteAddress()
                            .getAddress()
                            .isLoopbackAddress())
                    .isTrue();
            hops.add(Chain.current().getHops());
            paths.add(RpcContext.getServerAttachment().getAttachment("rpcId"));
            if (times > 1) {
                relay.call(times - 1);
            }
        }
    }

    /** Adds a level to the path that the service has received, and numbers its attempts. */
    @Activate(group = "consumer")
    public static final class OldTracer implements Filter {
        @Override
        public Result invoke(Invoker<?> next, Invocation call) {
            String received = RpcContext.getServerAttachment().getAttachment("rpcId");
            if (oldTracerIsOn && received != null) {
                call.setAttachment("rpcId", received + "." + (attempts.get() % 3 + 1));
            }
            return next.invoke(call);
        }
    }

    /** Loses two attempts of every three, after the other filters have run. */
    @Activate(group = "consumer", order = Integer.MAX_VALUE)
    public static final class BadNetwork implements Filter {
        @Override
        public Result invoke(Invoker<?> next, Invocation call) {
            if (attempts.incrementAndGet() % 3 != 0 && networkIsBad) {
                throw new RpcException(RpcException.NETWORK_EXCEPTION, "lost");
            }
            return next.invoke(call);
        }
    }
}
