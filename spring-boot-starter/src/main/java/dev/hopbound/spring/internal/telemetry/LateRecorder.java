package dev.hopbound.spring.internal.telemetry;

import dev.hopbound.rocketmq.internal.Metric;
import dev.hopbound.rocketmq.internal.Recorder;
import io.opentelemetry.api.common.Attributes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Holds back what is measured until the one recorder has been chosen. */
final class LateRecorder implements Recorder {
    private static final Logger logger = Logger.getLogger(LateRecorder.class.getName());

    /** Only a client that starts during its bean's initialization measures anything so early. */
    private static final int MAX_HELD_BACK = 10_000;

    private final List<Consumer<Recorder>> heldBack = new ArrayList<>();
    private volatile @Nullable Recorder target;

    synchronized void sendTo(Recorder chosen) {
        target = chosen;
        try {
            heldBack.forEach(measurement -> measurement.accept(chosen));
        } catch (RuntimeException | LinkageError e) {
            logger.log(Level.WARNING, "Hopbound could not record what it measured during start-up", e);
        }
        heldBack.clear();
    }

    @Override
    public void record(Metric metric, double value, Attributes attributes) {
        Recorder chosen = target;
        if (chosen != null) {
            chosen.record(metric, value, attributes);
        } else {
            holdBack(recorder -> recorder.record(metric, value, attributes));
        }
    }

    private synchronized void holdBack(Consumer<Recorder> measurement) {
        if (target != null) {
            measurement.accept(target);
        } else if (heldBack.size() < MAX_HELD_BACK) {
            heldBack.add(measurement);
        }
    }
}
