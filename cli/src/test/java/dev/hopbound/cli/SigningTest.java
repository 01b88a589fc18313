package dev.hopbound.cli;

import static dev.hopbound.cli.Samples.map;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hopbound.cli.cluster.Credentials;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.TreeMap;
import org.apache.rocketmq.acl.common.AclUtils;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.junit.jupiter.api.Test;

/** Against a server that checks each request's signature with RocketMQ's own code, and quotes keys as brokers do. */
class SigningTest {
    private static final String ACCESS = "on-call-reader";
    private static final String SECRET = "密钥-s3cret";

    @Test
    void everyRequestIsSigned() throws Exception {
        Run run = scan(map(Credentials.ACCESS_KEY, ACCESS, Credentials.SECRET_KEY, SECRET));

        assertThat(run.out).startsWith("OK: 0 of 1 topic");
        assertThat(run.exitCode).isZero();
    }

    @Test
    void aSecurityTokenIsSentAndSigned() throws Exception {
        Map<String, String> environment = map(
                Credentials.ACCESS_KEY, ACCESS, Credentials.SECRET_KEY, SECRET, Credentials.SECURITY_TOKEN, "t0ken");

        assertThat(scan(environment).exitCode).isZero();
        environment.put(Credentials.SECURITY_TOKEN, "expired");
        assertThat(scan(environment).err).contains("code 16").doesNotContain("expired");
    }

    @Test
    void aWrongSecretIsRefusedAndNothingIsQuoted() throws Exception {
        Run run = scan(map(Credentials.ACCESS_KEY, ACCESS, Credentials.SECRET_KEY, "mistyped"));

        assertThat(run.out + run.err)
                .contains("accessKey=***", "Check ROCKETMQ_ACCESS_KEY")
                .doesNotContain(ACCESS, "mistyped");
        assertThat(run.exitCode).isEqualTo(2);
    }

    @Test
    void missingCredentialsAreNamed() throws Exception {
        assertThat(scan(map()).err).contains("If the cluster has ACL on, set ROCKETMQ_ACCESS_KEY");
        assertThat(scan(map(Credentials.ACCESS_KEY, ACCESS)).err).contains("Set both");
    }

    private static Run scan(Map<String, String> environment) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + server.getLocalPort();
            Thread serving = new Thread(() -> serve(server, address));
            serving.start();
            return Run.withEnvironment(environment, "scan", "--namesrv", address, "--topic", "orders");
        }
    }

    private static void serve(ServerSocket server, String address) {
        try (Socket socket = server.accept()) {
            DataInputStream in = new DataInputStream(socket.getInputStream());
            while (true) {
                byte[] frame = new byte[in.readInt()];
                in.readFully(frame);
                socket.getOutputStream()
                        .write(answer(RemotingCommand.decode(frame), address)
                                .encode()
                                .array());
            }
        } catch (Exception over) {
            // The tool has hung up, or shows in its own result that it got no answer.
        }
    }

    /** One answer serves for the cluster, the route, its groups and the end of an empty queue. */
    private static RemotingCommand answer(RemotingCommand request, String address) {
        TreeMap<String, String> fields = new TreeMap<>(request.getExtFields());
        String token = fields.getOrDefault("SecurityToken", "t0ken");
        if (!ACCESS.equals(fields.get("AccessKey"))
                || !token.equals("t0ken")
                || !AclUtils.calSignature(AclUtils.combineRequestContent(request, fields), SECRET)
                        .equals(fields.get("Signature"))) {
            return RemotingCommand.createResponseCommand(
                    16, "Refused accessKey=" + fields.get("AccessKey") + ", " + token);
        }
        String broker = "{'brokerName':'a','brokerAddrs':{0:'" + address + "'}}";
        RemotingCommand response = RemotingCommand.createResponseCommand(0, null);
        response.addExtField("offset", "0");
        response.setBody(("{'groupList':[],'clusterAddrTable':{},'brokerAddrTable':{'a':" + broker + "},'brokerDatas':["
                        + broker + "],'queueDatas':[{'brokerName':'a','perm':6,'readQueueNums':1}]}")
                .replace('\'', '"')
                .getBytes(UTF_8));
        return response;
    }
}
