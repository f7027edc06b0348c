package dev.tailrace.publisher.target.kafka;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Keeps the producer to a few topics between two flushes, and holds the others' records back, each topic's in order.
 * An open batch costs 128 kB for its compressor, so changes spread over a thousand tables would fill the heap with
 * batches that are nearly empty.
 */
final class Sorter {
    static final int TOPICS_AT_ONCE = 32;

    private final Consumer<ProducerRecord<byte[], byte[]>> producer;
    private final Runnable flush;
    private final Set<String> open = new HashSet<>();
    private final Map<String, List<ProducerRecord<byte[], byte[]>>> held = new LinkedHashMap<>();
    private String latest = "";

    Sorter(Consumer<ProducerRecord<byte[], byte[]>> producer, Runnable flush) {
        this.producer = producer;
        this.flush = flush;
    }

    void send(ProducerRecord<byte[], byte[]> record) {
        String topic = record.topic();
        if (!topic.equals(latest)) {
            if (open.size() < TOPICS_AT_ONCE) open.add(topic);
            if (!open.contains(topic)) {
                held.computeIfAbsent(topic, first -> new ArrayList<>()).add(record);
                return;
            }
            latest = topic;
        }
        producer.accept(record);
    }

    /** Hands the producer all that is held. The caller then flushes. */
    void release() {
        int topics = 0;
        for (List<ProducerRecord<byte[], byte[]>> records : held.values()) {
            if (topics++ % TOPICS_AT_ONCE == 0) flush.run();
            records.forEach(producer);
        }
        held.clear();
        open.clear();
        latest = "";
    }
}
