package dev.hopbound.plugin;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** DLedger and the brokers of a container would listen on every interface, and have no setting for that. */
final class Loopback extends ServerBootstrap {
    private Loopback() {}

    /** Takes a {@code NettyRemotingServer} that has not started. */
    static void confine(Object server) throws ReflectiveOperationException {
        field(server, "serverBootstrap").set(server, new Loopback());
    }

    static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    @Override
    public ChannelFuture bind() {
        return bind(((InetSocketAddress) config().localAddress()).getPort());
    }

    @Override
    public ChannelFuture bind(int port) {
        return bind(InetAddress.getLoopbackAddress(), port);
    }
}
