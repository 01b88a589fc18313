package dev.hopbound.rocketmq.broker;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.apache.rocketmq.common.MQVersion;

/** The RocketMQ on the class path. The tests are compiled once, against the newest. */
public final class Version {
    public static final String NAME =
            MQVersion.getVersionDesc(MQVersion.CURRENT_VERSION).substring(1).replace('_', '.');
    public static final boolean IS_5 = NAME.startsWith("5.");

    private Version() {}

    static void assume5(String feature) {
        assumeTrue(IS_5, () -> "RocketMQ " + NAME + " has no " + feature);
    }
}
