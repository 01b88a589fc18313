package dev.hopbound.rocketmq;

import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;

/** The conformance kit's promises, when the consumed message itself is sent again. */
class SameMessageContractTest extends HooksContractTest {
    @Override
    Message copyOf(MessageExt consumed) {
        return consumed;
    }
}
