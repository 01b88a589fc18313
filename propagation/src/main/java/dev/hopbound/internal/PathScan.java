package dev.hopbound.internal;

/**
 * The one pass over a path: counts its separators and takes its MurmurHash64A (seed 0), eight characters at a time, in
 * linear time and constant memory. Each character counts as its low byte.
 */
final class PathScan {
    private static final long MULTIPLIER = 0xc6a4a7935bd1e995L;
    private static final int SHIFT = 47;
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7f * EACH_BYTE;

    final int separators;
    final long digest;

    private PathScan(int separators, long digest) {
        this.separators = separators;
        this.digest = digest;
    }

    static PathScan of(String text, int start, int end) {
        int separators = 0;
        long hash = (end - start) * MULTIPLIER;
        int i = start;
        for (; i <= end - 8; i += 8) {
            long word = byteAt(text, i)
                    | byteAt(text, i + 1) << 8
                    | byteAt(text, i + 2) << 16
                    | byteAt(text, i + 3) << 24
                    | byteAt(text, i + 4) << 32
                    | byteAt(text, i + 5) << 40
                    | byteAt(text, i + 6) << 48
                    | byteAt(text, i + 7) << 56;
            separators += separatorsIn(word);
            hash = (hash ^ (shiftMix(word * MULTIPLIER) * MULTIPLIER)) * MULTIPLIER;
        }
        if (i < end) {
            long word = 0;
            for (int j = end - 1; j >= i; j--) {
                word = word << 8 | byteAt(text, j);
            }
            separators += separatorsIn(word);
            hash = (hash ^ word) * MULTIPLIER;
        }
        return new PathScan(separators, shiftMix(shiftMix(hash) * MULTIPLIER));
    }

    private static long byteAt(String text, int index) {
        return text.charAt(index) & 0xff;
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
