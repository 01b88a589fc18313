package dev.hopbound.cli;

import org.junit.jupiter.api.Tag;

@Tag("versions")
class RescueOn520IT extends RescueContract {
    @Override
    String version() {
        return "5.2.0";
    }
}
