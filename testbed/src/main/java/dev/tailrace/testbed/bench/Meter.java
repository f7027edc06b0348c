package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.KafkaBroker;
import dev.tailrace.testbed.TopicReader;
import dev.tailrace.testbed.Unchecked;
import dev.tailrace.testbed.Usage;
import dev.tailrace.testbed.Wait;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/**
 * Times a publisher that fills some topics. The times are the broker's own stamps, so the records need not be read
 * until the run is over, and the reader takes no CPU from it.
 */
final class Meter {
    private static final Duration SAMPLE_INTERVAL = Duration.ofMillis(100);
    private static final Duration LIMIT = Duration.ofHours(1);

    private final KafkaBroker broker;
    private final List<String> topics;
    private final Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
    private long lastEnd;

    Meter(KafkaBroker broker, String topic) {
        this(broker, List.of(topic), 1);
    }

    Meter(KafkaBroker broker, List<String> topics, int partitions) {
        this.broker = broker;
        this.topics = topics;
        broker.createTopics(topics, partitions, Map.of("message.timestamp.type", "LogAppendTime"));
        for (String topic : topics) {
            for (int i = 0; i < partitions; i++) ends.put(new TopicPartition(topic, i), OffsetSpec.latest());
        }
    }

    Result measure(Supplier<Child> start, int rows) {
        try (Admin admin = broker.admin()) {
            var usage = new Usage();
            long startMillis = System.currentTimeMillis();
            Child publisher = start.get();
            publisher.await(rows + " records", LIMIT, () -> {
                Wait.pause(SAMPLE_INTERVAL.plusMillis(ends.size() / 2));
                long before = lastEnd;
                lastEnd = endOffsets(admin);
                return lastEnd >= rows && lastEnd == before;
            });
            usage.sample(publisher.pid());
            LongSummaryStatistics stamps = readBack(publisher, rows);
            Result.requireUndisturbed(publisher);
            Unchecked.run(() -> admin.deleteTopics(topics).all().get());
            return new Result(
                    rows * 1000.0 / Math.max(1, stamps.getMax() - stamps.getMin()),
                    (stamps.getMin() - startMillis) / 1000.0,
                    (stamps.getMax() - startMillis) / 1000.0,
                    usage.cpuSeconds(),
                    usage.peakMegabytes());
        }
    }

    /** Commit markers take offsets too, so only a count of the committed records settles that all have come. */
    private LongSummaryStatistics readBack(Child publisher, int rows) {
        var stamps = new LongSummaryStatistics();
        try (var reader = new TopicReader(broker, topics)) {
            publisher.await(rows + " committed records", () -> {
                reader.drain(record -> stamps.accept(record.timestamp()));
                return stamps.getCount() >= rows;
            });
            publisher.stop();
            reader.drainSettled(record -> stamps.accept(record.timestamp()));
        }
        if (stamps.getCount() != rows) {
            throw new IllegalStateException("Kafka has " + stamps.getCount() + " records instead of " + rows + ".");
        }
        return stamps;
    }

    private long endOffsets(Admin admin) throws Exception {
        return admin.listOffsets(ends).all().get().values().stream()
                .mapToLong(end -> end.offset())
                .sum();
    }
}
