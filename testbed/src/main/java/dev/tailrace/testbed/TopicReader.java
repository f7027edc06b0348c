package dev.tailrace.testbed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.tailrace.control.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Reads topics from their beginning as a {@code read_committed} consumer does. A lone topic need not exist yet. */
public final class TopicReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(50);

    private final String servers;
    private final List<String> topics;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final List<ConsumerRecord<byte[], byte[]>> kept = new ArrayList<>();

    public TopicReader(KafkaBroker broker, String topic) {
        this(broker, List.of(topic));
    }

    public TopicReader(KafkaBroker broker, List<String> topics) {
        this.servers = broker.bootstrapServers();
        this.topics = topics;
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                servers,
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest",
                "allow.auto.create.topics",
                false,
                "enable.metrics.push",
                false,
                "fetch.max.wait.ms",
                100,
                "reconnect.backoff.max.ms",
                100,
                "max.poll.records",
                10_000);
        consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Parses a key or value; a tombstone gives JSON's null. */
    public static JsonNode json(byte @Nullable [] bytes) {
        return bytes == null ? NullNode.getInstance() : Unchecked.get(() -> Json.MAPPER.readTree(bytes));
    }

    /** All records so far, once there are at least this many. */
    public List<ConsumerRecord<byte[], byte[]>> await(int count) {
        return await(records -> records.size() >= count);
    }

    /** All records so far, once they pass the test. */
    public List<ConsumerRecord<byte[], byte[]>> await(Predicate<List<ConsumerRecord<byte[], byte[]>>> test) {
        try {
            Wait.until("records in " + topics, () -> {
                drain(kept::add);
                return test.test(kept);
            });
        } catch (IllegalStateException e) {
            throw new IllegalStateException(e.getMessage() + " It has " + kept.size() + ".", e);
        }
        return List.copyOf(kept);
    }

    /**
     * All records so far. The broker shows a transaction a moment after its commit, so this first waits for those
     * that are under way; after killing a publisher, start the next before calling it.
     */
    public List<ConsumerRecord<byte[], byte[]>> all() {
        drainSettled(kept::add);
        return List.copyOf(kept);
    }

    /** Hands over, and does not keep, each record that can be read now and was not read before. */
    public void drain(Consumer<ConsumerRecord<byte[], byte[]>> action) {
        if (!isAssigned()) return;
        Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
        while (!hasReached(ends)) consumer.poll(POLL).forEach(action);
    }

    /** Like {@link #drain}, but waits for transactions as {@link #all} does. */
    public void drainSettled(Consumer<ConsumerRecord<byte[], byte[]>> action) {
        if (!isAssigned()) return;
        Map<TopicPartition, Long> ends = writtenEnds();
        Wait.until("the open transaction in " + topics + " to end", () -> {
            drain(action);
            return hasReached(ends);
        });
    }

    /** The next records, as soon as there are any, or none after a moment. They are not kept. */
    public ConsumerRecords<byte[], byte[]> poll() {
        return isAssigned() ? consumer.poll(POLL) : ConsumerRecords.empty();
    }

    @Override
    public void close() {
        consumer.close();
    }

    private boolean isAssigned() {
        if (consumer.assignment().isEmpty()) {
            consumer.assign(topics.stream()
                    .flatMap(topic -> consumer.partitionsFor(topic).stream())
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList());
        }
        return !consumer.assignment().isEmpty();
    }

    private boolean hasReached(Map<TopicPartition, Long> ends) {
        return ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
    }

    private Map<TopicPartition, Long> writtenEnds() {
        var bytes = new ByteArrayDeserializer();
        try (var uncommitted =
                new KafkaConsumer<>(Map.<String, Object>of("bootstrap.servers", servers), bytes, bytes)) {
            return uncommitted.endOffsets(consumer.assignment());
        }
    }
}
