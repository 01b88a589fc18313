package dev.hopbound.internal.path;

import dev.hopbound.internal.text.AsciiSet;
import org.jspecify.annotations.Nullable;

/**
 * .NET's hierarchical id, as in {@code |7d20aa41-03c9.1.5e0d19b7_1.}. Each request ends its node with a dot, so the dots
 * count the hops.
 *
 * <pre>{@code
 * request-id = "|" root "." *( *node-char ( "." / "_" / "#" ) )
 * root       = 1*88( node-char / "_" / "#" )
 * node-char  = ALPHA / DIGIT / "+" / "/" / "=" / "-"
 * }</pre>
 */
public final class RequestId {
    /** With an anchor behind it, the id stays under 128 characters. */
    public static final int MAX_ROOT_LENGTH = 88;

    private static final String ENDS = "._#";
    private static final AsciiSet CHARACTERS = AsciiSet.printableExcept(" !\"$%&'()*,:;<>?@[\\]^`{|}~");

    private RequestId() {}

    /** Returns null for any other value, which is the application's. */
    public static @Nullable CallPath parse(String value) {
        if (!value.startsWith("|")) {
            return null;
        }
        int end = value.length() - 1;
        int rootEnd = value.indexOf('.');
        if (rootEnd < 2 || rootEnd > 1 + MAX_ROOT_LENGTH || ENDS.indexOf(value.charAt(end)) < 0) {
            return null;
        }
        for (int i = 1; i < end; i++) {
            if (!CHARACTERS.contains(value.charAt(i))) {
                return null;
            }
        }
        Anchor anchor = Anchor.parse(value, rootEnd, end);
        return new CallPath(value, 1, end, "", value.substring(1, rootEnd), anchor, CallPath.REQUEST_ID);
    }

    /** Returns the id of a root and any levels after it, which are joined by dots. */
    public static String format(String levels) {
        return '|' + levels + '.';
    }
}
