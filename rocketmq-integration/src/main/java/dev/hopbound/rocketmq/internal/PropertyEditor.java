package dev.hopbound.rocketmq.internal;

import dev.hopbound.HopboundPropagator;
import dev.hopbound.internal.FieldPlan;
import dev.hopbound.internal.MapWire;
import dev.hopbound.internal.Text;
import dev.hopbound.internal.Wire;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapPropagator;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rewrites the tracing fields of a property map within a budget. It never changes the map that it is given. */
public final class PropertyEditor {
    /** Some brokers store these and some do not. Were they counted, what fits could differ from hop to hop. */
    private static final String[] UNCOUNTED = {"WAIT", "POP_CK", "CLUSTER"};

    private final MapWire wire;

    private PropertyEditor(MapWire wire) {
        this.wire = wire;
    }

    /** Uses the settings of the Hopbound propagator in this one; if there is none, the system's settings. */
    public static PropertyEditor of(TextMapPropagator propagator) {
        Wire wire = Wire.find(propagator);
        return wire != null ? new PropertyEditor(wire.forMaps()) : of(HopboundPropagator.create());
    }

    public MapWire wire() {
        return wire;
    }

    /** Returns the properties as the application gave them, before any edit by an earlier attempt. */
    public Map<String, String> given(@Nullable Map<String, String> properties) {
        if (properties == null) {
            return Collections.emptyMap();
        }
        return properties instanceof EditedProperties ? ((EditedProperties) properties).undo(wire) : properties;
    }

    /** Returns the properties as this message was delivered with them, before an earlier delivery or its own resend. */
    public Map<String, String> delivered(Object message, @Nullable Map<String, String> properties) {
        // Only a test hands a sent map on without a broker in between, and it means the map as it is.
        return properties instanceof EditedProperties && ((EditedProperties) properties).wasSentOnAnother(message)
                ? new HashMap<>(properties)
                : given(properties);
    }

    /** Returns what is left without tracing fields and stale bookkeeping. */
    public EditedProperties applicationsOwn(Map<String, String> properties, Bookkeeping bookkeeping) {
        EditedProperties own = new EditedProperties(properties);
        own.stripped = true;
        for (Map.Entry<String, String> property : properties.entrySet()) {
            String key = property.getKey();
            String value = property.getValue();
            boolean known = wire.knows(key);
            own.hadTracingKeys |= known;
            if (value != null && !(known ? wire.owns(key, value) : bookkeeping.isStale(key))) {
                own.put(key, value);
                own.sizeBound += PropertyBudget.upperBound(key, value);
            }
        }
        bookkeeping.resetWait(properties, own);
        return own;
    }

    /** Returns the context of the properties that {@code own} was made from. */
    public Context extract(EditedProperties own) {
        return own.hadTracingKeys ? wire.extract(own.original) : Context.root();
    }

    /** Adds this context to the application's own properties. */
    public EditedProperties inject(Context context, EditedProperties own, int budget, int maxCount) {
        int maxFields = maxCount - own.size();
        FieldPlan plan = wire.planSend(context, own, (int) Math.max(0, budget - own.sizeBound), maxFields);
        if (plan.isSqueezed()) {
            plan = wire.planSend(context, own, budget - countedSize(own), maxFields);
        }
        return own.apply(plan);
    }

    /** Returns the properties with this context in place of whatever tracing fields they had. */
    public EditedProperties forSend(
            Context context, Map<String, String> properties, Bookkeeping bookkeeping, int budget, int maxCount) {
        return inject(context, applicationsOwn(properties, bookkeeping), budget, maxCount);
    }

    /** Returns the properties with every path folded and no hop added, for a send that another tracer handles. */
    public EditedProperties boundForSend(
            Context extracted, Map<String, String> properties, Bookkeeping bookkeeping, int budget) {
        return bound(extracted, properties, wire.planFolded(extracted, properties, true), bookkeeping, budget);
    }

    /** Returns smaller properties that say the same, or null if there is nothing to gain. */
    public @Nullable EditedProperties compact(Context extracted, Map<String, String> properties) {
        FieldPlan folded = wire.planFolded(extracted, properties, false);
        return folded.count() == 0 && !PropertyBudget.exceeds(properties, PropertyBudget.BUDGET)
                ? null
                : bound(extracted, properties, folded, Bookkeeping.CURRENT, PropertyBudget.BUDGET);
    }

    /** Like {@link #compact}, but always returns a map of the message's own, which remembers the caller. */
    public EditedProperties prepare(Map<String, String> properties, Context caller) {
        Context extracted = wire.extract(properties);
        FieldPlan folded = wire.planFolded(extracted, properties, false);
        EditedProperties prepared = bound(extracted, properties, folded, Bookkeeping.CURRENT, PropertyBudget.BUDGET);
        prepared.setCaller(caller);
        return prepared;
    }

    private EditedProperties bound(
            Context extracted, Map<String, String> properties, FieldPlan folded, Bookkeeping bookkeeping, int budget) {
        EditedProperties edited = new EditedProperties(properties);
        properties.forEach((key, value) -> {
            if (!bookkeeping.isStale(key)) {
                edited.put(key, value);
            }
        });
        bookkeeping.resetWait(properties, edited);
        edited.hadTracingKeys = true;
        edited.apply(folded);
        if (!PropertyBudget.exceeds(edited, budget)) {
            return edited;
        }
        EditedProperties own = applicationsOwn(properties, bookkeeping);
        return own.apply(wire.planRestated(extracted, own, budget - countedSize(own)));
    }

    private static int countedSize(Map<String, String> properties) {
        int size = PropertyBudget.sizeOf(properties);
        for (String key : UNCOUNTED) {
            String value = properties.get(key);
            // The reserve covers them only as long as they are of the usual size.
            size -= value == null || value.length() > 128 ? 0 : Text.fieldSize(key, value);
        }
        return size;
    }
}
