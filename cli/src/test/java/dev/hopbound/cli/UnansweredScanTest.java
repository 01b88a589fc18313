package dev.hopbound.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.Test;

class UnansweredScanTest {
    @Test
    void thereIsNoDefaultAddress() throws IOException {
        try (ServerSocket server = silentServer()) {
            Run run = Run.withEnvironment(Samples.map("NAMESRV_ADDR", "127.0.0.1:" + server.getLocalPort()), "scan");

            assertThat(run.err).contains("Missing required option: '--namesrv");
            assertThat(run.exitCode).isEqualTo(2);
            server.setSoTimeout(1);
            assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void aSilentServerIsGivenUpOn() throws IOException {
        try (ServerSocket server = silentServer()) {
            String address = "127.0.0.1:" + server.getLocalPort();
            Run run = Run.of("scan", "--namesrv", address, "--timeout", "1");

            assertThat(run.err).contains("No usable answer from " + address);
            assertThat(run.exitCode).isEqualTo(2);
        }
    }

    private static ServerSocket silentServer() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }
}
