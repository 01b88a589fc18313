package dev.hopbound.cli.rescue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import dev.hopbound.cli.cluster.StoredMessage;
import dev.hopbound.cli.output.UnusableInputException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.Collections;

/** Keeps each original in a file that only the user can read, as JSON that {@code inspect} reads. */
final class Originals {
    private Originals() {}

    /** Returns once the file is whole and on disk. Saving a message again replaces its file. */
    static Path save(StoredMessage message, Path folder) {
        return write(
                folder,
                "hopbound-" + message.envelope.offsetId + "-" + message.offset + ".json",
                toJson(message).toString());
    }

    static Path write(Path folder, String name, String text) {
        Path file = folder.resolve(name);
        try {
            Path partial = createPrivate(Files.isDirectory(folder) ? folder : Files.createDirectories(folder));
            try (FileChannel channel = FileChannel.open(partial, StandardOpenOption.WRITE)) {
                for (ByteBuffer json = UTF_8.encode(text + "\n"); json.hasRemaining(); ) {
                    channel.write(json);
                }
                channel.force(true);
            }
            return Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UnusableInputException(
                    "Cannot save the original in " + folder + " (" + e + "). Name another --save-dir.");
        }
    }

    private static Path createPrivate(Path folder) throws IOException {
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            return Files.createTempFile(
                    folder,
                    "hopbound-",
                    ".partial",
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        }
        Path file = Files.createTempFile(folder, "hopbound-", ".partial");
        AclFileAttributeView access = Files.getFileAttributeView(file, AclFileAttributeView.class);
        if (access == null) {
            throw new IOException("this file system cannot keep a file from other users");
        }
        access.setAcl(Collections.singletonList(AclEntry.newBuilder()
                .setType(AclEntryType.ALLOW)
                .setPrincipal(access.getOwner())
                .setPermissions(AclEntryPermission.values())
                .build()));
        return file;
    }

    private static JsonObject toJson(StoredMessage message) {
        JsonObject properties = new JsonObject();
        // As a consumer gets them, so that inspect gives the verdict that a scan gave. The record has them as stored.
        message.delivered.forEach(properties::addProperty);
        JsonObject json = new JsonObject();
        json.addProperty("topic", message.queue.topic);
        json.addProperty("brokerName", message.queue.broker.name);
        json.addProperty("queueId", message.queue.id);
        json.addProperty("queueOffset", message.offset);
        json.addProperty("offsetMsgId", message.envelope.offsetId);
        json.addProperty("flag", message.envelope.flag);
        json.addProperty("sysFlag", message.envelope.sysFlag);
        json.add("properties", properties);
        json.addProperty("bodyBase64", Base64.getEncoder().encodeToString(message.body()));
        json.addProperty("recordBase64", Base64.getEncoder().encodeToString(message.record()));
        return json;
    }
}
