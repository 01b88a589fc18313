package dev.hopbound.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.cli.Samples;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Properties;
import org.apache.rocketmq.common.MQVersion;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.SerializeType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The forms that a broker on loopback with default settings does not send, written by RocketMQ's own encoders. */
class ResponseTest {
    @ParameterizedTest
    @EnumSource
    void readsEitherKindOfHeader(SerializeType type) {
        RemotingCommand command = RemotingCommand.createResponseCommand(16, "无权限");
        command.setSerializeTypeCurrentRPC(type);
        command.addExtField("offset", "41");
        command.setBody(new byte[] {'o', 'k'});
        ByteBuffer frame = command.encode();
        frame.getInt();

        Response response = new Response(frame);

        assertThat(response.code).isEqualTo(16);
        assertThat(response.remark).isEqualTo("无权限");
        assertThat(response.number("offset")).isEqualTo(41);
        assertThat(Response.text(response.body)).isEqualTo("ok");
    }

    @Test
    @SuppressWarnings("AddressSelection") // The addresses are only encoded, and must be IPv6.
    void readsARecordWithIpv6Hosts() throws Exception {
        MessageExt message = new MessageExt();
        message.setTopic("orders");
        message.setBody(new byte[9]);
        message.setQueueOffset(41);
        message.setBornHost(new InetSocketAddress("::1", 1));
        message.setStoreHost(new InetSocketAddress("::1", 2));
        message.setBornHostV6Flag();
        message.setStoreHostAddressV6Flag();
        MessageAccessor.setProperties(message, Samples.map("城市", "上海", "a", "1"));

        StoredMessage stored = Records.read(
                        new Queue("orders", new Broker("a", true, "", ""), 0), record(message), 0, 42)
                .get(0);

        assertThat(stored.offset).isEqualTo(41);
        assertThat(stored.properties).isEqualTo(message.getProperties());
        assertThat(stored.envelope.offsetId)
                .isEqualTo(MessageDecoder.decode(record(message)).getMsgId());
    }

    @Test
    void readsTheSettingsOfABrokerOnWindows() {
        Properties settings = new Properties();
        settings.putAll(Samples.map(
                "storePathRootDir",
                "C:\\Users\\user\\store",
                "rocketmqHome",
                "D:\\",
                "popPollingMapSize",
                "100000",
                "useServerSideResetOffset",
                "true",
                "flushConsumerOffsetInterval",
                "7000"));

        Abilities abilities = Abilities.read(MixAll.properties2String(settings));

        assertThat(abilities.movesRunningGroups).isTrue();
        assertThat(abilities.savesOffsetsEvery).hasSeconds(7);
    }

    @Test
    void claimsTheOldestVersionThatTheToolServes() {
        assertThat(MQVersion.getVersionDesc(Call.VERSION)).isEqualTo("V4_7_0");
    }

    private static ByteBuffer record(MessageExt message) throws Exception {
        return ByteBuffer.wrap(MessageDecoder.encode(message, false));
    }
}
