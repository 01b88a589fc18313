package dev.hopbound.plugin;

import static dev.hopbound.plugin.Rig.path;
import static dev.hopbound.plugin.Rig.text;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageExtBatch;
import org.apache.rocketmq.common.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageFolderTest {
    private static final String SENDER = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    private static final String LONG = text("traceparent", SENDER, "rpcId", path(16_204));
    /** The example on the specification's first page. */
    private static final String ANCHOR = "1.0.1752342.3999716.3110257.200016204";

    private static final String FOLDED = text("traceparent", SENDER, "rpcId", ANCHOR);

    private final Rig rig = new Rig("");

    @Test
    void foldsTheTextAndTheMapAndKeepsWhatDoesNotParse() {
        String text = "junk\u0002\u0002" + LONG + "empty\u0001\u0002last\u0001with no end";
        MessageExt message = Rig.message("orders", text);

        assertThat(rig.folder.fold(message, text))
                .isEqualTo("junk\u0002\u0002" + FOLDED + "empty\u0001\u0002last\u0001with no end");
        assertThat(message.getProperty("rpcId")).isEqualTo(ANCHOR);
    }

    @ParameterizedTest
    @CsvSource({"'', 1024", "path.threshold=128, 128", "path.threshold=16384, 16384"})
    void theThresholdIsTheLongestPathThatStays(String settings, int threshold) {
        Rig limited = new Rig(settings);
        String longest = text("rpcId", "app|" + path(threshold / 2) + "1");

        assertThat(limited.fold("orders", longest)).isSameAs(longest);
        assertThat(limited.fold("orders", text("rpcId", path(threshold / 2 + 1))))
                .hasSize(44);
    }

    @Test
    void aShortPathStaysBesideALongOne() {
        assertThat(rig.fold("orders", text("tlogSpanId", "0.1.2") + LONG))
                .isEqualTo(text("tlogSpanId", "0.1.2") + FOLDED);
    }

    @Test
    void anAnchorThatHasGrownAgainKeepsItsCount() {
        assertThat(rig.fold("orders", text("rpcId", ANCHOR + "." + path(600)))).endsWith("00016804\u0002");
    }

    @Test
    void aPackedValueThatWouldGrowStaysInTheTextAndTheMap() {
        String baggage = String.join("", Collections.nCopies(500, "告"));
        String value = "tcid%3Da%26spid%3D" + path(600) + "%26k%3D" + baggage;
        String text = text("sftc_head", value);
        MessageExt message = Rig.message("orders", text);

        assertThat(rig.folder.fold(message, text)).isSameAs(text);
        assertThat(message.getProperty("sftc_head")).isEqualTo(value);
        assertThat(rig.lines).isEmpty();
    }

    @Test
    void everyLongValueOfARepeatedKeyGoes() {
        assertThat(rig.fold("orders", LONG + LONG)).isEqualTo(FOLDED + FOLDED);
    }

    @ParameterizedTest
    @CsvSource({"off, 0", "observe, 2"})
    void theOtherModesChangeNothing(String mode, int records) {
        Rig idle = new Rig("topic.modes=orders=" + mode);
        byte[] members = Members.encode(LONG.getBytes(UTF_8));
        MessageExt message = Rig.message("orders", LONG);

        assertThat(idle.folder.fold(message, LONG)).isSameAs(LONG);
        assertThat(message.getProperty("rpcId")).isEqualTo(path(16_204));
        assertThat(idle.foldBatch(members.clone())).isEqualTo(members);
        assertThat(idle.lines).hasSize(records).allMatch(line -> line.contains("would fold"));
        assertThat(idle.fold("others", LONG)).isEqualTo(FOLDED);
    }

    @Test
    void aBatchKeepsEveryByteButThePathsAndItsLengths() {
        String notUtf8 = text("raw", "\u00ff\u00c3");
        byte[] healthy = text("rpcId", "1.1").getBytes(UTF_8);

        assertThat(rig.foldBatch(Members.encode(healthy, (notUtf8 + LONG).getBytes(ISO_8859_1), new byte[0])))
                .isEqualTo(Members.encode(healthy, (notUtf8 + FOLDED).getBytes(ISO_8859_1), new byte[0]));
    }

    @Test
    void aFoldedBatchIsOneThatRocketmqDecodes() throws Exception {
        Message member = new Message("orders", "body".getBytes(UTF_8));
        member.putUserProperty("traceparent", SENDER);
        member.putUserProperty("RPCID", "告警|" + path(16_204));

        byte[] folded = rig.foldBatch(MessageDecoder.encodeMessages(Arrays.asList(member, member)));

        member.putUserProperty("RPCID", "告警|" + ANCHOR);
        List<Message> decoded = MessageDecoder.decodeMessages(ByteBuffer.wrap(folded));
        assertThat(decoded).map(Message::getProperties).containsExactly(member.getProperties(), member.getProperties());
        assertThat(folded).isEqualTo(MessageDecoder.encodeMessages(Arrays.asList(member, member)));
    }

    @Test
    void aMemberWhoseLengthOverflowsAShortIsSaved() {
        byte[] members = Members.encode(text("rpcId", path(30_000)).getBytes(UTF_8));
        assertThat(rig.foldBatch(members)).hasSize(25 + 44);
    }

    @Test
    void aBatchThatIsCutShortIsLeftForTheStoreToRefuse() {
        byte[] whole = Members.encode(LONG.getBytes(UTF_8), text("a", "b").getBytes(UTF_8));
        for (int missing = 1; missing < 29; missing++) {
            byte[] cut = Arrays.copyOf(whole, whole.length - missing);
            assertThat(rig.foldBatch(cut)).isSameAs(cut);
        }
        assertThat(rig.lines).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({RequestCode.SEND_REPLY_MESSAGE + ", topic, properties", RequestCode.SEND_REPLY_MESSAGE_V2 + ", b, i"})
    void aReplyIsFoldedInACopyOfItsRequest(int code, String topicField, String propertiesField) {
        RemotingCommand request = RemotingCommand.createRequestCommand(code, null);
        request.markOnewayRPC();
        request.setBody(new byte[] {1});
        request.addExtField(topicField, "replies");
        request.addExtField(propertiesField, LONG);

        RemotingCommand folded = rig.folder.foldReply(request, null);

        assertThat(request.getExtFields()).containsEntry(propertiesField, LONG);
        request.addExtField(propertiesField, FOLDED);
        assertThat(folded).usingRecursiveComparison().isEqualTo(request);
        assertThat(rig.folder.foldReply(request, null)).isSameAs(request);
        assertThat(rig.lines).singleElement().asString().contains("topic=replies ");
    }

    @Test
    void aFailureLeavesTheMessageAsItCameAndIsLoggedOnce() {
        MessageExt message = Rig.message("orders", LONG);
        MessageAccessor.setProperties(message, Collections.unmodifiableMap(message.getProperties()));
        byte[] members = Members.encode(LONG.getBytes(UTF_8));
        MessageExtBatch batch = Rig.batch(members);
        MessageAccessor.setProperties(batch, message.getProperties());

        assertThat(rig.folder.fold(message, LONG)).isSameAs(LONG);
        rig.folder.fold(batch);

        assertThat(batch.getBody()).isSameAs(members).isEqualTo(Members.encode(LONG.getBytes(UTF_8)));
        assertThat(rig.lines)
                .containsExactly("WARN Hopbound failed; the message goes on without it: "
                        + "java.lang.UnsupportedOperationException");
    }

    @Test
    void notEvenAnErrorReachesTheBroker() {
        MessageFolder broken = new MessageFolder(
                () -> {
                    throw new OutOfMemoryError();
                },
                Rig.TOPICS,
                new Records(rig, () -> 0));
        RemotingCommand reply = RemotingCommand.createRequestCommand(RequestCode.SEND_REPLY_MESSAGE, null);
        reply.setExtFields(new HashMap<>());

        assertThat(broken.fold(Rig.message("orders", LONG), LONG)).isSameAs(LONG);
        assertThat(broken.foldReply(reply, null)).isSameAs(reply);
        broken.fold(Rig.batch(new byte[0]));
        assertThat(rig.lines).singleElement().asString().contains("OutOfMemoryError");
    }

    @Test
    void aBrokenLogDoesNotCostTheFold() {
        Rig silent = new Rig("") {
            @Override
            public void warn(String text, Throwable cause) {
                throw new IllegalStateException();
            }
        };
        assertThat(silent.fold("orders", LONG)).isEqualTo(FOLDED);
    }

    @Test
    void eachTopicAndProducerHostIsLoggedOnceAMinute() {
        MessageExt otherPort = Rig.message("orders", LONG);
        otherPort.setBornHost(InetSocketAddress.createUnresolved("127.0.0.1", 4712));
        MessageExt otherHost = Rig.message("orders", LONG);
        otherHost.setBornHost(InetSocketAddress.createUnresolved("127.0.0.2", 4711));

        rig.fold("orders", LONG);
        rig.folder.fold(otherPort, LONG);
        rig.folder.fold(otherHost, LONG);
        rig.fold("two\nlines", LONG);
        rig.nanos.set(TimeUnit.MINUTES.toNanos(1));
        rig.fold("orders", LONG);

        assertThat(rig.lines)
                .map(line -> line.replaceAll("WARN Hopbound folded a path: | key=rpcId depth=16204 .*", ""))
                .containsExactly(
                        "topic=orders producer=127.0.0.1:4711",
                        "topic=orders producer=127.0.0.2:4711",
                        "topic=two?lines producer=127.0.0.1:4711",
                        "topic=orders producer=127.0.0.1:4711");
    }

    @Test
    void theDigestInTheLogIsTheSpanIdOfAPathWithNoSender() {
        String[] levels = rig.fold("orders", text("rpcId", path(600))).split("\\.", -1);
        long spanId = 0;
        for (int part = 2; part <= 4; part++) {
            spanId = spanId << 22 | (Long.parseLong(levels[part]) - 1_000_000);
        }
        assertThat(rig.lines).singleElement().asString().contains(String.format("length=1199 digest=%016x ", spanId));
    }
}
