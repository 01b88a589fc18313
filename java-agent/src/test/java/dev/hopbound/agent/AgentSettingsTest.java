package dev.hopbound.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentSettingsTest {
    @Test
    void aMisspeltNameInTheAgentsFileGetsAWarning(@TempDir Path folder) throws IOException {
        Path file = Files.write(
                folder.resolve("agent.properties"),
                Arrays.asList("otel.hopbound.rocketmq.bound-only=true", "otel.hopbound.depth.cup=5"));
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        StreamHandler handler = new StreamHandler(log, new SimpleFormatter());
        Logger logger = Logger.getLogger("dev.hopbound.HopboundPropagator");
        logger.addHandler(handler);
        try {
            AgentSettings.checkNamesIn(file.toString());
            AgentSettings.checkNamesIn(folder.resolve("missing").toString());
        } finally {
            logger.removeHandler(handler);
            handler.close();
        }

        assertThat(log.toString("UTF-8"))
                .containsOnlyOnce("is not a setting")
                .contains("depth.cup is not a setting. The nearest is otel.hopbound.depth.cap");
    }
}
