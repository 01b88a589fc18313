package dev.hopbound.plugin;

import dev.hopbound.internal.carrier.Shortener.Change;
import dev.hopbound.internal.log.Printable;
import dev.hopbound.internal.log.Throttle;
import dev.hopbound.internal.path.CallPath;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What the plug-in says about messages. It is throttled, and what is held back is counted in a later record. */
final class Records {
    static final int MAX_HELD = 1_000;

    private final Log log;
    private final Throttle paths;
    private final Throttle others;

    /** By kind, the longest wait first. */
    private final Map<String, Held> held = new LinkedHashMap<>();
    /** Paths of kinds that found no room there. */
    private long unnamed;

    Records(Log log, LongSupplier nanoClock) {
        this.log = log;
        paths = new Throttle(nanoClock);
        others = new Throttle(nanoClock);
    }

    void changed(Mode mode, String topic, @Nullable SocketAddress producer, Change change, String messageId) {
        String host = "unknown";
        String port = "";
        if (producer instanceof InetSocketAddress) {
            InetSocketAddress address = (InetSocketAddress) producer;
            // The host's name would take a look-up.
            host = address.isUnresolved()
                    ? address.getHostString()
                    : address.getAddress().getHostAddress();
            port = ":" + address.getPort();
        }
        String what = "Hopbound " + deed(change, mode == Mode.ENFORCE) + ": topic=" + Printable.of(topic) + " producer="
                + host;
        String key = " key=" + Printable.of(change.key);
        CallPath path = change.path;
        String figures = path == null
                ? " kept=" + change.value.length()
                : " depth=" + path.depth + " hops=" + path.hops() + " length=" + path.length() + " digest="
                        + path.digest();
        String record = what + port + key + figures + " msgId=" + Printable.of(messageId);
        hold(what + key, record);
        write(takeIfDue(what + key));
    }

    /** Logs what has waited for its minute, so that the end of a burst is told even if no path follows. */
    void flush() {
        try {
            heldKinds().forEach(kind -> write(takeIfDue(kind)));
            write(takeUnnamedIfDue());
        } catch (Throwable e) {
            failure(e);
        }
    }

    void failure(Throwable cause) {
        try {
            if (others.isDue(cause.getClass().getName())) {
                log.warn("Hopbound failed; the message goes on without it", cause);
            }
        } catch (Throwable ignored) {
            // With no memory left even this can fail, and there is nowhere else to say so.
        }
    }

    private static String deed(Change change, boolean done) {
        switch (change.reason) {
            case PATH:
                return done ? "folded a path" : "would fold a path";
            case REPEATS:
                return done ? "dropped repeats" : "would drop repeats";
            default:
                return done ? "trimmed a property" : "would trim a property";
        }
    }

    /** Outside the lock, so that a slow log holds up no other send. */
    private void write(@Nullable String record) {
        if (record != null) {
            log.warn(record, null);
        }
    }

    private synchronized void hold(String kind, String record) {
        Held earlier = held.get(kind);
        if (earlier != null || held.size() < MAX_HELD) {
            held.put(kind, new Held(record, earlier == null ? 1 : earlier.count + 1));
        } else {
            unnamed++;
        }
    }

    private synchronized List<String> heldKinds() {
        return new ArrayList<>(held.keySet());
    }

    private synchronized @Nullable String takeIfDue(String kind) {
        Held waiting = held.get(kind);
        if (waiting == null || !paths.isDue(kind)) {
            return null;
        }
        held.remove(kind);
        return waiting.newest + " count=" + waiting.count;
    }

    private synchronized @Nullable String takeUnnamedIfDue() {
        if (unnamed == 0 || !others.isDue("unnamed")) {
            return null;
        }
        long count = unnamed;
        unnamed = 0;
        return "Hopbound found long values of more topics and producers than it can name: count=" + count;
    }

    private static final class Held {
        final String newest;
        final long count;

        Held(String newest, long count) {
            this.newest = newest;
            this.count = count;
        }
    }
}
