package dev.hopbound.internal.path;

import dev.hopbound.internal.text.Ascii;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The one pass over a path: counts its separators and takes its MurmurHash64A (seed 0), eight characters at a time, in
 * linear time and constant memory. Each character counts as its low byte.
 */
final class PathDigest {
    private static final long MULTIPLIER = 0xc6a4a7935bd1e995L;
    private static final int SHIFT = 47;
    private static final int CHUNK = 256;

    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7f * EACH_BYTE;

    final int separators;
    final long digest;

    private PathDigest(int separators, long digest) {
        this.separators = separators;
        this.digest = digest;
    }

    static PathDigest of(String text, int start, int end) {
        int separators = 0;
        long hash = (end - start) * MULTIPLIER;
        int i = start;
        if (end - start >= 8) {
            // Copying a chunk and reading whole words is about twice as fast as packing characters one by one.
            byte[] chunk = new byte[Math.min(CHUNK, end - start)];
            ByteBuffer words = ByteBuffer.wrap(chunk).order(ByteOrder.LITTLE_ENDIAN);
            while (end - i >= 8) {
                int length = Math.min(CHUNK, (end - i) & ~7);
                Ascii.copyLowBytes(text, i, i + length, chunk, 0);
                for (int offset = 0; offset < length; offset += 8) {
                    long word = words.getLong(offset);
                    separators += separatorsIn(word);
                    hash = (hash ^ (shiftMix(word * MULTIPLIER) * MULTIPLIER)) * MULTIPLIER;
                }
                i += length;
            }
        }
        if (i < end) {
            long word = 0;
            for (int j = end - 1; j >= i; j--) {
                word = word << 8 | (text.charAt(j) & 0xff);
            }
            separators += separatorsIn(word);
            hash = (hash ^ word) * MULTIPLIER;
        }
        return new PathDigest(separators, shiftMix(shiftMix(hash) * MULTIPLIER));
    }

    private static long shiftMix(long value) {
        return value ^ (value >>> SHIFT);
    }

    private static int separatorsIn(long word) {
        // '^' and '~' differ in the bit 0x20 alone, so one comparison finds both.
        long dots = word ^ ('.' * EACH_BYTE);
        long others = (word | (0x20 * EACH_BYTE)) ^ ('~' * EACH_BYTE);
        return Long.bitCount(~((nonZeroBytes(dots) & nonZeroBytes(others)) | LOW_BITS));
    }

    /** Sets the top bit of each byte that is not zero. */
    private static long nonZeroBytes(long word) {
        return ((word & LOW_BITS) + LOW_BITS) | word;
    }
}
