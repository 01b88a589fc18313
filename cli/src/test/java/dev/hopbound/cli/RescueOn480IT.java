package dev.hopbound.cli;

import org.junit.jupiter.api.Tag;

@Tag("versions")
class RescueOn480IT extends RescueContract {
    @Override
    String version() {
        return "4.8.0";
    }
}
