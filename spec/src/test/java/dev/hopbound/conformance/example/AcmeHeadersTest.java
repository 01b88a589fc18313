package dev.hopbound.conformance.example;

import dev.hopbound.Dialect;
import dev.hopbound.HeaderCarrier;
import dev.hopbound.conformance.EditorContract;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

class AcmeHeadersTest extends EditorContract<Map<String, String>> {
    @Override
    protected Map<String, String> newMessage() {
        return new HashMap<>();
    }

    @Override
    protected HeaderCarrier<Map<String, String>> carrier() {
        return HeaderCarrier.ofMap();
    }

    @Override
    protected Collection<Dialect> ownDialects() {
        return Collections.singletonList(AcmeHeaders.ACME);
    }
}
