package dev.hopbound.cli;

import org.junit.jupiter.api.Tag;

@Tag("versions")
class RescueOn540IT extends RescueContract {
    @Override
    String version() {
        return "5.4.0";
    }
}
