package dev.hopbound.cli;

import org.junit.jupiter.api.Tag;

@Tag("versions")
class RescueOn514IT extends RescueContract {
    @Override
    String version() {
        return "5.1.4";
    }
}
