package com.example;

import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.spring.annotation.ExtRocketMQConsumerConfiguration;
import org.apache.rocketmq.spring.core.RocketMQTemplate;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Polls with the standard template or an extended one, and passes each body on. */
@RestController
@ConditionalOnProperty("rocketmq.pull-consumer.topic")
class PollController {
    private final RocketMQTemplate standard;
    private final RocketMQTemplate extended;

    PollController(@Qualifier("rocketMQTemplate") RocketMQTemplate standard, PollingTemplate extended) {
        this.standard = standard;
        this.extended = extended;
    }

    /** Answers with the paths that it got. */
    @PostMapping("/poll/{template}/{topic}")
    String poll(@PathVariable("template") String template, @PathVariable("topic") String topic) {
        StringBuilder paths = new StringBuilder();
        for (MessageExt message : (template.equals("standard") ? standard : extended).receive(MessageExt.class, 100)) {
            paths.append(message.getProperty("rpcId"));
            standard.syncSend(topic, message.getBody());
        }
        return paths.toString();
    }

    @ConditionalOnProperty("rocketmq.pull-consumer.topic")
    @ExtRocketMQConsumerConfiguration(
            topic = "${rocketmq.pull-consumer.topic}",
            group = "${topic}-extended",
            instanceName = "extended")
    static class PollingTemplate extends RocketMQTemplate {}
}
