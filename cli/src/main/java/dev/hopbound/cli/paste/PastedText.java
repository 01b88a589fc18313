package dev.hopbound.cli.paste;

import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The input as text, with line ends unified and colour codes taken out. It is held in blocks, since making one string
 * of a large log takes several times the log's size in memory.
 */
public final class PastedText implements CharSequence {
    private static final int BLOCK_BITS = 15;
    private static final int BLOCK_LENGTH = 1 << BLOCK_BITS;
    private static final Pattern COLOUR = Pattern.compile("\u001b\\[[0-9;]{0,20}+[mK]");
    private static final int MAX_COLOUR_LENGTH = 23;

    private final String[] blocks;
    private final int length;
    private final boolean hadColours;

    private PastedText(List<String> blocks, int length, boolean hadColours) {
        this.blocks = blocks.toArray(new String[0]);
        this.length = length;
        this.hadColours = hadColours;
    }

    static PastedText of(String text) {
        return new Builder(false).append(text).build();
    }

    static PastedText read(Reader reader) throws IOException {
        Builder text = new Builder(false);
        char[] buffer = new char[BLOCK_LENGTH];
        for (int count; (count = reader.read(buffer)) >= 0; ) {
            text.append(CharBuffer.wrap(buffer, 0, count));
        }
        return text.build();
    }

    boolean hadColours() {
        return hadColours;
    }

    @Override
    public int length() {
        return length;
    }

    @Override
    public char charAt(int index) {
        return blocks[index >>> BLOCK_BITS].charAt(index & (BLOCK_LENGTH - 1));
    }

    @Override
    public String subSequence(int start, int end) {
        return new StringBuilder(end - start).append(this, start, end).toString();
    }

    /** Returns the position of the next line break, or the end of the text. */
    int lineEnd(int from) {
        int end = from;
        while (end < length && charAt(end) != '\n') {
            end++;
        }
        return end;
    }

    /** Returns the characters that lead up to a position, at most so many. */
    String before(int position, int count) {
        return subSequence(Math.max(0, position - count), position);
    }

    Reader reader(int start, int end) {
        return new Reader() {
            private int position = start;

            @Override
            public int read(char[] into, int offset, int wanted) {
                int count = Math.min(wanted, end - position);
                for (int i = 0; i < count; i++) {
                    into[offset + i] = charAt(position++);
                }
                return count == 0 && wanted > 0 ? -1 : count;
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public String toString() {
        return subSequence(0, length);
    }

    static final class Builder {
        private final List<String> blocks = new ArrayList<>();
        private final StringBuilder open = new StringBuilder();
        private boolean hadColours;
        private int escape = -1;
        private int previous = -1;

        Builder(boolean hadColours) {
            this.hadColours = hadColours;
        }

        Builder append(CharSequence text) {
            for (int i = 0; i < text.length(); previous = text.charAt(i++)) {
                char c = text.charAt(i);
                if ((c == '\n' && previous == '\r') || (c == '\uFEFF' && previous < 0)) {
                    continue;
                }
                escape = c == '\u001b' ? open.length() : open.length() - escape > MAX_COLOUR_LENGTH ? -1 : escape;
                open.append(c == '\r' ? '\n' : c);
                if (escape >= 0
                        && COLOUR.matcher(open).region(escape, open.length()).matches()) {
                    open.setLength(escape);
                    escape = -1;
                    hadColours = true;
                }
                // The end stays open, as it may be the start of a colour code.
                if (open.length() > BLOCK_LENGTH + MAX_COLOUR_LENGTH) {
                    blocks.add(open.substring(0, BLOCK_LENGTH));
                    open.delete(0, BLOCK_LENGTH);
                    escape = Math.max(-1, escape - BLOCK_LENGTH);
                }
            }
            return this;
        }

        PastedText build() {
            int length = blocks.size() * BLOCK_LENGTH + open.length();
            for (int start = 0; start < open.length(); start += BLOCK_LENGTH) {
                blocks.add(open.substring(start, Math.min(open.length(), start + BLOCK_LENGTH)));
            }
            return new PastedText(blocks, length, hadColours);
        }
    }
}
