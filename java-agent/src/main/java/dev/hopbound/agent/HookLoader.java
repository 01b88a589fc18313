package dev.hopbound.agent;

import java.io.IOException;
import java.io.InputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/**
 * Links the hooks to one copy of RocketMQ's client, in whichever class loader and package it is.
 *
 * <p>Only the classes that name RocketMQ's are defined here. The rest of Hopbound is the extension's one copy, so the
 * hooks share their context keys with the agent's propagator, sampler and span processor.
 */
public final class HookLoader extends ClassLoader {
    static {
        registerAsParallelCapable();
    }

    /** The value is kept in the client's class, so it goes when the application is undeployed. */
    private static final ClassValue<ClientHooks> INSTALLERS = new ClassValue<ClientHooks>() {
        @Override
        protected ClientHooks computeValue(Class<?> clientClass) {
            return new HookLoader(clientClass).newInstaller();
        }
    };

    private final ClassLoader application;
    private final ClientPackage clientPackage;

    HookLoader(Class<?> clientClass) {
        super(HookLoader.class.getClassLoader());
        this.application = clientClass.getClassLoader();
        this.clientPackage = ClientPackage.of(clientClass);
    }

    /** Returns the one installer of the client that has this class. */
    public static ClientHooks installerFor(Class<?> clientClass) throws ClassNotFoundException {
        // Producers and consumers must share their hooks, so both look them up by the same class.
        String message = ClientPackage.of(clientClass).prefix + "common.message.Message";
        return INSTALLERS.get(Class.forName(message, false, clientClass.getClassLoader()));
    }

    ClientHooks newInstaller() {
        try {
            return loadClass("dev.hopbound.agent.hooks.Installer")
                    .asSubclass(ClientHooks.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The hooks do not fit this RocketMQ client", e);
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith(clientPackage.prefix) || name.startsWith("org.slf4j.")) {
            return Class.forName(name, false, application);
        }
        if (!name.startsWith("dev.hopbound.rocketmq.") && !name.startsWith("dev.hopbound.agent.hooks.")) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream original = getParent().getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (original == null) {
                throw new ClassNotFoundException(name);
            }
            ClassWriter linked = new ClassWriter(0);
            new ClassReader(original).accept(new ClassRemapper(linked, new ToClientPackage()), 0);
            byte[] bytes = linked.toByteArray();
            return defineClass(name, bytes, 0, bytes.length, HookLoader.class.getProtectionDomain());
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private final class ToClientPackage extends Remapper {
        private final String from = ClientPackage.APACHE.prefix.replace('.', '/');
        private final String to = clientPackage.prefix.replace('.', '/');

        @SuppressWarnings("deprecation") // The ASM of older agents has no other constructor.
        ToClientPackage() {}

        @Override
        public String map(String name) {
            return name.startsWith(from) ? to + name.substring(from.length()) : name;
        }
    }
}
