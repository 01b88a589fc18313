package dev.hopbound.spring.internal;

import static dev.hopbound.spring.internal.HookInstaller.bean;

import dev.hopbound.rocketmq.RocketMqTracing;
import dev.hopbound.rocketmq.internal.remoting.Installations;
import java.lang.annotation.Annotation;
import java.util.function.BiConsumer;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.spring.annotation.ExtRocketMQConsumerConfiguration;
import org.apache.rocketmq.spring.annotation.ExtRocketMQTemplateConfiguration;
import org.apache.rocketmq.spring.core.RocketMQTemplate;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;

/**
 * Adds the hooks to the clients of extended templates. rocketmq-spring makes and
 * starts those in one step, in this same callback of an earlier bean, so {@code install} comes too late. Listener
 * containers, schedulers and web servers have not started yet, so nothing is sending.
 */
final class ExtendedTemplates implements SmartInitializingSingleton {
    private final ListableBeanFactory beans;
    private final HookInstaller<RocketMqTracing> installer;

    ExtendedTemplates(ListableBeanFactory beans) {
        this.beans = beans;
        this.installer = ClientBeans.installer(beans);
    }

    @Override
    public void afterSingletonsInstantiated() {
        forEachTemplate(ExtRocketMQTemplateConfiguration.class, (name, template) -> {
            DefaultMQProducer producer = template.getProducer();
            if (producer != null) {
                Installations.markAsIdle(producer);
                installer.install(bean(name), hooks -> hooks.install(producer));
            }
        });
        forEachTemplate(ExtRocketMQConsumerConfiguration.class, (name, template) -> {
            if (template.getConsumer() != null) {
                installer.install("the consumer of " + bean(name), hooks -> hooks.install(template.getConsumer()));
            }
        });
    }

    private void forEachTemplate(Class<? extends Annotation> kind, BiConsumer<String, RocketMQTemplate> action) {
        beans.getBeansWithAnnotation(kind).forEach((name, bean) -> {
            if (bean instanceof RocketMQTemplate && !ScopedProxyUtils.isScopedTarget(name)) {
                action.accept(name, (RocketMQTemplate) bean);
            }
        });
    }
}
