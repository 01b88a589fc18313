package dev.hopbound.plugin;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/**
 * The body of a batch, which is its members one after another. A member has five big-endian ints (its size, a magic
 * number, a CRC, a flag and its body's length), its body, its properties' length in two bytes, and its properties.
 */
final class BatchBody {
    private static final int BODY_LENGTH_AT = 4 * Integer.BYTES;
    private static final int HEADER = 5 * Integer.BYTES;
    private static final int MALFORMED = -1;

    private BatchBody() {}

    /** Allocates nothing. A malformed batch is for the store to refuse, so the answer for one is no. */
    static boolean mayHold(LongValues longValues, byte[] body) {
        boolean found = false;
        for (int member = 0; member < body.length; ) {
            int properties = startOfProperties(body, member);
            if (properties == MALFORMED) {
                return false;
            }
            member = properties + lengthBefore(body, properties);
            found |= longValues.mayBeIn(body, properties, member);
        }
        return found;
    }

    /** Copies a well-formed body, with each member's properties as the editor returns them, which is no longer. */
    static byte[] edit(byte[] body, UnaryOperator<byte[]> editor) {
        ByteArrayOutputStream edited = new ByteArrayOutputStream();
        for (int member = 0; member < body.length; ) {
            int properties = startOfProperties(body, member);
            int end = properties + lengthBefore(body, properties);
            byte[] replacement = editor.apply(Arrays.copyOfRange(body, properties, end));
            int saved = end - properties - replacement.length;
            ByteBuffer copy = ByteBuffer.allocate(end - member - saved)
                    .put(body, member, properties - Short.BYTES - member)
                    .putShort((short) replacement.length)
                    .put(replacement)
                    .putInt(0, intAt(body, member) - saved);
            edited.write(copy.array(), 0, copy.capacity());
            member = end;
        }
        return edited.toByteArray();
    }

    /** Goes by the two lengths, as the store does, and not by the member's size. */
    private static int startOfProperties(byte[] body, int member) {
        int room = body.length - member - HEADER - Short.BYTES;
        int bodyLength = room < 0 ? -1 : intAt(body, member + BODY_LENGTH_AT);
        if (bodyLength < 0 || bodyLength > room) {
            return MALFORMED;
        }
        int properties = member + HEADER + bodyLength + Short.BYTES;
        return lengthBefore(body, properties) <= room - bodyLength ? properties : MALFORMED;
    }

    /** Unsigned, so that a member of up to 65,535 bytes is saved if its client has let it through. */
    private static int lengthBefore(byte[] body, int properties) {
        return (body[properties - 2] & 0xff) << 8 | (body[properties - 1] & 0xff);
    }

    private static int intAt(byte[] body, int index) {
        return body[index] << 24
                | (body[index + 1] & 0xff) << 16
                | (body[index + 2] & 0xff) << 8
                | (body[index + 3] & 0xff);
    }
}
