package dev.hopbound.rocketmq.broker;

import org.apache.rocketmq.common.message.Message;

/** The ways in which a message can be held back, each as short as it can be. */
enum Delay {
    NONE,
    LEVEL,
    TIMER;

    void assumeSupported() {
        if (this == TIMER) {
            Version.assume5("timers");
        }
    }

    Message applyTo(Message message) {
        if (this == LEVEL) {
            message.setDelayTimeLevel(1);
        } else if (this == TIMER) {
            message.setDelayTimeMs(200);
        }
        return message;
    }
}
