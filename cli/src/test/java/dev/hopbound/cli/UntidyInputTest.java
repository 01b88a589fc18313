package dev.hopbound.cli;

import static dev.hopbound.cli.Samples.map;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.rocketmq.common.message.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every layout, however it was pasted, gives the sizes of the properties that were printed. */
class UntidyInputTest {
    private static final Map<String, String> PROPERTIES = map(
            "tracestate", "a=1,b=2,c=3",
            "rpcId", Samples.path(150),
            "城市", "上海,浦东",
            "query", "x=1&y=2",
            "note", "hello, world",
            "nested", "{a=1, b=[2, 3]}",
            "json", "{\"a\": \"b\", \"c\": {}}",
            "padded", "YQ==",
            "TAGS", "remind");

    enum Layout {
        TABLE(Samples::table),
        LOG_LINE(Samples::logLine),
        PRINT_MSG(Samples::printed),
        BARE_MAP(properties -> "INFO properties=" + properties + " took 3 ms\n"),
        JSON(properties -> new Gson().toJson(properties)),
        PRETTY_JSON(properties -> new GsonBuilder().setPrettyPrinting().create().toJson(properties)),
        JSON_MESSAGE(
                properties -> "{\"data\":[{\"topic\":\"t\",\"properties\":" + new Gson().toJson(properties) + "}]}");

        @SuppressWarnings("ImmutableEnumChecker")
        private final Function<Map<String, String>, String> printer;

        Layout(Function<Map<String, String>, String> printer) {
            this.printer = printer;
        }

        String text() {
            return printer.apply(PROPERTIES);
        }
    }

    @ParameterizedTest
    @EnumSource
    void clean(Layout layout) {
        Run run = Run.inspectAsJson(layout.text());

        assertSizes(run);
        assertThat(run.json().getAsJsonArray("notes"))
                .allMatch(note -> note.getAsString().contains("'nested'"));
    }

    @ParameterizedTest
    @EnumSource
    void withWarningsAboveAndOtherLineEnds(Layout layout) {
        String text = "RocketMQLog:WARN No appenders could be found for logger (io.netty.util).\n[main] WARN {}\n\n"
                + layout.text() + "\n$ \n";

        assertSizes(Run.inspectAsJson(text));
        assertSizes(Run.inspectAsJson(text.replace("\n", "\r\n")));
        assertSizes(Run.inspectAsJson(text.replace("\n", "\r")));
        assertSizes(Run.inspectAsJson(text.replace("\n", "  \n    ")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void withAndWithoutAByteOrderMark(String charset) {
        for (String mark : new String[] {"", "\uFEFF"}) {
            for (Layout layout : Layout.values()) {
                assertSizes(
                        Run.withInput((mark + layout.text()).getBytes(Charset.forName(charset)), "inspect", "--json"));
            }
        }
    }

    @Test
    void gbkIsRecognisedAndSaidToBe() {
        byte[] gbk = Layout.TABLE.text().getBytes(Charset.forName("GBK"));
        Run guessed = Run.withInput(gbk, "inspect", "--json");

        assertSizes(guessed);
        assertThat(guessed.err).contains("read as GB18030");
        assertSizes(Run.withInput(gbk, "inspect", "--json", "--charset", "GBK"));
        assertThat(Run.withInput(gbk, "inspect", "--charset", "UTF-8").err).contains("could not be decoded");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "GBK", "UTF-16", "UTF-16LE", "UTF-32"})
    void aSingleChineseWordIsEnough(String charset) {
        byte[] input = Samples.logLine(map("TAGS", "订单")).getBytes(Charset.forName(charset));

        assertThat(sizes(Run.withInput(input, "inspect", "--json"))).containsEntry("TAGS", 12);
    }

    /** Read two bytes at a time, this word holds one of the most common characters of GBK. */
    @Test
    void utf8ThatIsAlsoLikelyGbkStaysUtf8() {
        Run run = Run.inspectAsJson(Samples.logLine(map("TAGS", Samples.repeat("电电", 50))));

        assertThat(sizes(run)).containsEntry("TAGS", 306);
    }

    @Test
    void anotherEncodingIsNamed() {
        byte[] big5 = Samples.logLine(map("TAGS", "訂單")).getBytes(Charset.forName("Big5"));

        assertThat(sizes(Run.withInput(big5, "inspect", "--json", "--charset", "Big5")))
                .containsEntry("TAGS", 12);
    }

    @ParameterizedTest
    @EnumSource
    void quotedInAMailAtAnyDepth(Layout layout) {
        String wrapped = layout == Layout.PRETTY_JSON || layout == Layout.JSON_MESSAGE
                ? layout.text()
                : layout.text().replaceAll("(.{72})(?=.)", "$1\n");
        for (String mark : new String[] {"> ", ">", "> > ", ">> ", "  > "}) {
            assertSizes(Run.inspectAsJson("You wrote:\n" + layout.text().replaceAll("(?m)^", mark) + "\nAny idea?"));
            assertSizes(Run.inspectAsJson(wrapped.replaceAll("(?m)^", mark)));
        }
    }

    @Test
    void aValuesOwnAngleBracketAtAWrapIsCounted() {
        Run run = Run.inspectAsJson(Samples.logLine(map("a", "<b>c")).replace("<b>", "<b\n>"));

        assertThat(sizes(run)).containsEntry("a", 7);
    }

    @ParameterizedTest
    @EnumSource
    void inACellOfAnExport(Layout layout) {
        String cell = '"' + layout.text().replace("\"", "\"\"") + '"';
        for (String row : new String[] {"07:08,%s", "%s;pod", "\"07:08\"\t%s\t\"\"", "\"a,\",\"\",%s,1"}) {
            assertSizes(Run.inspectAsJson("time,message\r\n" + String.format(row, cell) + "\r\n"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void inTheLogOfAContainer(Layout layout) {
        StringBuilder docker = new StringBuilder();
        StringBuilder cri = new StringBuilder();
        for (String line : layout.text().split("\n", -1)) {
            docker.append(Samples.dockerRecord(line + "\n", "stdout"));
            cri.append(line.replaceAll("(.{50})(?=.)", "@stdout P $1\n@stderr F noise\n")
                    .replaceFirst("[^\n]*\\z", "@stdout F $0\n"));
        }

        assertSizes(Run.inspectAsJson(docker.toString()));
        if (layout != Layout.PRETTY_JSON) {
            assertSizes(Run.inspectAsJson(cri.toString().replace("@", "2026-05-06T07:08:09.123456789+08:00 ")));
        }
    }

    @Test
    void aCharacterCutInHalfOnAnotherLineLeavesItUtf8() {
        byte[] text = ("警告 收到消息\n" + Layout.TABLE.text()).getBytes(UTF_8);
        Run run = Run.withInput(Arrays.copyOfRange(text, 1, text.length), "inspect", "--json");

        assertSizes(run);
        assertThat(run.err).doesNotContain("GB18030");
    }

    @Test
    void coloursAndLineEndsAreFoundWhereverTheyFallInALongInput() {
        String coloured = Layout.LOG_LINE.text().replace("rpcId", "\u001b[01;31m\u001b[KrpcId\u001b[m");
        int colour = coloured.indexOf('\u001b');
        for (int shift = -40; shift <= 40; shift++) {
            assertSizes(Run.inspectAsJson(Samples.repeat("x", 32_768 - colour + shift) + "\r\n" + coloured));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"TABLE", "LOG_LINE", "PRINT_MSG", "JSON"})
    void wrappedAtAnyWidth(Layout layout) {
        for (int width = 60; width <= 130; width++) {
            Run run = Run.inspectAsJson(layout.text().replaceAll("(.{" + width + "})(?=.)", "$1\n"));

            assertSizes(run);
            assertThat(run.err).contains("not counted");
        }
    }

    @Test
    void wrappedBetweenPropertiesWithTheSpaceLostAndAnIndent() {
        String text = Layout.TABLE.text().replaceAll(", (?=rpcId|城市|query|TAGS)", ",\n        ");

        assertSizes(Run.inspectAsJson(text));
    }

    @Test
    void theWrappedIncidentGivesTheSameReport() {
        String wrapped = Samples.incident().replaceAll("(.{80})(?=.)", "$1\r\n");

        assertThat(Run.inspect(wrapped).out).isEqualTo(Run.inspect(Samples.incident()).out);
    }

    @Test
    void colouredByGrep() {
        assertSizes(Run.inspectAsJson(Layout.LOG_LINE.text().replace("rpcId", "\u001b[01;31m\u001b[KrpcId\u001b[m")));
    }

    @Test
    void insideAStructuredLogRecord() {
        Gson gson = new Gson();

        assertSizes(Run.inspectAsJson(gson.toJson(Collections.singletonMap("log", Layout.LOG_LINE.text()))));
        assertSizes(Run.inspectAsJson(gson.toJson(Collections.singletonMap("properties", Layout.JSON.text()))));
    }

    @Test
    void withARemarkAfterTheMap() {
        assertSizes(Run.inspectAsJson(Layout.TABLE.text().replace("remind}", "remind} <- 这个")));
    }

    @Test
    void withNoBreakSpacesFromAWebPage() {
        assertSizes(
                Run.inspectAsJson(Layout.TABLE.text().replace("  ", "\u00a0 ").replace(", TAGS", ",\u00a0TAGS")));
        assertThat(Run.inspect("{\"KEYS\":\"b\u00a0c\"}").err).contains("no-break spaces");
    }

    @ParameterizedTest
    @EnumSource(names = {"TABLE", "LOG_LINE", "PRINT_MSG"})
    void tellsWhereTheMessageIsStored(Layout layout) {
        assertThat(Run.inspect(layout.text()).out).contains("topic orders, queue 2, offset 41\n");
    }

    @Test
    void aRepeatedKeyIsPartOfAValueAndSaidToBe() {
        Run run = Run.inspectAsJson(Samples.table(map("a", "1", "b", "2, a=3")));

        assertThat(sizes(run)).containsEntry("a", 4).containsEntry("b", 9).hasSize(2);
        assertThat(run.err).contains("the value of 'b' holds ', name='");
    }

    @Test
    void aHistoryOfStackTracesIsOneValueWithItsLineBreaks() {
        String history =
                String.join("", Collections.nCopies(50, "Read timed out, host=db-1\n\tat a.Dao.get(Dao.java:42); "));
        Message message = new Message("orders", new byte[1]);
        message.putUserProperty("errors", history + "end");

        Run run = Run.inspectAsJson(message.toString());

        assertThat(sizes(run))
                .containsEntry("errors", "errors".length() + history.length() + 3 + 2)
                .doesNotContainKey("host");
    }

    private static void assertSizes(Run run) {
        Map<String, Integer> expected = new HashMap<>();
        PROPERTIES.forEach((key, value) -> expected.put(key, (key + value).getBytes(UTF_8).length + 2));
        assertThat(run.json().get("messagesRead").getAsInt()).as(run.err).isEqualTo(1);
        assertThat(sizes(run)).isEqualTo(expected);
        assertThat(run.json().getAsJsonArray("errors")).isEmpty();
    }

    private static Map<String, Integer> sizes(Run run) {
        Map<String, Integer> sizes = new HashMap<>();
        for (JsonElement property : run.first("messages").getAsJsonArray("properties")) {
            sizes.put(
                    property.getAsJsonObject().get("key").getAsString(),
                    property.getAsJsonObject().get("bytes").getAsInt());
        }
        return sizes;
    }
}
