package dev.hopbound.conformance;

import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledForJreRange(min = JRE.JAVA_17, disabledReason = "SOFATracer 4 is built for Java 17")
class SofaLoopTest {
    @ParameterizedTest(name = "HTTP format: {0}, sampled: {1}")
    @CsvSource({"false, true", "true, true", "false, false", "true, false"})
    void eachReadsTheOtherForAThousandHops(boolean http, boolean sampled) {
        SofaLoop.run(http, sampled);
    }
}
