package dev.hopbound.rocketmq.internal;

import dev.hopbound.internal.FieldPlan;
import dev.hopbound.internal.MapWire;
import io.opentelemetry.context.Context;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message's properties after an edit, and what they were before.
 *
 * <p>Hopbound gives a message a new map and never changes the old one, which other messages and threads may share.
 * The memory of the edit lets a retry, or a second send of the same object, start from what the application gave.
 */
public final class EditedProperties extends HashMap<String, String> {
    private static final long serialVersionUID = 1L;

    private static final int W3C_FIELDS = 2;

    final transient Map<String, String> original;
    /** Written last, so that a thread that is handed this map without a lock sees its entries. */
    private transient volatile @Nullable FieldPlan written;

    /** The message that was sent with this map, if one was. */
    private transient @Nullable Object sentOn;
    /** Whether every tracing field was taken off, as opposed to some being folded. */
    transient boolean stripped;
    /** Whether the original has any key that the propagator knows. */
    transient boolean hadTracingKeys;
    /** No less than the bytes of the entries before the tracing fields are added. */
    transient long sizeBound;

    private transient int countWithoutPath = -1;
    private transient @Nullable Context caller;

    EditedProperties(Map<String, String> original) {
        super((original.size() + 3) * 4 / 3);
        this.original = original;
    }

    /** Returns the context that the message was prepared under. */
    public static @Nullable Context callerOf(@Nullable Map<String, String> properties) {
        return properties instanceof EditedProperties ? ((EditedProperties) properties).caller : null;
    }

    /** Returns whether an earlier delivery or send has already reported the folding of this map's path. */
    public static boolean isReported(@Nullable Map<String, String> properties) {
        return properties instanceof EditedProperties && ((EditedProperties) properties).caller == null;
    }

    public void setCaller(@Nullable Context caller) {
        this.caller = caller;
    }

    public void setSentOn(Object message) {
        sentOn = message;
    }

    public int shedBaggage() {
        FieldPlan plan = written;
        return plan == null ? 0 : plan.shedBaggage();
    }

    /** Returns whether tracing fields were left out for want of room. */
    public boolean isSqueezed() {
        FieldPlan plan = written;
        return plan != null && plan.isSqueezed();
    }

    /** Returns false if the map had no path when it was edited and has gained no key since. */
    public boolean mayHavePath() {
        return size() != countWithoutPath;
    }

    /** Returns a copy with the bookkeeping that the edit took off, for a message that its consumer still holds. */
    public EditedProperties withBookkeeping() {
        EditedProperties restored = new EditedProperties(original);
        restored.putAll(this);
        original.forEach((key, value) -> {
            if (Bookkeeping.NEW_MESSAGE.isStale(key)) {
                restored.putIfAbsent(key, value);
            }
        });
        restored.sentOn = sentOn;
        restored.stripped = stripped;
        restored.written = written;
        return restored;
    }

    EditedProperties apply(FieldPlan plan) {
        for (int i = 0; i < plan.count(); i++) {
            if (plan.value(i).isEmpty()) {
                remove(plan.key(i));
            } else {
                put(plan.key(i), plan.value(i));
            }
        }

        countWithoutPath = !hadTracingKeys && plan.count() == W3C_FIELDS ? size() : -1;
        written = plan;
        return this;
    }

    boolean wasSentOnAnother(Object message) {
        return sentOn != null && sentOn != message;
    }

    /** Takes the edit back, except where the application or another hook has changed a field since. */
    Map<String, String> undo(MapWire wire) {
        FieldPlan plan = written;
        Map<String, String> undone = new HashMap<>(this);
        boolean intact = true;
        for (int i = 0; plan != null && i < plan.count(); i++) {
            String key = plan.key(i);
            boolean unchanged = plan.value(i).isEmpty() ? !undone.containsKey(key) : undone.remove(key, plan.value(i));
            if (unchanged && original.get(key) != null) {
                undone.put(key, original.get(key));
            }
            intact &= unchanged;
        }
        // What the edit left off must not come back once the application has had its say.
        if (stripped && intact) {
            original.forEach((key, value) -> {
                if (value != null && wire.owns(key, value)) {
                    undone.putIfAbsent(key, value);
                }
            });
        }
        return undone;
    }

    /** A serialized message must be readable where Hopbound is not. */
    private Object writeReplace() {
        return new HashMap<>(this);
    }
}
