package dev.hopbound.internal.carrier;

import dev.hopbound.internal.dialect.Field;
import dev.hopbound.internal.dialect.FieldKind;
import dev.hopbound.internal.dialect.PathField;
import dev.hopbound.internal.dialect.PathRule;
import dev.hopbound.internal.path.Anchor;
import dev.hopbound.internal.path.CallPath;
import dev.hopbound.internal.trace.Sampling;
import dev.hopbound.internal.trace.TraceIds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Folds a carrier's paths into the anchor of its sender, with no hop added and no other field touched. */
public final class PathFolder {
    private final Format format;

    public PathFolder(Format format) {
        this.format = format;
    }

    /**
     * Returns the changes to make. There are none for fields that have been folded before.
     *
     * @param longerThan values of up to so many characters are left alone
     */
    public List<Fold> fold(Map<String, String> fields, int longerThan) {
        CarrierView view = CarrierView.of(fields, format);
        Sender sender = view.dialects.paths.length == 0 ? null : ParentResolver.resolve(view, format.depthCap);
        List<Fold> folds = new ArrayList<>();
        if (sender == null) {
            return folds;
        }
        fields.forEach((key, value) -> {
            Field field = value == null || value.length() <= longerThan ? null : format.fields.find(key);
            Fold fold = field == null
                    ? null
                    : field.kind == FieldKind.PARENT_PATH
                            ? parent(field, key, value, view, sender)
                            : path(view.dialects.pathIn(field, key, value), key, sender);
            if (fold != null && !fold.value.equals(value)) {
                folds.add(fold);
            }
        });
        return folds;
    }

    private @Nullable Fold path(@Nullable PathField id, String key, Sender sender) {
        if (id == null || id.path == null || !(id.isReplaced(format.pathRule) || format.pathRule == PathRule.DROP)) {
            return null;
        }
        String folded = id.folded(format.pathRule, anchorOf(sender, id.path));
        return new Fold(key, folded == null ? "" : folded, id.path);
    }

    /** Beside an anchor, the parent is that without its last level, as its tracer would work it out. */
    private @Nullable Fold parent(Field field, String key, String value, CarrierView view, Sender sender) {
        CallPath old = CallPath.parse(value);
        for (PathField id : view.dialects.paths) {
            if (old != null && id.path != null && id.field.dialect == field.dialect) {
                if (format.pathRule == PathRule.DROP) {
                    return new Fold(key, "", old);
                }
                String anchor = anchorOf(sender, id.path).format(id.path.root);
                boolean stale = id.isReplaced(format.pathRule) || old.isLong();
                return stale ? new Fold(key, anchor.substring(0, anchor.lastIndexOf('.')), old) : null;
            }
        }
        return null;
    }

    private static Anchor anchorOf(Sender sender, CallPath path) {
        return sender.span == null
                ? new Anchor(TraceIds.validSpanId(path.digest()), sender.lineage.hops, Sampling.UNDECIDED)
                : Anchor.of(sender.span.spanId, sender.span.isSampled(), sender.lineage);
    }

    /** A field's new value, and the path that it held. */
    public static final class Fold {
        public final String key;

        /** Empty if the field is to be removed, which only the drop policy asks for. */
        public final String value;

        public final CallPath path;

        private Fold(String key, String value, CallPath path) {
            this.key = key;
            this.value = value;
            this.path = path;
        }
    }
}
