package dev.hopbound.cli;

import org.junit.jupiter.api.Tag;

@Tag("versions")
class RescueOn533IT extends RescueContract {
    @Override
    String version() {
        return "5.3.3";
    }
}
