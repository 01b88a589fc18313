package dev.hopbound.cli;

import dev.hopbound.internal.Contexts;
import dev.hopbound.internal.MapWire;
import dev.hopbound.internal.Path;
import dev.hopbound.internal.Text;
import dev.hopbound.rocketmq.internal.Bookkeeping;
import dev.hopbound.rocketmq.internal.PropertyBudget;
import dev.hopbound.rocketmq.internal.PropertyEditor;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapPropagator;
import java.util.Comparator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts the tool's questions to the library, under the system's {@code otel.hopbound.*} settings. */
final class Judge {
    private static final int SHORTEST_LEVEL = ".1".length();

    final MapWire wire;

    private final PropertyEditor editor;

    Judge() {
        try {
            editor = PropertyEditor.of(TextMapPropagator.noop());
        } catch (IllegalArgumentException badSetting) {
            throw new UnusableInputException(badSetting.getMessage() + ".");
        }
        wire = editor.wire();
    }

    Risk riskOf(Map<String, String> properties) {
        int bytes = PropertyBudget.sizeOf(properties);
        if (bytes > PropertyBudget.BUDGET) {
            return bytes > PropertyBudget.LIMIT ? Risk.OVER_LIMIT : Risk.NEAR_LIMIT;
        }
        return properties.entrySet().stream().anyMatch(field -> wire.holdsLongPath(field.getKey(), field.getValue()))
                ? Risk.GROWING
                : Risk.OK;
    }

    /** Returns the size of a new message that copies these properties and is sent through the hooks. */
    int sizeAfterHopbound(Map<String, String> properties) {
        Context parent = Contexts.parentOf(Context.root(), wire.extract(properties));
        return PropertyBudget.sizeOf(
                editor.forSend(parent, properties, Bookkeeping.NEW_MESSAGE, PropertyBudget.BUDGET, Integer.MAX_VALUE));
    }

    /** Returns the resends that still fit if each adds one level to every path, or null if no path is growing. */
    @Nullable
    Integer resendsLeft(Map<String, String> properties) {
        double growth = 0;
        for (Map.Entry<String, String> property : properties.entrySet()) {
            Path path = wire.pathIn(property.getKey(), property.getValue());
            if (path != null && !path.isBareAnchor()) {
                double level = path.anchor != null ? SHORTEST_LEVEL : (path.length() + 1.0) / path.depth;
                // SOFATracer writes the parent's path beside the span's.
                growth += Math.max(SHORTEST_LEVEL, level) * (property.getValue().contains("pspid") ? 2 : 1);
            }
        }
        int room = Math.max(0, PropertyBudget.LIMIT - PropertyBudget.sizeOf(properties));
        return growth == 0 ? null : Integer.valueOf((int) (room / growth));
    }

    static String largestKey(Map<String, String> properties) {
        return properties.entrySet().stream()
                .max(Comparator.comparingInt(Judge::sizeOf))
                .map(Map.Entry::getKey)
                .orElse("");
    }

    static int sizeOf(Map.Entry<String, String> property) {
        return Text.fieldSize(property.getKey(), property.getValue());
    }
}
