package dev.hopbound.spring.internal;

import dev.hopbound.rocketmq.RocketMqTracing;
import dev.hopbound.rocketmq.internal.RecentChains;
import dev.hopbound.rocketmq.internal.TracingAccess;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;

/** The tracing beans of either client. It notes them as they are made, since asking for one early could close a cycle. */
public final class Tracings implements BeanPostProcessor, PriorityOrdered {
    private final Map<String, TracingAccess> beans = new TreeMap<>();
    private final Map<String, RocketMqTracing> remoting = new TreeMap<>();
    private @Nullable RecentChains recentChains;
    private volatile @Nullable TracingAccess leading;
    private volatile boolean mdcEnabled;

    Tracings(SpringSettings settings) {
        mdcEnabled = settings.isMdcEnabled();
    }

    @Override
    public int getOrder() {
        return 0;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        TracingAccess access = TracingAccess.of(bean);
        if (access != null) {
            add(name, bean, access);
        }
        return bean;
    }

    /** Returns each {@code RocketMqTracing} and {@code GrpcTracing} by the name of its bean. */
    public synchronized Map<String, TracingAccess> byName() {
        return new TreeMap<>(beans);
    }

    /** Returns those of the remoting client, which alone can park a chain. */
    public synchronized Map<String, RocketMqTracing> remoting() {
        return new TreeMap<>(remoting);
    }

    /** Has them all report their deliveries, also those that are made later. */
    public synchronized void reportTo(RecentChains chains) {
        recentChains = chains;
        beans.values().forEach(access -> access.reportTo(chains));
    }

    /** Returns the one whose general mode is the starter's: the remoting client's, if there is one. */
    @Nullable
    TracingAccess leading() {
        return leading;
    }

    /** A customizer or a bean of the application's can switch it on, as well as the property. */
    boolean isMdcEnabled() {
        return mdcEnabled;
    }

    private synchronized void add(String name, Object bean, TracingAccess access) {
        beans.put(name, access);
        if (bean instanceof RocketMqTracing) {
            remoting.put(name, (RocketMqTracing) bean);
        }
        if (leading == null || bean instanceof RocketMqTracing) {
            leading = access;
        }
        if (access.isMdcEnabled()) {
            mdcEnabled = true;
        }
        if (recentChains != null) {
            access.reportTo(recentChains);
        }
    }
}
