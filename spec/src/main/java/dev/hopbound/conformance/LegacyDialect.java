package dev.hopbound.conformance;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A hierarchical tracer's fields, as a service that has not been upgraded writes and reads them. */
public enum LegacyDialect implements PathFormat {
    /** Plain {@code rpcId} beside {@code reqId}. */
    ETRACE("rpcId", "reqId"),
    /** {@code EagleEye-RpcID} beside {@code EagleEye-TraceID}. */
    EAGLEEYE("EagleEye-RpcID", "EagleEye-TraceID"),
    /** SOFATracer's packed context, which holds the path twice and the trace id. */
    SOFA("SOFA_TRACER_CONTEXT", "SOFA_TRACER_CONTEXT"),
    /** {@code p-pradar-rpcid} beside {@code p-pradar-traceid}. */
    PRADAR("p-pradar-rpcid", "p-pradar-traceid"),
    /** {@code tlogSpanId} beside {@code tlogTraceId}. */
    TLOG("tlogSpanId", "tlogTraceId");

    private static final Pattern PACKED_PATH = Pattern.compile("(?:^|&)spid=([^&]*)");
    private static final Pattern PACKED_TRACE_ID = Pattern.compile("(?:^|&)tcid=([^&]*)");

    final String pathKey;
    final String traceIdKey;

    LegacyDialect(String pathKey, String traceIdKey) {
        this.pathKey = pathKey;
        this.traceIdKey = traceIdKey;
    }

    /** Returns a new map with the fields that this tracer sends for a path and, if there is one, its trace id. */
    @Override
    public Map<String, String> write(String path, @Nullable String traceId) {
        Map<String, String> fields = new LinkedHashMap<>();
        if (this == SOFA) {
            String parent = path.substring(0, Math.max(0, path.lastIndexOf('.')));
            fields.put(
                    pathKey,
                    (traceId == null ? "" : "tcid=" + traceId + "&") + "spid=" + path + "&pspid=" + parent + "&");
        } else {
            fields.put(pathKey, path);
            if (traceId != null) {
                fields.put(traceIdKey, traceId);
            }
        }
        return fields;
    }

    /** Returns the path that this tracer finds on a message, with its prefix, or null. */
    @Override
    public @Nullable String pathIn(Map<String, String> message) {
        return read(message, pathKey, PACKED_PATH);
    }

    /** Returns the trace id that this tracer finds on a message, or null. */
    @Override
    public @Nullable String traceIdIn(Map<String, String> message) {
        return read(message, traceIdKey, PACKED_TRACE_ID);
    }

    /** Returns every key that this dialect's path can come under. */
    List<String> pathKeys() {
        return this == SOFA
                ? Arrays.asList(pathKey, "STREAM_SPAM_CONTEXT_SOFA", "sftc_head", "dubbo.rpc.sofa.tracer")
                : Arrays.asList(pathKey);
    }

    private @Nullable String read(Map<String, String> message, String key, Pattern packed) {
        String value = Messages.get(message, key);
        if (value == null || this != SOFA) {
            return value;
        }
        Matcher pair = packed.matcher(value);
        return pair.find() ? pair.group(1) : null;
    }
}
