package dev.hopbound.cli;

import static dev.hopbound.cli.Samples.repeat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kafka records as its client and its console consumer print them. */
class KafkaPasteTest {
    private static final String B3 = "4bf92f3577b34da6-0000000000000001-1";
    private static final String RECORD = Samples.text("pastes/kafka-record.txt");

    private static String header(String key, String value) {
        return "RecordHeader(key = " + key + ", value = " + Arrays.toString(value.getBytes(UTF_8)) + ")";
    }

    private static String produced(String... headers) {
        return "ProducerRecord(topic=invoice, partition=null, headers=RecordHeaders(headers = ["
                + String.join(", ", headers) + "], isReadOnly = true), key=7, value={\"rpcId\":\"" + Samples.path(99)
                + "\"}, timestamp=null)\n";
    }

    @Test
    void aConsumerRecordIsCountedByItsBytes() {
        assertThat(Run.inspect(RECORD).out)
                .startsWith("GROWING: the headers take 444 of 1,048,576 bytes.")
                .contains("topic invoice, partition 0, offset 88", "b3 (12 values)");
    }

    static Stream<String> twoOfB3() {
        String bytes = header("b3", B3);
        String text = "RecordHeader(key = b3, value = " + B3 + ")";
        String console = "b3:" + B3 + ",b3:" + B3;
        return Stream.of(
                produced(bytes, bytes),
                produced(text, text),
                produced(bytes, bytes).replaceAll(".{70}", "$0\n").replaceAll("(?s)value=\\{.*", ""),
                Samples.dockerRecord("WARN failed " + produced(bytes, bytes), "stdout"),
                "INFO headers: [" + bytes + ", " + bytes + "] sent",
                console + "\t{\"a\":1}\n",
                console + "    {\"a\":1}\n",
                "CreateTime:1778051289000\tPartition:0\tOffset:88\t" + console + "\tnull\t{}\r\nProcessed 1 messages");
    }

    @ParameterizedTest
    @MethodSource("twoOfB3")
    void everyLayoutGivesTheSameSize(String paste) {
        Run run = Run.inspect(paste);

        assertThat(run.out)
                .as(run.err)
                .startsWith("GROWING: the headers take 74 of")
                .contains("'b3' has piled up");
        assertThat(run.err).doesNotContain("error", "Not judged");
    }

    static Stream<String> healthy() {
        return Stream.of(
                produced(),
                produced(
                        header("b3", B3),
                        "RecordHeader(key = a, value = null)",
                        "RecordHeader(key = n, value = [0, -1])"),
                produced(header("baggage", "a=1"), header("baggage", "b=2")),
                produced(header("note", repeat("x", 40_000))),
                "Offset:3\tNO_HEADERS\t{}",
                "b3:" + B3 + ",tenant:a\t{}");
    }

    @ParameterizedTest
    @MethodSource("healthy")
    void aHealthyRecordIsOkWhateverItsValueHolds(String paste) {
        Run run = Run.inspect(paste);

        assertThat(run.out).as(run.err).startsWith("OK: the headers");
        assertThat(run.exitCode).isZero();
    }

    @Test
    void aFrameworksRepeatedHeaderNeedsARule() {
        String attempt = "RecordHeader(key = retry_topic-attempts, value = [0, 0, 0, -2])";

        assertThat(Run.inspect(produced(attempt, attempt, attempt)).out)
                .startsWith("GROWING: the headers take 72 of")
                .contains("otel.hopbound.trim=retry_topic-attempts=1024");
    }

    @Test
    void theConsolesLineGoesOnThroughAStackTraceAndABinaryNumber() {
        String trace =
                "java.lang.Error: locked\n" + repeat("\tat a.B.c(B.java:1)\n", 100) + "Caused by: x\n\t... 3 more\n";
        Run run = Run.inspectAsJson("Offset:3\tattempts:\0\0\0\t,stack:" + trace + ",last:1\t{}\n");

        assertThat(run.first("messages").get("bytes").getAsInt()).isEqualTo(12 + 5 + trace.length() + 5);
        assertThat(run.out).contains("otel.hopbound.trim=stack=1024");
    }

    @Test
    void recordsOnOneLineAreEachRead() {
        assertThat(Run.inspect("[" + produced().trim() + ", " + RECORD.trim() + "]").out)
                .startsWith("1 of 2 messages at risk");
    }

    @Test
    void aRecordThatIsCutAnywhereIsNeverOk() {
        for (int end = 25; end < RECORD.indexOf("isReadOnly"); end += 37) {
            Run run = Run.inspect(RECORD.substring(0, end) + "\n" + produced());

            assertThat(run.err).as("cut at %d", end).contains("cut off");
            assertThat(run.exitCode).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"[B@5e0d19b7", "[52, 98, ...]"})
    void aValueWhoseBytesAreNotShownGetsNoSize(String value) {
        Run run = Run.inspect(produced("RecordHeader(key = a, value = " + value + ")"));

        assertThat(run.out).isEmpty();
        assertThat(run.err).contains("not all bytes of 'a' are printed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"INFO:root:sent\tok", "host:a,port:1\tup", "b3:abc  was sent", "Offset:3\t{\"a\":1}"})
    void otherLinesAreNoRecords(String line) {
        assertThat(Run.inspect(line).err).contains("No message found");
    }
}
