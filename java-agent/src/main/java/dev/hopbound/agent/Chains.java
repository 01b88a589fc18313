package dev.hopbound.agent;

import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;
import javax.management.ObjectName;

/** The one MBean, for the hooks of every copy of RocketMQ's client in this JVM. */
public final class Chains implements ChainsMXBean {
    private static final String NAME = "dev.hopbound:type=Chains";
    private static final Chains INSTANCE = new Chains();

    /** Weak, so that the MBean server keeps no undeployed application. */
    private final Set<ChainsMXBean> hooks = Collections.newSetFromMap(new WeakHashMap<>());

    private boolean registered;

    private Chains() {}

    public static void serve(ChainsMXBean hooks) {
        INSTANCE.add(hooks);
    }

    @Override
    public synchronized void park(String id) {
        hooks.forEach(each -> each.park(id));
    }

    @Override
    public synchronized boolean release(String id) {
        boolean wasParked = false;
        for (ChainsMXBean each : hooks) {
            wasParked |= each.release(id);
        }
        return wasParked;
    }

    @Override
    public synchronized Set<String> getParked() {
        Set<String> all = new TreeSet<>();
        hooks.forEach(each -> all.addAll(each.getParked()));
        return all;
    }

    private synchronized void add(ChainsMXBean more) {
        hooks.add(more);
        if (!registered) {
            registered = true;
            try {
                ManagementFactory.getPlatformMBeanServer().registerMBean(this, new ObjectName(NAME));
            } catch (Throwable e) {
                AgentLog.log.failed("Registering the MBean " + NAME, e);
            }
        }
    }
}
