package dev.hopbound.cli.rescue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import dev.hopbound.cli.output.UnusableInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;

/** Writes files that only the user can read. */
final class PrivateFiles {
    private PrivateFiles() {}

    /** Returns once the file is whole and on disk. A run that is killed leaves no half file under this name. */
    static Path write(Path folder, String name, JsonObject json) {
        try {
            // Java 8 cannot "create" a folder that is a symbolic link.
            Path partial = createPrivate(Files.isDirectory(folder) ? folder : Files.createDirectories(folder));
            Files.write(partial, (json + "\n").getBytes(UTF_8), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            return Files.move(partial, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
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
}
