package dev.hopbound.plugin;

import static java.util.Objects.requireNonNull;

import io.netty.channel.ChannelHandlerContext;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageExtBatch;
import org.apache.rocketmq.common.message.MessageExtBrokerInner;
import org.apache.rocketmq.remoting.RemotingServer;
import org.apache.rocketmq.remoting.netty.NettyRequestProcessor;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.store.PutMessageResult;
import org.apache.rocketmq.store.hook.PutMessageHook;
import org.jspecify.annotations.Nullable;

/** RocketMQ 5's store has hooks that see every write, after a request's signature is checked and before its CRC is made. */
final class Rocketmq5Installation extends Installation {
    Rocketmq5Installation(BrokerController broker, MessageFolder folder) throws ReflectiveOperationException {
        List<PutMessageHook> hooks = requireNonNull(broker.getMessageStore().getPutMessageHookList());
        Hook hook = new Hook(folder);
        // A broker whose messages lack these methods fails here, and not at its first send.
        hook.executeBeforePutMessage(new MessageExtBrokerInner());
        // Ahead of the broker's own hooks, which move a delayed message to another topic.
        steps.add(() -> hooks.add(0, hook));

        for (RemotingServer server : Arrays.asList(broker.getRemotingServer(), broker.getFastRemotingServer())) {
            for (int code : new int[] {RequestCode.SEND_REPLY_MESSAGE, RequestCode.SEND_REPLY_MESSAGE_V2}) {
                // By name, since the pair's class moved to another package after 5.0.0.
                Object stock = requireNonNull(
                        RemotingServer.class
                                .getMethod("getProcessorPair", int.class)
                                .invoke(server, code),
                        "It has no processor for replies");
                Replies replies = new Replies((NettyRequestProcessor) half(stock, "getObject1"), folder);
                ExecutorService executor = (ExecutorService) half(stock, "getObject2");
                steps.add(() -> server.registerProcessor(code, replies, executor));
            }
        }
    }

    @Override
    String description() {
        return "a put hook of the message store";
    }

    private static Object half(Object pair, String getter) throws ReflectiveOperationException {
        return pair.getClass().getMethod(getter).invoke(pair);
    }

    private static final class Hook implements PutMessageHook {
        private final MessageFolder folder;

        Hook(MessageFolder folder) {
            this.folder = folder;
        }

        @Override
        public String hookName() {
            return "hopbound";
        }

        /** Null lets the write go on. A batch that is stored whole is of both kinds. */
        @Override
        public @Nullable PutMessageResult executeBeforePutMessage(MessageExt message) {
            if (message instanceof MessageExtBatch) {
                folder.fold((MessageExtBatch) message);
            }
            if (message instanceof MessageExtBrokerInner) {
                MessageExtBrokerInner inner = (MessageExtBrokerInner) message;
                inner.setPropertiesString(folder.fold(inner, inner.getPropertiesString()));
            }
            return null;
        }
    }

    private static final class Replies implements NettyRequestProcessor {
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
}
