package dev.hopbound.rocketmq.internal.remoting;

import java.lang.reflect.Field;
import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.rocketmq.client.hook.SendMessageHook;
import org.apache.rocketmq.client.impl.producer.DefaultMQProducerImpl;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.jspecify.annotations.Nullable;

/** What the client does around a hook, where its API does not say. */
final class ClientCalls {
    /** How often this version's encoder goes through a map: newer ones first add up its length. */
    static final int ENCODER_PASSES = countEncoderPasses();

    private static final @Nullable Field SEND_HOOKS = sendHooksField();

    private ClientCalls() {}

    /** Returns who may list a message's properties once this hook has run. */
    static Loan.Readers readersAfter(SendMessageHook hook, @Nullable DefaultMQProducerImpl producer) {
        if (producer == null) {
            return Loan.Readers.UNKNOWN;
        }
        try {
            if (SEND_HOOKS != null && isLast(hook, (List<?>) SEND_HOOKS.get(producer))) {
                return Loan.Readers.CLIENT;
            }
        } catch (IllegalAccessException onlySlower) {
            // The stack tells the same.
        }
        return Loan.Readers.HOOKS_THEN_CLIENT;
    }

    private static boolean isLast(SendMessageHook hook, List<?> hooks) {
        int last = hooks.size() - 1;
        return last >= 0 && hooks.get(last) == hook && hooks.indexOf(hook) == last;
    }

    /** Returns whether this thread is in a send and past its before-hooks. It takes microseconds. */
    static boolean isEncoding() {
        return "sendKernelImpl".equals(nearestCaller("sendKernelImpl", "executeSendMessageHookBefore"));
    }

    /** Returns whether a push consumer is calling its after-hooks on this thread. It takes microseconds. */
    static boolean isFinishingDelivery() {
        return nearestCaller("executeHookAfter") != null;
    }

    private static @Nullable String nearestCaller(String... methods) {
        return Arrays.stream(new Throwable().getStackTrace())
                .map(StackTraceElement::getMethodName)
                .filter(Arrays.asList(methods)::contains)
                .findFirst()
                .orElse(null);
    }

    private static int countEncoderPasses() {
        int[] passes = {0};
        MessageDecoder.messageProperties2String(new AbstractMap<String, String>() {
            @Override
            public Set<Entry<String, String>> entrySet() {
                passes[0]++;
                return Collections.emptySet();
            }
        });
        return passes[0];
    }

    private static @Nullable Field sendHooksField() {
        try {
            return Fields.find(DefaultMQProducerImpl.class, "sendMessageHookList");
        } catch (LinkageError | RuntimeException onlySlower) {
            return null;
        }
    }
}
