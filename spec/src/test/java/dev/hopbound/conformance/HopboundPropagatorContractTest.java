package dev.hopbound.conformance;

import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapSetter;
import java.util.LinkedHashMap;
import java.util.Map;

class HopboundPropagatorContractTest extends PropagatorContract<Map<String, String>> {
    @Override
    protected Map<String, String> newCarrier() {
        return new LinkedHashMap<>();
    }

    @Override
    protected TextMapGetter<Map<String, String>> getter() {
        return MapGetter.INSTANCE;
    }

    @Override
    protected TextMapSetter<Map<String, String>> setter() {
        return Map::put;
    }
}
