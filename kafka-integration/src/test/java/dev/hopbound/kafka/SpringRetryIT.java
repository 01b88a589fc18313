package dev.hopbound.kafka;

import static dev.hopbound.kafka.Clients.HOPBOUND_CONSUMER;
import static dev.hopbound.kafka.Clients.HOPBOUND_PRODUCER;
import static dev.hopbound.kafka.Clients.PLAIN;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.kafka.annotation.BackOff;
import org.springframework.kafka.annotation.DltHandler;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.annotation.RetryableTopic;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.backoff.FixedBackOff;

/** Spring Kafka's own ways to retry, each of which adds headers in every round. */
class SpringRetryIT {
    private static final int ATTEMPTS = 12;
    private static final String COUNT = "retry_topic-attempts";
    private static final String ORIGINAL_OFFSET = "kafka_dlt-original-offset";

    private static KafkaBroker broker;

    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final Logger logger = Logger.getLogger(HopboundProducerInterceptor.class.getName());
    private Set<ObjectName> metrics;

    @BeforeAll
    static void startTheBroker(@TempDir Path home) throws IOException {
        broker = new KafkaBroker(home);
    }

    @AfterAll
    static void stopTheBroker() {
        broker.close();
    }

    @BeforeEach
    void collectWarnings() {
        logger.setFilter(record -> !warnings.add(record.getMessage()));
    }

    @AfterEach
    void stopCollecting() {
        logger.setFilter(null);
    }

    @Test
    void byDefaultItsHeadersAreUntouchedAndNamed() throws Exception {
        List<Headers> without = run(new Retrying(), PLAIN, PLAIN);
        assertThat(warnings).isEmpty();
        List<Headers> with = run(new Retrying(), HOPBOUND_PRODUCER, HOPBOUND_CONSUMER);

        assertThat(with)
                .extracting(SpringRetryIT::keysOf)
                .isEqualTo(without.stream().map(SpringRetryIT::keysOf).collect(toList()));
        assertThat(with.get(ATTEMPTS - 1).headers(COUNT)).hasSize(ATTEMPTS - 1);
        assertThat(warnings)
                .filteredOn(warning -> warning.contains("otel.hopbound.trim=" + COUNT + "="))
                .hasSize(1);
        assertThat(metrics).extracting(name -> name.getKeyProperty("key")).contains(COUNT);
    }

    @Test
    void underATrimRuleARetryableTopicStaysFlatAndCountsRight() throws Exception {
        List<Headers> seen = run(new Retrying(), trimming("retry_topic-*=64"), HOPBOUND_CONSUMER);

        assertThat(seen).as("each attempt, and the dead letter").hasSize(ATTEMPTS + 1);
        for (int attempt = 2; attempt <= ATTEMPTS; attempt++) {
            assertThat(ByteBuffer.wrap(seen.get(attempt - 1).lastHeader(COUNT).value())
                            .getInt())
                    .isEqualTo(attempt);
        }
        assertThat(keysOf(seen.get(ATTEMPTS - 1))).hasSameSizeAs(keysOf(seen.get(5)));
    }

    @Test
    void aRecovererThatFeedsItsOwnTopicIsNamedAndThenBounded() throws Exception {
        List<Headers> growing = run(new Recovering(), HOPBOUND_PRODUCER, HOPBOUND_CONSUMER);
        assertThat(growing)
                .extracting(SpringRetryIT::sizeWithoutStackTrace)
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(warnings).anyMatch(warning -> warning.contains(ORIGINAL_OFFSET));

        List<Headers> trimmed = run(
                new Recovering(),
                trimming("kafka_dlt-original-*=64,kafka_dlt-original-topic=600,kafka_dlt-original-consumer-group=600"),
                HOPBOUND_CONSUMER);

        assertThat(sizeWithoutStackTrace(trimmed.get(ATTEMPTS - 1)))
                .isEqualTo(sizeWithoutStackTrace(trimmed.get(ATTEMPTS - 2)));
        assertThat(Records.values(trimmed.get(ATTEMPTS - 1), "kafka_dlt-original-topic"))
                .hasSizeBetween(2, ATTEMPTS - 2)
                .allSatisfy(UUID::fromString);
        assertThat(trimmed.get(ATTEMPTS - 1).headers(ORIGINAL_OFFSET))
                .extracting(header -> ByteBuffer.wrap(header.value()).getLong())
                .startsWith(0L)
                .endsWith(ATTEMPTS - 2L);
    }

    /** Sends one record, and returns the headers of its deliveries. */
    private List<Headers> run(Listener listener, Map<String, ?> producerConfig, Map<String, ?> consumerConfig)
            throws Exception {
        DefaultKafkaProducerFactory<String, String> producers = new DefaultKafkaProducerFactory<>(
                connected(producerConfig), new StringSerializer(), new StringSerializer());
        KafkaTemplate<String, String> template = new KafkaTemplate<>(producers);
        ConcurrentKafkaListenerContainerFactory<String, String> containers =
                new ConcurrentKafkaListenerContainerFactory<>();
        containers.setConsumerFactory(new DefaultKafkaConsumerFactory<>(
                connected(consumerConfig), new StringDeserializer(), new StringDeserializer()));
        containers.getContainerProperties().setPollTimeout(50);
        if (listener instanceof Recovering) {
            containers.setCommonErrorHandler(new DefaultErrorHandler(
                    new DeadLetterPublishingRecoverer(template, (record, e) -> new TopicPartition(record.topic(), 0)),
                    new FixedBackOff(0, 0)));
        }
        try (AnnotationConfigApplicationContext spring = new AnnotationConfigApplicationContext()) {
            spring.register(Kafka.class, ThreadPoolTaskScheduler.class);
            spring.registerBean("kafkaTemplate", KafkaTemplate.class, () -> template);
            spring.registerBean(
                    "kafkaListenerContainerFactory", ConcurrentKafkaListenerContainerFactory.class, () -> containers);
            spring.registerBean(Listener.class, () -> listener);
            template.send(listener.topic, "order").get();
            spring.refresh();
            assertThat(listener.done.await(2, TimeUnit.MINUTES)).isTrue();
            metrics = ManagementFactory.getPlatformMBeanServer().queryNames(new ObjectName("hopbound.kafka:*"), null);
        } finally {
            producers.destroy();
        }
        return listener.seen;
    }

    private static Map<String, Object> connected(Map<String, ?> extra) {
        Map<String, Object> config = new HashMap<>(extra);
        config.put("bootstrap.servers", broker.address);
        config.put("enable.metrics.push", false);
        config.put("auto.offset.reset", "earliest");
        config.put("fetch.max.wait.ms", 20);
        config.put("metadata.max.age.ms", 200);
        config.put("heartbeat.interval.ms", 100);
        config.put("retry.backoff.ms", 20);
        config.put("linger.ms", 0);
        return config;
    }

    private static Map<String, Object> trimming(String rules) {
        Map<String, Object> config = new HashMap<>(HOPBOUND_PRODUCER);
        config.put("otel.hopbound.trim", rules);
        return config;
    }

    /** Spring keeps one stack trace, whose length changes when the JVM compiles a reflective call. */
    private static int sizeWithoutStackTrace(Headers headers) {
        return Records.sizeOf(new RecordHeaders(headers.toArray()).remove("kafka_dlt-exception-stacktrace"));
    }

    private static List<String> keysOf(Headers headers) {
        return Stream.of(headers.toArray()).map(Header::key).collect(toList());
    }

    @EnableKafka
    static class Kafka {}

    public abstract static class Listener {
        public final String topic = UUID.randomUUID().toString();
        final List<Headers> seen = new CopyOnWriteArrayList<>();
        final CountDownLatch done = new CountDownLatch(1);
    }

    public static class Retrying extends Listener {
        @RetryableTopic(attempts = "" + ATTEMPTS, backOff = @BackOff(delay = 1), autoCreateTopics = "false")
        @KafkaListener(topics = "#{__listener.topic}", groupId = "#{__listener.topic}")
        public void fail(ConsumerRecord<String, String> record) {
            seen.add(record.headers());
            throw new IllegalStateException("locked");
        }

        @DltHandler
        public void giveUp(ConsumerRecord<String, String> record) {
            seen.add(record.headers());
            done.countDown();
        }
    }

    public static class Recovering extends Listener {
        @KafkaListener(topics = "#{__listener.topic}", groupId = "#{__listener.topic}")
        public void failUntilTheLastAttempt(ConsumerRecord<String, String> record) {
            seen.add(record.headers());
            if (seen.size() < ATTEMPTS) {
                throw new IllegalStateException("locked");
            }
            done.countDown();
        }
    }
}
