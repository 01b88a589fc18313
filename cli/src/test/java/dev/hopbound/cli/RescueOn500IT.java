package dev.hopbound.cli;

import org.junit.jupiter.api.Tag;

@Tag("versions")
class RescueOn500IT extends RescueContract {
    @Override
    String version() {
        return "5.0.0";
    }
}
