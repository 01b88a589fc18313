package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.rocketmq.internal.PropertyBudget;
import dev.hopbound.rocketmq.internal.core.Draft;
import org.apache.rocketmq.common.message.MessageBatch;

/** Shares out among a batch's members what the limit on a whole message leaves for their tracing fields. */
final class BatchRoom {
    /** What the store adds to each member: a longer header, with IPv6 addresses, and the broker's own properties. */
    private static final int STORE_OVERHEAD = 93 + 128;

    /** The W3C fields, with a little over. Where not all members can have that much, the first ones get it. */
    private static final int LEAST_USEFUL_SHARE = 160;

    private long spare;
    private int membersLeft;
    private int sizeBefore;

    BatchRoom(MessageBatch batch, int members, int maxMessageSize) {
        // RocketMQ 4.9 stores the batch's own properties with each member.
        long overhead =
                (long) STORE_OVERHEAD + batch.getTopic().length() + PropertyBudget.sizeOf(Loan.propertiesOf(batch));
        membersLeft = members;
        spare = maxMessageSize - members * overhead - batch.getBody().length;
    }

    /** Returns the most that the next member's properties may take. Call {@link #take} once it is edited. */
    int budgetFor(Draft member) {
        sizeBefore = PropertyBudget.sizeOf(member);
        long share = Math.max(spare / membersLeft--, Math.min(spare, LEAST_USEFUL_SHARE));
        return (int) Math.min(PropertyBudget.BUDGET, sizeBefore + Math.max(0, share));
    }

    void take(Draft member) {
        spare -= PropertyBudget.sizeOf(member) - sizeBefore;
    }
}
