package dev.hopbound.plugin;

import java.nio.file.Paths;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.common.MQVersion;
import org.jspecify.annotations.Nullable;

/** Installs the plug-in in a broker that has not started yet, or says why not. */
final class Startup {
    private static final String SETTINGS_PROPERTY = "hopbound.broker.settings";
    private static final long POLL_MILLIS = 500;

    /** One of each for all the brokers of a container, which come and go. */
    private static @Nullable SettingsFile settings;

    private static @Nullable Records records;

    private Startup() {}

    static void install(BrokerController broker, Log log) {
        String plugIn = "Hopbound";
        try {
            plugIn += " " + Startup.class.getPackage().getImplementationVersion();
            String version = MQVersion.getVersionDesc(MQVersion.CURRENT_VERSION)
                    .substring(1)
                    .replace('_', '.');
            boolean isFourth = version.matches("4\\.[7-9]\\..*");
            if (!isFourth && !version.startsWith("5.")) {
                log.warn(plugIn + " stays out: it knows RocketMQ 4.7 to 4.9 and 5, and this is " + version, null);
                return;
            }
            MessageFolder folder = folder(broker, log);
            Installation installation =
                    isFourth ? new Rocketmq4Installation(broker, folder) : new Rocketmq5Installation(broker, folder);
            installation.apply();
            log.info(plugIn + " is active on RocketMQ " + version + " as " + installation.description() + ", loaded by "
                    + (HopboundAgent.isInUse() ? "-javaagent" : "its service file"));
        } catch (Throwable e) {
            log.warn(plugIn + " stays out: this broker is not as it expects. " + e, e);
        }
    }

    private static synchronized MessageFolder folder(BrokerController broker, Log log) {
        if (settings == null || records == null) {
            String usual = broker.getBrokerConfig().getRocketmqHome() + "/conf/hopbound.properties";
            String named = System.getProperty(SETTINGS_PROPERTY);
            settings = new SettingsFile(Paths.get(named != null ? named : usual), named != null, log);
            records = new Records(log, System::nanoTime);
            repeat(settings::poll, records::flush);
        }
        return new MessageFolder(settings, topics(broker), records);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Each task reports its own failures.
    private static void repeat(Runnable... tasks) {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(task -> {
            Thread thread = new Thread(task, "hopbound");
            thread.setDaemon(true);
            return thread;
        });
        for (Runnable task : tasks) {
            timer.scheduleWithFixedDelay(task, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private static Topics topics(BrokerController broker) {
        return new Topics(
                topic -> broker.getTopicConfigManager().getTopicConfigTable().containsKey(topic),
                group -> broker.getSubscriptionGroupManager()
                        .getSubscriptionGroupTable()
                        .containsKey(group));
    }
}
