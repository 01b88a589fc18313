package dev.hopbound.plugin;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageExtBatch;

/** A folder with given settings, and what it logs. */
class Rig implements Log {
    static final Topics TOPICS = new Topics(
            Arrays.asList("orders", "big_orders")::contains,
            Arrays.asList("shop", "shop_big_x", "shop_big_orders")::contains);

    final List<String> lines = new ArrayList<>();
    final AtomicLong nanos = new AtomicLong();
    final Records records = new Records(this, nanos::get);
    final MessageFolder folder;

    Rig(String settingsText) {
        try {
            Settings settings = Settings.parse(settingsText);
            folder = new MessageFolder(() -> settings, TOPICS, records);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String path(int levels) {
        return String.join(".", Collections.nCopies(levels, "1"));
    }

    /** Returns the text of these keys and values. */
    static String text(String... keysAndValues) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < keysAndValues.length; i++) {
            text.append(keysAndValues[i]).append(i % 2 == 0 ? '\u0001' : '\u0002');
        }
        return text.toString();
    }

    static MessageExt message(String topic, String text) {
        MessageExt message = new MessageExt();
        message.setTopic(topic);
        message.setBornHost(new InetSocketAddress(InetAddress.getLoopbackAddress(), 4711));
        MessageAccessor.setProperties(message, MessageDecoder.string2messageProperties(text));
        return message;
    }

    static MessageExtBatch batch(byte[] body) {
        MessageExtBatch batch = new MessageExtBatch();
        batch.setTopic("orders");
        batch.setBody(body);
        return batch;
    }

    String fold(String topic, String text) {
        return folder.fold(message(topic, text), text);
    }

    byte[] foldBatch(byte[] body) {
        MessageExtBatch batch = batch(body);
        folder.fold(batch);
        return batch.getBody();
    }

    @Override
    public void info(String text) {
        lines.add("INFO " + text);
    }

    @Override
    public void warn(String text, Throwable cause) {
        lines.add("WARN " + text + (cause == null ? "" : ": " + cause));
    }
}
