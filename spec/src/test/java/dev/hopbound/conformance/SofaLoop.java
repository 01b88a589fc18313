package dev.hopbound.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.common.tracer.core.SofaTracer;
import com.alipay.common.tracer.core.context.span.SofaTracerSpanContext;
import com.alipay.common.tracer.core.utils.TracerUtils;
import io.opentracing.propagation.Format;
import io.opentracing.propagation.TextMap;
import io.opentracing.propagation.TextMapAdapter;
import java.util.HashMap;
import java.util.Map;

/** Apart from its test class, which Java 8 must be able to load in order to skip it. */
final class SofaLoop {
    private static final String TRACE_ID = "0a0f61eb16700000000001001";
    private static final String AWKWARD = "a b+c&d=100% \u4e2d";

    private SofaLoop() {}

    static void run(boolean http, boolean sampled) {
        // It would find its process id through a look-up of the host's name.
        TracerUtils.P_ID_CACHE = "1";
        Format<TextMap> format = http ? Format.Builtin.HTTP_HEADERS : Format.Builtin.TEXT_MAP;
        SofaTracer sofa = new SofaTracer.Builder("peer").build();
        SofaTracerSpanContext origin = new SofaTracerSpanContext(TRACE_ID, "0.1.2", "0.1", sampled)
                .setBizBaggageItem("note", AWKWARD)
                .setSysBaggageItem("mark", "T");
        Loop loop = new Loop();

        loop.run(inject(sofa, origin, format), ours -> {
            SentContext sent = new SentContext(ours);
            SofaTracerSpanContext read = (SofaTracerSpanContext) sofa.extract(format, new TextMapAdapter(ours));
            assertThat(read.getTraceId()).isEqualTo(TRACE_ID);
            assertThat(read.getSpanId()).isEqualTo(Paths.anchor("0", sent)).startsWith(read.getParentId() + ".");
            assertThat(read.isSampled()).isEqualTo(sampled).isEqualTo(sent.sampled);
            assertThat(read.getBizBaggage()).isEqualTo(origin.getBizBaggage());
            assertThat(read.getSysBaggage()).isEqualTo(origin.getSysBaggage());
            if (sampled) {
                loop.assertFollowedOurLastSend();
            }
            return inject(
                    sofa,
                    (SofaTracerSpanContext)
                            sofa.buildSpan("resend").asChildOf(read).start().context(),
                    format);
        });

        loop.assertOneCountedChain(4);
    }

    private static Map<String, String> inject(SofaTracer sofa, SofaTracerSpanContext context, Format<TextMap> format) {
        Map<String, String> message = new HashMap<>();
        sofa.inject(context, format, new TextMapAdapter(message));
        return message;
    }
}
