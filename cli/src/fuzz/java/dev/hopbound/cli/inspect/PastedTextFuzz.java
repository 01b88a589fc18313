package dev.hopbound.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.hopbound.cli.command.Subcommand;
import dev.hopbound.cli.output.Report;
import dev.hopbound.cli.output.Terminal;
import dev.hopbound.cli.output.UnusableInputException;
import dev.hopbound.cli.paste.Input;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class PastedTextFuzz {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}&&[^\\n]]");

    static Stream<byte[]> seeds() {
        String map = "{rpcId=1.1.3, a={b=1, c=2}, tracestate=x=1,\n y=2, 城市=上海}";
        return Stream.of(
                        "Topic:  t\nQueue ID:  2\nQueue Offset:  7\nProperties:  " + map + "\nMessage Body Path:  p\n",
                        "MessageExt [queueId=1, storeSize=2, Message{topic='t', flag=0, properties=" + map
                                + ", body=[1]}]",
                        "{\"log\":\"Message{topic='t', flag=0, properties={a=\\\"1\\\"}, body=null}\"}",
                        map,
                        "ProducerRecord(topic=t, partition=0, headers=RecordHeaders(headers = [RecordHeader(key = b3, value = [52, -1]),"
                                + " RecordHeader(key = b3, value = 4b)], isReadOnly = false), key=null, value={})",
                        "Partition:0\tOffset:8\tb3:4b,b3:4c,error:x\n\tat a.B\n,baggage:a=1,a=2\t{}",
                        "[Message=[topic=t, body=b, Flag=0, properties=map[KEYS:a b rpcId:1.1], TransactionId=], QueueId=2, StoreSize=4",
                        "GenericMessage [payload={\"a\":1}, headers={rocketmq_TOPIC=t, rpcId=1.1, id=1}]",
                        "MessageViewImpl{messageId=01, topic=t, deliveryTimestamp=null, properties=" + map + "}",
                        "[{\"topic\":\"t\",\"properties\":{\"rpcId\":\"app|1.0.1763123.4201336.2168578.100016204.3\",\"n\":1}}]",
                        "{\"SOFA_TRACER_CONTEXT\":\"tcid=a&spid=0.1.2&pspid=0.1&sample=true&\",\"baggage\":\"a=%20\","
                                + "\"uber-trace-id\":\"abc%3Adef%3A0%3A1\",\"uberctx-a\":\"b\",\"reqId\":true}",
                        "{traceparent=00-7c1d52e09ab34f6688d0c4a1f2e3b597-19f4c2aa07d3e6b1-01,"
                                + " tracestate=hb=10-00016204-00042-7c1d52e09ab34f6688d0c4a1f2e3b597-07d3e6b1,a=b}")
                .map(seed -> seed.getBytes(UTF_8));
    }

    @MethodSource("seeds")
    @FuzzTest
    void anyInputGetsAnAnswerOrACauseAndNoRawControlCharacter(byte[] input) {
        if (input == null) {
            return;
        }
        // Not through Main: picocli's start-up would take nearly all the time.
        check(new InspectCommand(new ByteArrayInputStream(input)));
        DecodeCommand decode = new DecodeCommand(new ByteArrayInputStream(input));
        decode.words.add(Input.STANDARD);
        check(decode);
    }

    private static void check(Subcommand command) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Report report = new Report(new Terminal(new PrintStream(bytes), new PrintStream(bytes), UTF_8));
        try {
            command.run(report);
        } catch (UnusableInputException namedCause) {
            return;
        }
        report.show(false);
        assertThat(new String(bytes.toByteArray(), UTF_8)).isNotEmpty().doesNotContainPattern(CONTROL);
    }
}
