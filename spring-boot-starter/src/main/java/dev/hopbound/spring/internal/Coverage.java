package dev.hopbound.spring.internal;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.util.ClassUtils;

/** Says at start-up what has the hooks, and warns of the clients that do not. */
public final class Coverage implements ApplicationListener<ContextRefreshedEvent> {
    private static final Logger logger = Logger.getLogger(Coverage.class.getName());

    static final String REMOTING_CLIENT = "org.apache.rocketmq.client.producer.DefaultMQProducer";
    static final String GRPC_CLIENT = "org.apache.rocketmq.client.apis.producer.Producer";

    enum Client {
        REMOTING(
                "rocketmq-client",
                REMOTING_CLIENT,
                "Pass producers and consumers that are not beans to the RocketMqTracing bean's install()."),
        GRPC(
                "rocketmq-client-java",
                GRPC_CLIENT,
                "Pass producers, listeners and simple consumers that are not beans to the GrpcTracing bean's wrap()."),
        ONS(
                "ons-client",
                "com.aliyun.openservices.ons.api.ONSFactory",
                "Its classes are shaded, so it needs the Java agent extension or the broker plug-in.");

        private final String artifact;
        private final String className;
        private final String remedy;

        Client(String artifact, String className, String remedy) {
            this.artifact = artifact;
            this.className = className;
            this.remedy = remedy;
        }
    }

    private final ApplicationContext context;
    private final Set<Client> covered = EnumSet.noneOf(Client.class);
    private final Set<String> hooked = new LinkedHashSet<>();
    private final Map<String, String> reasonsForLeaving = new LinkedHashMap<>();
    private boolean reported;

    Coverage(ApplicationContext context) {
        this.context = context;
    }

    /** Runs an installation and notes how it went. The application ran without the hooks, so it must still run. */
    void hook(Client client, String what, Runnable installation) {
        try {
            installation.run();
        } catch (IllegalStateException refused) {
            leftAlone(what, String.valueOf(refused.getMessage()), null);
            return;
        } catch (RuntimeException | LinkageError e) {
            leftAlone(what, "It could not take the hooks.", e);
            return;
        }
        hooked(client, what);
    }

    /** Returns what has the hooks, in the words of the log. */
    public synchronized List<String> hookedClients() {
        return new ArrayList<>(hooked);
    }

    /** Returns what does not, and why. */
    public synchronized Map<String, String> clientsLeftAlone() {
        return new LinkedHashMap<>(reasonsForLeaving);
    }

    /** Returns whether it has hooked a gRPC client. */
    public synchronized boolean hasGrpcClients() {
        return covered.contains(Client.GRPC);
    }

    synchronized void leftAlone(String what, String why, @Nullable Throwable cause) {
        reasonsForLeaving.put(what, why);
        logger.log(Level.WARNING, "Hopbound leaves " + what + " as it is: " + why, cause);
    }

    private synchronized void hooked(Client client, String what) {
        covered.add(client);
        if (hooked.add(what) && reported) {
            logger.info("Hopbound hooked " + what);
        }
    }

    @Override
    public synchronized void onApplicationEvent(ContextRefreshedEvent event) {
        if (reported || event.getApplicationContext() != context) {
            return;
        }
        reported = true;
        if (!hooked.isEmpty()) {
            logger.info("Hopbound hooked " + String.join(", ", hooked));
        }
        for (Client client : EnumSet.complementOf(EnumSet.copyOf(covered))) {
            if (ClassUtils.isPresent(client.className, context.getClassLoader())) {
                logger.warning(client.artifact + " is on the class path, but the Hopbound starter has hooked none of"
                        + " its clients. " + client.remedy);
            }
        }
    }
}
