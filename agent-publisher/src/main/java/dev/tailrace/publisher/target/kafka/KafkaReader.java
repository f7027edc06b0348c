package dev.tailrace.publisher.target.kafka;

import dev.tailrace.publisher.model.Header;
import dev.tailrace.publisher.model.Message;
import dev.tailrace.publisher.model.MessageReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads committed messages, in no consumer group. */
final class KafkaReader implements MessageReader {
    /** Few, as the limits on a fetch count compressed bytes, and these records are held expanded. */
    static final int POLL_RECORDS = 32;

    /** How many full polls may pass between looks at every partition's position. */
    private static final int POLLS_PER_LOOK = 64;

    private static final Duration POLL = Duration.ofMillis(10);
    private static final Duration STALL_LIMIT = Duration.ofSeconds(90);

    private final Clients clients;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Map<TopicPartition, Long> unreadEnds = new HashMap<>();
    private long positionSum;
    private boolean heldByTransaction;
    private long polls;
    private long movedNanos = System.nanoTime();

    KafkaReader(Clients clients) {
        this(clients, true);
    }

    KafkaReader(Clients clients, boolean passesGaps) {
        this.clients = clients;
        consumer = clients.consumer(passesGaps);
    }

    /** Starts over on these stretches. */
    void startAt(Map<TopicPartition, Long> firsts, Map<TopicPartition, Long> ends) {
        consumer.assign(firsts.keySet());
        firsts.forEach(consumer::seek);
        unreadEnds.clear();
        unreadEnds.putAll(ends);
        unreadEnds.entrySet().removeIf(end -> firsts.getOrDefault(end.getKey(), 0L) >= end.getValue());
        movedNanos = System.nanoTime();
    }

    Map<TopicPartition, Long> firsts(Collection<TopicPartition> partitions) {
        return attempt(() -> consumer.beginningOffsets(partitions));
    }

    Map<TopicPartition, Long> committedEnds(Collection<TopicPartition> partitions) {
        return attempt(() -> consumer.endOffsets(partitions));
    }

    private <T> T attempt(Supplier<T> call) {
        try {
            return call.get();
        } catch (KafkaException e) {
            throw clients.explain(e);
        }
    }

    @Override
    public List<Message> poll() {
        try {
            var messages = new ArrayList<Message>();
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                var headers = new ArrayList<Header>();
                record.headers().forEach(header -> headers.add(new Header(header.key(), header.value())));
                messages.add(new Message(
                        record.topic(),
                        record.partition(),
                        record.offset(),
                        record.key(),
                        record.value(),
                        headers,
                        record.timestamp()));
            }
            if (messages.size() < POLL_RECORDS || ++polls % POLLS_PER_LOOK == 0) forgetFinished();
            return messages;
        } catch (KafkaException e) {
            throw clients.explain(e);
        }
    }

    @Override
    public boolean hasReadBacklog() {
        return unreadEnds.isEmpty();
    }

    /** Whether reading stalled although the broker answers, as a transaction in the backlog stays open. */
    boolean isHeldByTransaction() {
        return heldByTransaction;
    }

    /** The consumer retries for ever in silence. The limit outlasts an abandoned transaction's usual time-out. */
    private void forgetFinished() {
        unreadEnds.entrySet().removeIf(end -> consumer.position(end.getKey()) >= end.getValue());
        long sum = unreadEnds.keySet().stream().mapToLong(consumer::position).sum();
        if (sum != positionSum || unreadEnds.isEmpty()) movedNanos = System.nanoTime();
        positionSum = sum;
        if (System.nanoTime() - movedNanos > STALL_LIMIT.toNanos()) {
            heldByTransaction = consumer.endOffsets(unreadEnds.keySet()).entrySet().stream()
                    .anyMatch(stable -> stable.getValue() < unreadEnds.getOrDefault(stable.getKey(), 0L));
            throw new org.apache.kafka.common.errors.TimeoutException(
                    "Reading " + unreadEnds.keySet() + " has stalled");
        }
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
