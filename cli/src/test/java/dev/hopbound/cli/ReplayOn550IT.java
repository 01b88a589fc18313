package dev.hopbound.cli;

import org.junit.jupiter.api.Tag;

@Tag("clusters")
class ReplayOn550IT extends ReplayContract {
    @Override
    String version() {
        return "5.5.0";
    }
}
