package dev.hopbound.spring.internal;

import dev.hopbound.spring.internal.Coverage.Client;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanCreationException;
import org.springframework.beans.factory.BeanCurrentlyInCreationException;
import org.springframework.beans.factory.BeanFactory;

/** Reaches the tracing of one client library. It looks beans up late, since post-processors are made before them. */
final class HookInstaller<T> {
    private final BeanFactory beans;
    private final Client client;
    private final Class<T> type;

    HookInstaller(BeanFactory beans, Client client, Class<T> type) {
        this.beans = beans;
        this.client = client;
        this.type = type;
    }

    static String bean(String name) {
        return "the bean '" + name + "'";
    }

    /** Returns null if the application has several of its own. */
    @Nullable
    T tracing() {
        return beans.getBeanProvider(type).getIfUnique();
    }

    void install(String what, Consumer<T> installation) {
        T tracing;
        try {
            tracing = tracing();
        } catch (BeanCreationException e) {
            if (!e.contains(BeanCurrentlyInCreationException.class)) {
                throw e;
            }
            leaveAlone(
                    what, "The application's " + type.getSimpleName() + " bean depends on it. Hook it in your code.");
            return;
        }
        if (tracing == null) {
            leaveAlone(what, "There are several " + type.getSimpleName() + " beans, and none is @Primary.");
        } else {
            beans.getBean(Coverage.class).hook(client, what, () -> installation.accept(tracing));
        }
    }

    void leaveAlone(String what, String why) {
        beans.getBean(Coverage.class).leftAlone(what, why, null);
    }
}
