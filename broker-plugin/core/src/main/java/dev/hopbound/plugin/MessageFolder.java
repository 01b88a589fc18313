package dev.hopbound.plugin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hopbound.internal.carrier.Shortener.Change;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.rocketmq.common.message.MessageConst;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageExtBatch;
import org.apache.rocketmq.common.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.jspecify.annotations.Nullable;

/**
 * Shortens the long tracing values of what a broker is about to write, on any version. Nothing in the broker catches what its write
 * path throws, so these methods catch even errors, and they change a message only when all else has succeeded.
 */
final class MessageFolder {
    private final Supplier<Settings> settings;
    private final Topics topics;
    private final Records records;

    MessageFolder(Supplier<Settings> settings, Topics topics, Records records) {
        this.settings = settings;
        this.topics = topics;
        this.records = records;
    }

    /**
     * The store writes a message's properties from their text, and makes that text anew from their map for a delay. So
     * this edits the map, and returns the text to go with it.
     */
    @Nullable
    String fold(MessageExt message, @Nullable String text) {
        try {
            Settings current = settings.get();
            if (text == null || !current.longValues.mayBeIn(text)) {
                return text;
            }
            Pass pass = new Pass(current, message.getTopic(), message.getBornHost());
            Map<String, String> shorter = pass.shorterValuesFor(PropertyText.parse(text));
            String folded = shorter.isEmpty() ? text : PropertyText.shorten(text, shorter);
            replace(message.getProperties(), shorter);
            pass.report();
            return folded;
        } catch (Throwable e) {
            records.failure(e);
            return text;
        }
    }

    /** Folds the members, and the batch's own properties, which some versions append to each member's. */
    void fold(MessageExtBatch batch) {
        try {
            Settings current = settings.get();
            byte[] body = batch.getBody();
            Map<String, String> own = batch.getProperties();
            boolean inMembers = body != null && BatchBody.mayHold(current.longValues, body);
            if (!inMembers && (own == null || !current.longValues.mayBeIn(own))) {
                return;
            }
            Pass pass = new Pass(current, batch.getTopic(), batch.getBornHost());
            byte[] folded = inMembers ? BatchBody.edit(body, pass::foldMember) : body;
            Map<String, String> shorter = pass.shorterValuesFor(own == null ? new HashMap<>() : own);
            replace(own, shorter);
            batch.setBody(folded);
            pass.report();
        } catch (Throwable e) {
            records.failure(e);
        }
    }

    /** A reply goes to the requester before it reaches the store. Returns the request, or a folded copy. */
    RemotingCommand foldReply(RemotingCommand request, @Nullable SocketAddress producer) {
        try {
            Settings current = settings.get();
            boolean shortNames = request.getCode() == RequestCode.SEND_REPLY_MESSAGE_V2;
            String field = shortNames ? "i" : "properties";
            Map<String, String> header = request.getExtFields();
            String text = header == null ? null : header.get(field);
            if (header == null || text == null || !current.longValues.mayBeIn(text)) {
                return request;
            }
            Pass pass = new Pass(current, header.getOrDefault(shortNames ? "b" : "topic", ""), producer);
            Map<String, String> shorter = pass.shorterValuesFor(PropertyText.parse(text));
            RemotingCommand folded =
                    shorter.isEmpty() ? request : copyWith(request, field, PropertyText.shorten(text, shorter));
            pass.report();
            return folded;
        } catch (Throwable e) {
            records.failure(e);
            return request;
        }
    }

    private static void replace(@Nullable Map<String, String> properties, Map<String, String> shorter) {
        if (properties != null) {
            shorter.forEach(properties::replace);
        }
    }

    /** The original may have its header decoded and cached already, and other hooks may check its signature later. */
    private static RemotingCommand copyWith(RemotingCommand request, String field, String value) {
        RemotingCommand copy = RemotingCommand.createRequestCommand(request.getCode(), null);
        copy.setLanguage(request.getLanguage());
        copy.setVersion(request.getVersion());
        copy.setOpaque(request.getOpaque());
        copy.setFlag(request.getFlag());
        copy.setRemark(request.getRemark());
        copy.setSerializeTypeCurrentRPC(request.getSerializeTypeCurrentRPC());
        copy.setBody(request.getBody());
        copy.setExtFields(new HashMap<>(request.getExtFields()));
        copy.getExtFields().put(field, value);
        return copy;
    }

    /** The work on one write that may hold a long value. It reports at the end, so a failure reports no fold. */
    private final class Pass {
        private final Settings current;
        private final String topic;
        private final @Nullable SocketAddress producer;
        private final List<Runnable> reports = new ArrayList<>();

        Pass(Settings current, String topic, @Nullable SocketAddress producer) {
            this.current = current;
            this.topic = topic;
            this.producer = producer;
        }

        /** Returns the new values by key, which is none unless the topic's mode is to enforce. */
        Map<String, String> shorterValuesFor(Map<String, String> properties) {
            Map<String, String> shorter = new HashMap<>();
            String origin = topics.originOf(topic, properties);
            Mode mode = current.modeOf(origin);
            if (mode != Mode.OFF) {
                String id = properties.getOrDefault(MessageConst.PROPERTY_UNIQ_CLIENT_MESSAGE_ID_KEYIDX, "unknown");
                for (Change change : current.longValues.changesTo(properties)) {
                    reports.add(() -> records.changed(mode, origin, producer, change, id));
                    if (mode == Mode.ENFORCE) {
                        shorter.put(change.key, change.value);
                    }
                }
            }
            return shorter;
        }

        /** Edits with one character for each byte, so that bytes which are not UTF-8 stay as they are. */
        byte[] foldMember(byte[] properties) {
            if (!current.longValues.mayBeIn(properties, 0, properties.length)) {
                return properties;
            }
            Map<String, String> shorter = shorterValuesFor(PropertyText.parse(new String(properties, UTF_8)));
            Map<String, String> asBytes = new HashMap<>();
            shorter.forEach((key, value) -> asBytes.put(asBytes(key), asBytes(value)));
            return PropertyText.shorten(new String(properties, ISO_8859_1), asBytes, String::length)
                    .getBytes(ISO_8859_1);
        }

        private String asBytes(String text) {
            return new String(text.getBytes(UTF_8), ISO_8859_1);
        }

        void report() {
            try {
                reports.forEach(Runnable::run);
            } catch (Throwable e) {
                // The fold is made, and a lost record must not undo half of it.
                records.failure(e);
            }
        }
    }
}
