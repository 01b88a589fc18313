package dev.hopbound;

import static java.util.Objects.requireNonNull;

import dev.hopbound.internal.Adoption;
import dev.hopbound.internal.Codec;
import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.Extractor;
import dev.hopbound.internal.Injection;
import dev.hopbound.internal.carrier.CarrierView;
import dev.hopbound.internal.carrier.Format;
import dev.hopbound.internal.carrier.PathFolder;
import dev.hopbound.internal.dialect.Medium;
import io.opentelemetry.context.Context;
import java.util.Collections;
import java.util.Map;

/**
 * Keeps the tracing headers of one kind of message bounded, also where the application copies them into its next
 * message. Get one from {@link HopboundPropagator#editor}.
 *
 * <p>It edits a message in place, makes no spans, and changes no header of the application's unless a trim rule names
 * it. It is immutable and thread-safe, and throws nothing at run time but errors that are fatal to the JVM.
 *
 * @param <M> the message, or its headers
 */
public final class HeaderEditor<M> {
    private final Codec codec;
    private final Format format;
    private final GuardedCarrier<M> carrier;
    private final SizeLimits limits;

    HeaderEditor(Codec codec, Format format, GuardedCarrier<M> carrier, SizeLimits limits) {
        this.codec = codec;
        this.format = format;
        this.carrier = carrier;
        this.limits = requireNonNull(limits, "limits");
    }

    /** Returns an editor with other limits, as for a message whose body leaves less room. It is cheap to make. */
    public HeaderEditor<M> withLimits(SizeLimits limits) {
        return limits == this.limits ? this : new HeaderEditor<>(codec, format, carrier, limits);
    }

    /**
     * Returns an editor that gives an old tracer its context under the keys that it reads on this transport. Without
     * one, it writes those of both HTTP and RocketMQ.
     */
    public HeaderEditor<M> withTransport(Transport transport) {
        Medium medium = Medium.valueOf(requireNonNull(transport, "transport").name());
        return new HeaderEditor<>(codec, format.on(medium), carrier, limits);
    }

    /** Returns the context that a message holds, or the root context if it holds none. */
    public Context extract(M message) {
        return extract(Context.root(), message);
    }

    /** Returns {@code context} with what a message holds, as a propagator's {@code extract} does. */
    public Context extract(Context context, M message) {
        return codec.extract(context == null ? Context.root() : context, message, carrier);
    }

    /**
     * Returns the context to start a producer span under. Its parent is the current span, or with none, the message's
     * sender. It has the baggage and the formats of both contexts, and the higher hop count.
     *
     * @param extracted what {@link #extract} returns for the message that is about to be sent
     */
    public Context parentOf(Context current, Context extracted) {
        try {
            return Contexts.parentOf(current, extracted, true);
        } catch (Throwable e) {
            codec.guard.failed("Reading the current context", e);
            return extracted;
        }
    }

    /**
     * Readies a message for sending: removes its tracing headers, writes the context one hop on, and sheds what does
     * not fit. What the message held is taken in as by {@link #parentOf}, unless the context has come from there. A
     * context with no trace starts a chain, so that a later service with a tracer adds no bytes.
     *
     * <p>A call is one hop, also if an old tracer has extended the path for it, or it is injected again for a failover.
     */
    public Edit inject(Context context, M message) {
        Editing<M> editing = new Editing<>(message, carrier);
        try {
            trim(editing);
            return rewrite(editing, carrier.knownFields(message), context, 1);
        } catch (Throwable e) {
            try {
                codec.guard.failed("Injecting the context", e);
            } finally {
                fold(editing, true);
            }
            return editing.changed ? Edit.WHOLE : Edit.NONE;
        }
    }

    /**
     * Bounds a message that another tracer sends: folds each path into an anchor, leaves one value of each tracing
     * header, and sheds what does not fit. It adds no hop, and a second call changes nothing.
     */
    public Edit bound(M message) {
        return fold(new Editing<>(message, carrier), true);
    }

    /**
     * Makes a received message smaller, for code that resends it unseen. It is {@link #bound}, except that it leaves a
     * path that is still shorter than an anchor. Call {@link #extract} first, so that a span can record the old path.
     */
    public Edit compact(M message) {
        return fold(new Editing<>(message, carrier), false);
    }

    private Edit fold(Editing<M> editing, boolean evenIfLonger) {
        try {
            trim(editing);
            KnownFields known = carrier.knownFields(editing.message);
            if (!known.piledUp.isEmpty()) {
                CarrierView view = CarrierView.of(known.values, format);
                known.piledUp.forEach(key -> editing.keepOnce(key, known, view));
            }
            for (PathFolder.Fold fold : new PathFolder(format).fold(known.values, 0)) {
                if (fold.value.isEmpty()) {
                    editing.remove(fold.key);
                } else if (evenIfLonger
                        || fold.value.length()
                                < requireNonNull(known.values.get(fold.key)).length()) {
                    editing.accept(fold.key, fold.value);
                }
            }
            if (!known.values.isEmpty() && !carrier.fits(editing.message, limits) && hasAnyToShed(known)) {
                return rewrite(editing, carrier.knownFields(editing.message), Context.root(), 0);
            }
        } catch (Throwable e) {
            codec.guard.failed("Folding a path", e);
        }
        return editing.changed ? Edit.WHOLE : Edit.NONE;
    }

    private boolean hasAnyToShed(KnownFields known) {
        CarrierView view = CarrierView.of(known.values, format);
        return known.values.entrySet().stream().anyMatch(field -> view.isOurs(field.getKey(), field.getValue()));
    }

    private void trim(Editing<M> editing) {
        try {
            if (!format.trim.isEmpty()) {
                new Trimmer<>(editing, carrier).apply(format);
            }
        } catch (Throwable e) {
            codec.guard.failed("Trimming a header", e);
        }
    }

    /** @param hop 1 for a send, or 0 to say again what the message says, within less room */
    private Edit rewrite(Editing<M> editing, KnownFields known, Context context, int hop) {
        Context outgoing = context;
        Map<String, String> kept = Collections.emptyMap();
        if (!known.isEmpty()) {
            CarrierView view = CarrierView.of(known.values, format);
            if (hop == 0) {
                outgoing = Contexts.asSent(Extractor.extract(context, view, format));
            } else if (!Adoption.isIn(context)) {
                outgoing = Contexts.parentOf(context, Extractor.extract(Context.root(), view, format), true);
            }
            kept = editing.strip(known, view);
        }
        Injection injection = new Injection(outgoing, hop, hop > 0, kept, format);

        // Nearly every message has room, so the fields are written first and measured after.
        injection.write(0, editing);
        int step = 0;
        if (editing.changed && !carrier.fits(editing.message, limits)) {
            injection.write(0, (key, value) -> editing.remove(key));
            step = firstStepThatFits(injection, carrier.roomOn(editing.message, limits));
            injection.write(step, editing);
        }
        int shedBaggage = injection.shedBaggage(step);
        return editing.changed && step == 0 && shedBaggage == 0
                ? Edit.WHOLE
                : new Edit(editing.changed, step > 0, shedBaggage);
    }

    /** Each step only removes, so a binary search finds the first, and the work stays near linear in the baggage. */
    private static int firstStepThatFits(Injection injection, Room room) {
        int low = 1;
        for (int high = injection.lastStep(); low < high; ) {
            int middle = (low + high) >>> 1;
            Room left = room.copy();
            injection.write(middle, left);
            if (left.isOverdrawn()) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
