package dev.hopbound.cli.rescue;

import dev.hopbound.cli.judge.Trims;
import java.util.Collections;
import java.util.List;

/** What a later command needs in order to get past one obstacle. */
final class Remedy {
    enum Kind {
        /** No command of this tool helps. */
        NONE,
        /** The same rescue, once the clause is true. */
        AGAIN,
        ALLOW_REORDER,
        ALLOW_REPEATS,
        WHOLE_GROUP,
        /** The rescue has done its part, so only a scan is left. */
        CHECK
    }

    static final Remedy NONE = new Remedy(Kind.NONE, "");
    static final Remedy FINISH = again("to finish the rescue");
    static final Remedy REORDER =
            new Remedy(Kind.ALLOW_REORDER, "if you accept that the copy comes after later messages");
    static final Remedy REPEATS = new Remedy(Kind.ALLOW_REPEATS, "if you accept the repeats that are counted above");
    static final Remedy WHOLE_GROUP = new Remedy(Kind.WHOLE_GROUP, "for the whole group");

    final Kind kind;

    /** Says when or why to run the command, as in "once the consumers run". */
    final String clause;

    final List<String> pathKeys;

    final Trims trims;

    private Remedy(Kind kind, String clause) {
        this(kind, clause, Collections.emptyList(), Trims.NONE);
    }

    private Remedy(Kind kind, String clause, List<String> pathKeys, Trims trims) {
        this.kind = kind;
        this.clause = clause;
        this.pathKeys = pathKeys;
        this.trims = trims;
    }

    static Remedy again(String clause) {
        return new Remedy(Kind.AGAIN, clause);
    }

    static Remedy declaring(List<String> pathKeys) {
        return new Remedy(Kind.AGAIN, "with the key of the path named", pathKeys, Trims.NONE);
    }

    static Remedy trimming(List<String> pathKeys, Trims trims) {
        return new Remedy(Kind.AGAIN, "if you accept the cuts that are named above", pathKeys, trims);
    }

    static Remedy restarting(String consumer) {
        return new Remedy(Kind.CHECK, "once you have restarted the consumer " + consumer);
    }
}
