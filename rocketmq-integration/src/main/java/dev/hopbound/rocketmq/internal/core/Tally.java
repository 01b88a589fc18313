package dev.hopbound.rocketmq.internal.core;

import dev.hopbound.Chain;
import dev.hopbound.internal.ReceivedState;
import dev.hopbound.internal.dialect.FieldTable;
import dev.hopbound.internal.text.Ascii;
import io.opentelemetry.context.Context;
import org.jspecify.annotations.Nullable;

/**
 * Which of a chain's hops count. It has none until it is delivered on a topic without a limit, and until then all do.
 *
 * <p>On the wire it is two numbers of eight digits: the deliveries on topics with a limit since then, and the chain's
 * hops when it was last delivered on an exempt topic.
 */
public final class Tally {
    private static final int DIGITS = 8;
    private static final Tally EMPTY = new Tally(0, 0);

    private final int limited;
    private final int exemptAt;

    private Tally(int limited, int exemptAt) {
        this.limited = limited;
        this.exemptAt = exemptAt;
    }

    /** Returns how many of a delivered message's hops count against a limit that is set. */
    public static int againstLimit(Context delivered, int hops) {
        Tally tally = in(delivered);
        return Math.min(sinceParking(delivered, hops), tally == null ? hops : tally.limited);
    }

    /** Returns how many count where none is set. */
    public static int againstDefault(Context delivered, int hops) {
        Tally tally = in(delivered);
        return Math.min(sinceParking(delivered, hops), tally == null ? hops : since(tally.exemptAt, hops));
    }

    public static int sinceParking(Context delivered, int hops) {
        return since(ReceivedState.orNothing(delivered).parkedAt(), hops);
    }

    /** Returns a message's context with the tally that it has once it is delivered. */
    static Context afterDelivery(Context extracted, Counting counting) {
        if (counting == Counting.NONE) {
            return extracted;
        }
        Tally came = in(extracted);
        if (counting == Counting.LIMITED && came == null) {
            return extracted;
        }
        Tally before = came == null ? EMPTY : came;
        int hops = Chain.fromContext(extracted).getHops();
        Tally after = new Tally(
                Math.min(hops, before.limited + (counting == Counting.LIMITED ? 1 : 0)),
                counting == Counting.EXEMPT ? hops : before.exemptAt);
        return hops == 0 ? extracted : after.putInto(extracted);
    }

    static @Nullable Tally in(Context context) {
        String text = ReceivedState.orNothing(context).mark(FieldTable.TALLY);
        if (text == null || text.length() != 2 * DIGITS) {
            return null;
        }
        int limited = Ascii.parseDecimal(text, 0, DIGITS);
        int exemptAt = Ascii.parseDecimal(text, DIGITS, text.length());
        return limited < 0 || exemptAt < 0 ? null : new Tally(limited, exemptAt);
    }

    private Context putInto(Context context) {
        return context.with(ReceivedState.orNothing(context).withMark(FieldTable.TALLY_FIELD, toString()));
    }

    /** Returns whether a delivery on such a topic would work out the same without it. So a loop there does not grow. */
    boolean goesWithoutSaying(Counting destination) {
        return limited == 0 && (destination == Counting.EXEMPT || (destination == Counting.UNLIMITED && exemptAt == 0));
    }

    @Override
    public String toString() {
        byte[] digits = new byte[2 * DIGITS];
        Ascii.writeDecimal(limited, digits, 0, DIGITS);
        Ascii.writeDecimal(exemptAt, digits, DIGITS, digits.length);
        return Ascii.toString(digits);
    }

    /** A mark past the chain's hops is from before a service that lost the count. */
    private static int since(int mark, int hops) {
        return mark <= hops ? hops - mark : hops;
    }
}
