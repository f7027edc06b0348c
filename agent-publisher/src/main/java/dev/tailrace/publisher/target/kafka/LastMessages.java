package dev.tailrace.publisher.target.kafka;

import static java.util.Objects.requireNonNull;

import dev.tailrace.publisher.model.Message;
import dev.tailrace.publisher.model.MessageReader;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads each partition from its last few committed messages on. Commit markers, aborted messages and compaction take
 * offsets too, so it counts back through ever longer stretches until it has enough.
 */
final class LastMessages implements MessageReader {
    private final KafkaReader reader;

    /** How many more messages than were asked for lie past each start. */
    private final Map<TopicPartition, Long> surplus = new HashMap<>();

    LastMessages(KafkaReader reader, Collection<TopicPartition> partitions, long count) {
        this.reader = reader;
        Map<TopicPartition, Long> firsts = reader.firsts(partitions);
        Map<TopicPartition, Long> ends = reader.committedEnds(partitions);
        var starts = new HashMap<>(ends);
        firsts.forEach((partition, first) -> {
            if (requireNonNull(ends.get(partition)) - first <= count) starts.put(partition, first);
            else surplus.put(partition, -count);
        });
        long stretch = count;
        while (countBack(starts, firsts, stretch)) stretch *= 2;
        surplus.values().removeIf(extra -> extra <= 0);
        reader.startAt(starts, ends);
    }

    /** Moves back the starts that have too few messages past them. Says whether there were any. */
    private boolean countBack(Map<TopicPartition, Long> starts, Map<TopicPartition, Long> firsts, long stretch) {
        var from = new HashMap<TopicPartition, Long>();
        var until = new HashMap<TopicPartition, Long>();
        starts.forEach((partition, start) -> {
            long first = requireNonNull(firsts.get(partition));
            if (surplus.getOrDefault(partition, 0L) >= 0 || start <= first) return;
            from.put(partition, Math.max(first, start - stretch));
            until.put(partition, start);
        });
        if (from.isEmpty()) return false;
        reader.startAt(from, until);
        while (!reader.hasReadBacklog()) {
            for (Message message : reader.poll()) {
                TopicPartition partition = partitionOf(message);
                if (message.offset() < until.getOrDefault(partition, 0L)) surplus.merge(partition, 1L, Long::sum);
            }
        }
        starts.putAll(from);
        return true;
    }

    @Override
    public List<Message> poll() {
        List<Message> messages = reader.poll();
        if (!surplus.isEmpty()) messages.removeIf(this::takeSurplus);
        return messages;
    }

    private boolean takeSurplus(Message message) {
        TopicPartition partition = partitionOf(message);
        Long extra = surplus.remove(partition);
        if (extra != null && extra > 1) surplus.put(partition, extra - 1);
        return extra != null;
    }

    private static TopicPartition partitionOf(Message message) {
        return new TopicPartition(message.topic(), message.partition());
    }

    @Override
    public boolean hasReadBacklog() {
        return reader.hasReadBacklog();
    }

    @Override
    public void close() {
        reader.close();
    }
}
