package dev.hopbound.spring.internal.actuator;

import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Boot's property for this one endpoint, read here so that it means the same before Boot 3.4.
 *
 * <p>An annotation's {@code defaultAccess} would not do. Older Boots ignore it, and in newer ones it gives way to settings for
 * all endpoints, which the application may have made before this one existed. Boot's own limits apply on top.
 */
enum Access {
    NONE,
    READ_ONLY,
    UNRESTRICTED;

    private static Access in(ConditionContext context) {
        return Binder.get(context.getEnvironment())
                .bind("management.endpoint.hopbound.access", Access.class)
                .orElse(READ_ONLY);
    }

    static final class MayRead implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return in(context) != NONE;
        }
    }

    static final class MayWrite implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return in(context) == UNRESTRICTED;
        }
    }
}
