package dev.hopbound.sdk.internal;

import static dev.hopbound.sdk.internal.PropagatorNames.B3_MULTI;
import static dev.hopbound.sdk.internal.PropagatorNames.HOPBOUND;
import static dev.hopbound.sdk.internal.PropagatorNames.JAEGER;
import static dev.hopbound.sdk.internal.PropagatorNames.REPLACED;
import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonMap;

import io.opentelemetry.sdk.autoconfigure.declarativeconfig.DeclarativeConfiguration;
import io.opentelemetry.sdk.autoconfigure.declarativeconfig.model.OpenTelemetryConfigurationModel;
import io.opentelemetry.sdk.autoconfigure.declarativeconfig.model.PropagatorModel;
import io.opentelemetry.sdk.autoconfigure.declarativeconfig.model.SamplerModel;
import io.opentelemetry.sdk.autoconfigure.declarativeconfig.model.SpanProcessorModel;
import io.opentelemetry.sdk.autoconfigure.declarativeconfig.model.TextMapPropagatorModel;
import io.opentelemetry.sdk.autoconfigure.declarativeconfig.model.TracerProviderModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Edits a parsed configuration file as {@link HopboundCustomizerProvider} edits an autoconfigured SDK. */
final class DeclarativeModel {
    private DeclarativeModel() {}

    static void addHopboundIfNamed(OpenTelemetryConfigurationModel model) {
        PropagatorModel propagators = model.getPropagator();
        if (propagators == null) {
            return;
        }
        List<TextMapPropagatorModel> entries = entriesOf(propagators);
        TextMapPropagatorModel hopbound = find(entries, HOPBOUND);
        if (hopbound == null) {
            return;
        }
        Map<String, String> settings =
                DeclarativeSettings.flatten(hopbound.getExtensionProperties().get(HOPBOUND));
        if (find(entries, JAEGER) != null) {
            settings.putIfAbsent("jaeger_always", "true");
        }
        if (find(entries, B3_MULTI) != null) {
            settings.putIfAbsent("b3_reserved", "true");
        }
        entries.removeIf(entry -> REPLACED.contains(nameOf(entry)));
        entries.add(new TextMapPropagatorModel()
                .setExtensionProperty(HOPBOUND, singletonMap(DeclarativeComponents.SETTINGS, settings)));

        model.setTracerProvider(withSdkParts(model.getTracerProvider()));
        model.setPropagator(new PropagatorModel().setComposite(entries));
    }

    /** Joins the two lists that a file can have, as the SDK does: a name in both counts once. */
    private static List<TextMapPropagatorModel> entriesOf(PropagatorModel propagators) {
        List<TextMapPropagatorModel> entries = copyOf(propagators.getComposite());
        String names = propagators.getCompositeList();
        for (String untrimmed : (names == null ? "" : names).split(",", -1)) {
            String name = untrimmed.trim();
            if (!name.isEmpty() && !name.equals("none") && find(entries, name) == null) {
                entries.add(new TextMapPropagatorModel().setExtensionProperty(name, emptyMap()));
            }
        }
        return entries;
    }

    private static TracerProviderModel withSdkParts(@Nullable TracerProviderModel given) {
        TracerProviderModel provider = given == null ? new TracerProviderModel() : given;
        SamplerModel sampler = provider.getSampler();
        List<SpanProcessorModel> processors = copyOf(provider.getProcessors());
        processors.add(new SpanProcessorModel().setExtensionProperty(HOPBOUND, emptyMap()));
        return provider.setProcessors(processors)
                .setSampler(new SamplerModel()
                        .setExtensionProperty(
                                HOPBOUND,
                                sampler == null ? emptyMap() : singletonMap(DeclarativeComponents.DELEGATE, sampler)));
    }

    private static @Nullable TextMapPropagatorModel find(List<TextMapPropagatorModel> entries, String name) {
        return entries.stream()
                .filter(entry -> nameOf(entry).equals(name))
                .findFirst()
                .orElse(null);
    }

    /** An entry is a mapping with one key. With any other number it matches no name here, and the SDK refuses it. */
    private static String nameOf(TextMapPropagatorModel entry) {
        return String.join(
                ",", DeclarativeConfiguration.toConfigProperties(entry).getPropertyKeys());
    }

    private static <T> List<T> copyOf(@Nullable List<T> list) {
        return list == null ? new ArrayList<>() : new ArrayList<>(list);
    }
}
