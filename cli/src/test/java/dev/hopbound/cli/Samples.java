package dev.hopbound.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageExt;

/** Messages in the layouts that RocketMQ prints. */
public final class Samples {
    private Samples() {}

    static Path incidentFile() {
        return file("incident.txt");
    }

    static Path file(String name) {
        try {
            return Paths.get(Samples.class.getResource(name).toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    static String incident() {
        return text("incident.txt");
    }

    static String text(String name) {
        try {
            return new String(Files.readAllBytes(file(name)), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String repeat(String text, int times) {
        return String.join("", Collections.nCopies(times, text));
    }

    public static String path(int levels) {
        return "1" + repeat(".1", levels - 1);
    }

    public static Map<String, String> map(String... keysAndValues) {
        Map<String, String> map = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            map.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return map;
    }

    /** As queryMsgByOffset and queryMsgById print it. */
    static String table(Map<String, String> properties) {
        StringBuilder table = new StringBuilder();
        map(
                        "OffsetID:", "7F00000100002A9F00000000051C77A0",
                        "Topic:", "orders",
                        "Tags:", "[null]",
                        "Queue ID:", "2",
                        "Queue Offset:", "41",
                        "CommitLog Offset:", "85751712",
                        "Properties:", properties.toString(),
                        "Message Body Path:", "msgbodys/7F00000100012B1C")
                .forEach((label, value) -> table.append(String.format("%-20s %s\n", label, value)));
        return table + "\n\nMessageTrack [consumerGroup=g, trackType=CONSUMED, exceptionDesc=null]";
    }

    static String logLine(Map<String, String> properties) {
        return "2026-03-02 08:15:40,112 WARN send back failed, " + message(properties) + " cause={code=13}\n";
    }

    /** As printMsg prints it. */
    static String printed(Map<String, String> properties) {
        return "minOffset=0, maxOffset=42, MessageQueue [topic=orders, brokerName=a, queueId=0]\nMSGID: 7F00 "
                + message(properties) + " BODY: {\n\"card\": \"4111\"}\n";
    }

    static String dockerRecord(String piece, String stream) {
        return new Gson().toJson(map("log", piece, "stream", stream, "time", "2026-05-06T07:08:09.123456789Z")) + "\n";
    }

    private static MessageExt message(Map<String, String> properties) {
        MessageExt message = new MessageExt();
        message.setTopic("orders");
        message.setQueueId(2);
        message.setQueueOffset(41);
        message.setBody(new byte[] {1, 2});
        MessageAccessor.setProperties(message, properties);
        return message;
    }
}
