package dev.hopbound.cli.cluster;

import dev.hopbound.cli.output.Terminal;
import dev.hopbound.cli.output.UnusableInputException;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * RocketMQ's remoting protocol, one request at a time and all within one deadline.
 *
 * <p>RocketMQ's own client would look for a default name server, announce itself to brokers, log to the user's home
 * and draw warnings from recent JVMs. This one connects only where it is told to, and can only send a {@link Request}.
 */
public final class Remoting implements AutoCloseable {
    private static final Pattern ADDRESS = Pattern.compile("\\[?([^\\s/\\[\\]]+)]?:([0-9]{1,5})");
    private static final int MAX_PORT = 65_535;
    private static final int MAX_FRAME_BYTES = 64 << 20;
    private static final int CONNECT_MILLIS = 5_000;
    /** A broker may itself wait ten seconds for a consumer, and five for a disk or a replica. */
    private static final int PATIENCE_MILLIS = 15_000;

    private final Credentials credentials;
    private final @Nullable Tls tls;
    private final long deadline;
    private final Map<String, Socket> sockets = new HashMap<>();
    /**
     * The servers that did not answer. Requests to one fail at once until the next {@link #pause}, so that each does
     * not wait again.
     */
    private final Map<String, UnusableInputException> failures = new HashMap<>();

    public Remoting(Credentials credentials, @Nullable Tls tls, Duration timeLimit) {
        this.credentials = credentials;
        this.tls = tls;
        this.deadline = System.nanoTime() + timeLimit.toNanos();
    }

    public static InetSocketAddress parseAddress(String address) {
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > MAX_PORT) {
            throw new UnusableInputException(
                    "'" + Terminal.shorten(address) + "' is not an address of the form HOST:PORT.");
        }
        return InetSocketAddress.createUnresolved(parts.group(1), Integer.parseInt(parts.group(2)));
    }

    public long millisLeft() {
        return Duration.ofNanos(deadline - System.nanoTime()).toMillis();
    }

    /** Waits, but not past the deadline. */
    public void pause(Duration duration) {
        try {
            Thread.sleep(Math.max(0, Math.min(duration.toMillis(), millisLeft())));
            failures.clear();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnusableInputException("The command was interrupted.");
        }
    }

    /** Makes a request whose answer says only whether it succeeded. */
    void tell(Call call) {
        ask(call, response -> response);
    }

    /** Returns what the reader makes of a success. Any other answer is a {@link RefusedException}. */
    <T> T ask(Call call, Function<Response, T> reader) {
        UnusableInputException earlier = failures.get(call.address);
        if (earlier != null) {
            throw earlier;
        }
        try {
            Response response = exchangeReconnecting(call);
            if (response.code != Response.SUCCESS) {
                throw refusal(call, response);
            }
            return reader.apply(response);
        } catch (UnusableInputException e) {
            throw e;
        } catch (IOException e) {
            disconnect(call.address);
            UnusableInputException failure = new UnusableInputException("No usable answer from " + call.address + ": "
                    + e.getMessage() + "."
                    + (e instanceof SSLException ? " Does it speak TLS, and does --tls-ca name its authority?" : ""));
            failures.put(call.address, failure);
            throw failure;
        } catch (RuntimeException e) {
            disconnect(call.address);
            // Not the exception's message, which could quote the response.
            throw new UnusableInputException(
                    "The answer from " + call.address + " to " + call.request + " is not understood.");
        }
    }

    /** Servers close idle connections. A write is never sent twice, since the first may have been carried out. */
    private Response exchangeReconnecting(Call call) throws IOException {
        if (sockets.containsKey(call.address) && !call.request.writes()) {
            try {
                return exchange(call);
            } catch (SocketTimeoutException silent) {
                throw silent;
            } catch (IOException closed) {
                disconnect(call.address);
            }
        }
        return exchange(call);
    }

    private Response exchange(Call call) throws IOException {
        Socket socket = connect(call.address);
        socket.getOutputStream().write(call.frame(credentials));
        int length = read(socket, Integer.BYTES).getInt();
        if (length < Integer.BYTES || length > MAX_FRAME_BYTES) {
            throw new IOException("what answers there does not speak RocketMQ's protocol" + tlsHint());
        }
        return new Response(read(socket, length));
    }

    private RefusedException refusal(Call call, Response response) {
        String reason = Terminal.shorten(credentials.redact(response.remark).split("\\R", 2)[0]);
        // 4.x reports a failed ACL check as a system error.
        boolean denied = response.code == Response.NO_PERMISSION || response.remark.contains("AclException");
        return new RefusedException(
                response.code,
                call.address + " refused with code " + response.code + " (" + reason + ")."
                        + (denied ? " " + credentials.advice(call.request.permission(call.fields)) : ""));
    }

    @Override
    public void close() {
        new ArrayList<>(sockets.keySet()).forEach(this::disconnect);
    }

    private void disconnect(String address) {
        Socket socket = sockets.remove(address);
        try {
            if (socket != null) {
                socket.close();
            }
        } catch (IOException ignored) {
            // Nothing more is wanted from it.
        }
    }

    private Socket connect(String address) throws IOException {
        Socket socket = sockets.get(address);
        if (socket == null) {
            InetSocketAddress named = parseAddress(address);
            InetSocketAddress resolved = new InetSocketAddress(named.getHostString(), named.getPort());
            if (resolved.isUnresolved()) {
                throw new IOException("unknown host");
            }
            socket = new Socket(Proxy.NO_PROXY);
            sockets.put(address, socket);
            socket.setTcpNoDelay(true);
            socket.connect(resolved, withinDeadline(CONNECT_MILLIS));
            if (tls != null) {
                socket.setSoTimeout(withinDeadline(PATIENCE_MILLIS));
                socket = tls.secure(socket, named.getHostString());
                sockets.put(address, socket);
            }
        }
        return socket;
    }

    private ByteBuffer read(Socket socket, int length) throws IOException {
        byte[] bytes = new byte[length];
        for (int size = 0; size < length; ) {
            socket.setSoTimeout(withinDeadline(PATIENCE_MILLIS));
            int read = socket.getInputStream().read(bytes, size, length - size);
            if (read < 0) {
                throw new EOFException("the connection was closed" + tlsHint());
            }
            size += read;
        }
        return ByteBuffer.wrap(bytes);
    }

    private String tlsHint() {
        return tls == null ? "; if it enforces TLS, add --tls" : "";
    }

    private int withinDeadline(int millis) throws IOException {
        long left = millisLeft();
        if (left <= 0) {
            throw new SocketTimeoutException("the time limit was reached; raise --timeout");
        }
        return (int) Math.min(left, millis);
    }
}
