package dev.hopbound.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.netty.channel.ChannelHandlerContext;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.broker.transaction.TransactionalMessageService;
import org.apache.rocketmq.broker.transaction.queue.TransactionalMessageBridge;
import org.apache.rocketmq.broker.transaction.queue.TransactionalMessageServiceImpl;
import org.apache.rocketmq.common.protocol.RequestCode;
import org.apache.rocketmq.common.protocol.ResponseCode;
import org.apache.rocketmq.remoting.RemotingServer;
import org.apache.rocketmq.remoting.common.Pair;
import org.apache.rocketmq.remoting.netty.AsyncNettyRequestProcessor;
import org.apache.rocketmq.remoting.netty.NettyRequestProcessor;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.store.DefaultMessageStore;
import org.apache.rocketmq.store.MessageStore;

/** RocketMQ 4 has no hook that sees a message which is sent back, so its store is wrapped. */
final class Rocketmq4Installation extends Installation {
    private final boolean coversHalfMessages;

    Rocketmq4Installation(BrokerController broker, MessageFolder folder) throws ReflectiveOperationException {
        MessageStore store = broker.getMessageStore();
        FoldingStore wrapper = new FoldingStore(store, folder);
        steps.add(() -> broker.setMessageStore(wrapper));

        // The stock service has been given the bare store, and has done nothing with it yet.
        coversHalfMessages =
                broker.getTransactionalMessageService().getClass() == TransactionalMessageServiceImpl.class;
        if (coversHalfMessages) {
            TransactionalMessageService transactions =
                    new TransactionalMessageServiceImpl(new TransactionalMessageBridge(broker, wrapper));
            steps.add(() -> broker.setTransactionalMessageService(transactions));
        }

        RemotingServer vipServer = privateField(broker, "fastRemotingServer", RemotingServer.class);
        ExecutorService adminExecutor = privateField(broker, "adminBrokerExecutor", ExecutorService.class);
        for (RemotingServer server : Arrays.asList(broker.getRemotingServer(), vipServer)) {
            for (int code : new int[] {RequestCode.SEND_REPLY_MESSAGE, RequestCode.SEND_REPLY_MESSAGE_V2}) {
                Pair<NettyRequestProcessor, ExecutorService> stock =
                        requireNonNull(server.getProcessorPair(code), "It has no processor for replies");
                Replies replies = new Replies(stock.getObject1(), folder);
                steps.add(() -> server.registerProcessor(code, replies, stock.getObject2()));
            }
            if (store instanceof DefaultMessageStore) {
                DelayOffsets offsets = new DelayOffsets((DefaultMessageStore) store);
                steps.add(() -> server.registerProcessor(RequestCode.GET_ALL_DELAY_OFFSET, offsets, adminExecutor));
            }
        }
    }

    @Override
    String description() {
        return "a wrapper of the message store"
                + (coversHalfMessages ? "" : " (which the transaction service of another jar may bypass)");
    }

    private static <T> T privateField(BrokerController broker, String name, Class<T> type)
            throws ReflectiveOperationException {
        Field field = BrokerController.class.getDeclaredField(name);
        field.setAccessible(true);
        return type.cast(requireNonNull(field.get(broker), name));
    }

    /** Of the stock processors' kind, since the server runs its after-hooks twice for any other. */
    private static final class Replies extends AsyncNettyRequestProcessor {
        private final NettyRequestProcessor stock;
        private final MessageFolder folder;

        Replies(NettyRequestProcessor stock, MessageFolder folder) {
            this.stock = stock;
            this.folder = folder;
        }

        @Override
        public RemotingCommand processRequest(ChannelHandlerContext context, RemotingCommand request) throws Exception {
            return stock.processRequest(
                    context, folder.foldReply(request, context.channel().remoteAddress()));
        }

        @Override
        public boolean rejectRequest() {
            return stock.rejectRequest();
        }
    }

    /** A replica copies its delay offsets by a request that the broker refuses when its store is wrapped. */
    private static final class DelayOffsets extends AsyncNettyRequestProcessor {
        private final DefaultMessageStore store;

        DelayOffsets(DefaultMessageStore store) {
            this.store = store;
        }

        @Override
        public RemotingCommand processRequest(ChannelHandlerContext context, RemotingCommand request) {
            RemotingCommand response = RemotingCommand.createResponseCommand(ResponseCode.SUCCESS, null);
            response.setBody(store.getScheduleMessageService().encode().getBytes(UTF_8));
            return response;
        }

        @Override
        public boolean rejectRequest() {
            return false;
        }
    }
}
