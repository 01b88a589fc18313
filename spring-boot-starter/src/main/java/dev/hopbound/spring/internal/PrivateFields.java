package dev.hopbound.spring.internal;

import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.DirectFieldAccessor;

/** Reads what RocketMQ's starters and binder keep to themselves. */
final class PrivateFields {
    private PrivateFields() {}

    /** Looks behind a bean's proxy. Returns null also if there is no such field. */
    static @Nullable Object field(Object owner, String name) {
        Object target = AopProxyUtils.getSingletonTarget(owner);
        DirectFieldAccessor fields = new DirectFieldAccessor(target != null ? target : owner);
        return fields.isReadableProperty(name) ? fields.getPropertyValue(name) : null;
    }
}
