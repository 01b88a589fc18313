package dev.hopbound.broker;

import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.rocketmq.broker.BrokerController;

/** How one broker of a {@link StockCluster} differs from the usual. A replica has its master's setup. */
public final class BrokerSetup {
    final Map<String, String> settings = new LinkedHashMap<>();
    final Map<String, String> files = new LinkedHashMap<>();
    final List<Path> jars = new ArrayList<>();
    final List<String> jvmOptions = new ArrayList<>();
    Path javaHome = Paths.get(System.getProperty("java.home"));
    boolean hasReplica;

    BrokerSetup() {}

    /** Adds a line to {@code broker.conf}. */
    public BrokerSetup setting(String name, Object value) {
        settings.put(name, value.toString());
        return this;
    }

    /** Writes a file under the broker's home before its first start, such as {@code conf/plain_acl.yml}. */
    public BrokerSetup file(String relativePath, String text) {
        files.put(relativePath, text);
        return this;
    }

    /** Adds a jar or a folder to the class path, after those added before and ahead of RocketMQ's own. */
    public BrokerSetup jar(Path jar) {
        jars.add(jar);
        return this;
    }

    /** Adds an option, which wins over the usual ones. Those stop at the quick compiler, for a short life. */
    public BrokerSetup jvmOption(String option) {
        jvmOptions.add(option);
        return this;
    }

    /** Has the broker's process create this class from its class path, and hand it the broker once that serves. */
    public BrokerSetup companion(Class<? extends Consumer<BrokerController>> companion) {
        return jvmOption("-D" + StockMain.COMPANION + "=" + companion.getName());
    }

    /** Has this class from the process's class path make the broker, in place of {@code BrokerStartup}. */
    public BrokerSetup factory(Class<? extends BrokerFactory> factory) {
        return jvmOption("-D" + StockMain.FACTORY + "=" + factory.getName());
    }

    public BrokerSetup javaHome(Path home) {
        javaHome = home;
        return this;
    }

    public BrokerSetup withReplica() {
        hasReplica = true;
        return this;
    }

    BrokerSetup copy() {
        BrokerSetup copy = new BrokerSetup().javaHome(javaHome);
        copy.settings.putAll(settings);
        copy.files.putAll(files);
        copy.jars.addAll(jars);
        copy.jvmOptions.addAll(jvmOptions);
        return copy;
    }
}
