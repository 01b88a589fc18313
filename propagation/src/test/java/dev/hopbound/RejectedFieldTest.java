package dev.hopbound;

import static dev.hopbound.Fixtures.TRACEPARENT;
import static dev.hopbound.Fixtures.extract;
import static dev.hopbound.Fixtures.hb;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RejectedFieldTest {
    @ParameterizedTest
    @CsvSource({
        "traceparent, secret, traceparent: it does not have four parts",
        "tracestate, @secret=1, the other vendors' tracestate: a member is invalid",
        "tracestate, hb=secret, hb: it is of another version",
        "baggage, secret, a member of baggage: it does not start with a token",
        "uber-trace-id, secret, uber-trace-id: a part is missing",
        "uberctx-a b, secret, uberctx-*: it is too long",
        "RPCID, secret, rpcId: it is not a path",
        "rpcId, 42, rpcId: it is short",
        "sftc_head, secret, sftc_head: it has neither",
        "EagleEye-Sampled, secret-secret-secret, EagleEye-Sampled: it is blank"
    })
    void theReasonIsLoggedQuietlyAndNeverTheValue(String key, String value, String reason) {
        try (Records log = new Records("dev.hopbound.rejected")) {
            extract("traceparent", TRACEPARENT, "tracestate", hb(1, 1), key, value);
            assertThat(log.messages)
                    .singleElement()
                    .asString()
                    .startsWith("FINE Ignored " + reason)
                    .doesNotContain(value);
        }
    }
}
