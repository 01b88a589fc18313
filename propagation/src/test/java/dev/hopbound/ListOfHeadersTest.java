package dev.hopbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.opentelemetry.context.Context;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The editor on a carrier whose keys repeat, and whose values need not be text. */
class ListOfHeadersTest {
    private static final Object BYTES = new byte[] {-1};

    private final HeaderEditor<List<Map.Entry<String, Object>>> editor =
            HopboundPropagator.create().editor(new Pairs(), SizeLimits.none());

    @ParameterizedTest
    @ValueSource(strings = {"inject", "bound", "compact"})
    void aDialectsOtherFieldsDoNotPileUp(String edit) {
        List<Map.Entry<String, Object>> message = headers(
                entry("EagleEye-TraceID", "older"),
                entry("reqId", "one"),
                entry("EagleEye-TraceID", "newer"),
                entry("reqId", "another"));

        Edit result = edit.equals("inject")
                ? editor.inject(Context.root(), message)
                : edit.equals("bound") ? editor.bound(message) : editor.compact(message);

        assertThat(result.hasChanged()).isTrue();
        // With no rpcId beside it, reqId is the application's.
        assertThat(message)
                .filteredOn(header -> !header.getKey().startsWith("trace"))
                .containsExactlyInAnyOrder(
                        entry("EagleEye-TraceID", "newer"), entry("reqId", "one"), entry("reqId", "another"));
    }

    @Test
    void bytesAreTheApplicationsButUnderATraceHeadersName() {
        Context context = editor.extract(headers(entry("baggage", "a=1"), entry("rpcId", "1.1")));
        List<Map.Entry<String, Object>> message =
                headers(entry("baggage", BYTES), entry("rpcId", BYTES), entry("traceparent", BYTES));

        Edit edit = editor.inject(context, message);

        assertThat(edit.getShedBaggage()).isEqualTo(1);
        assertThat(message).hasSize(4).startsWith(entry("baggage", BYTES), entry("rpcId", BYTES));
        assertThat(new Pairs().get(message, "traceparent")).startsWith("00-");
    }

    @SafeVarargs
    @SuppressWarnings("varargs")
    private static List<Map.Entry<String, Object>> headers(Map.Entry<String, Object>... headers) {
        return new ArrayList<>(Arrays.asList(headers));
    }
}
