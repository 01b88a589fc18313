package dev.hopbound.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedProxy.Resolver.class)
class GrpcCheckBackIT {
    private static final int LEVELS_IN_30_KB = 15_000;
    private static final String CHECKS = "TRANSACTION_CHECK_TIMES";

    @ParameterizedTest
    @ValueSource(strings = {"newest", "oldest"})
    void aChainThatOnlyCheckBacksCommitStaysFlatAndTraced(String client, SharedProxy proxy) throws Exception {
        try (Service service = new Service(proxy.shared, "grpc", client).running("CheckedBackResender")) {
            proxy.shared.setMessageType(service.topic, "TRANSACTION");
            service.autoconfigured("hopbound").set("endpoint", proxy.endpoint);

            ResendChain chain = ResendChain.through(service, LEVELS_IN_30_KB);

            chain.isBounded().isTraced();
            // The broker's own count of its questions can have one digit or two.
            assertThat(chain.resent())
                    .allMatch(message -> message.getProperty(CHECKS) != null)
                    .extracting(message ->
                            message.getStoreSize() - message.getProperty(CHECKS).length())
                    .isSortedAccordingTo(Comparator.reverseOrder());
            assertThat(service.output().lines().filter(line -> line.startsWith("Checked ")))
                    .containsExactlyElementsOf(chain.resent().stream()
                            .map(message -> "Checked " + message.getProperty("traceparent") + " with no context")
                            .toList());
        }
    }
}
