package dev.hopbound.cli;

import org.junit.jupiter.api.Tag;

@Tag("clusters")
class ReplayOn470IT extends ReplayContract {
    @Override
    String version() {
        return "4.7.0";
    }
}
