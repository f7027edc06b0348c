package dev.tailrace.daemon.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_COMPACT;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;

import dev.tailrace.control.Fault;
import dev.tailrace.control.messages.Wire;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The cluster's compacted topic of one partition, with the last {@link Goal} and {@link Report} of each agent. Any
 * thread may write; all else is for the member's thread.
 */
final class Board implements AutoCloseable {
    static final int VERSION = 1;
    static final String GOAL = "goal/";
    static final String REPORT = "report/";

    private static final Logger LOG = LoggerFactory.getLogger(Board.class);
    private static final Map<String, String> TOPIC_SETTINGS = Map.of(
            CLEANUP_POLICY_CONFIG,
            CLEANUP_POLICY_COMPACT,
            "segment.bytes",
            "1048576",
            "unclean.leader.election.enable",
            "false");

    private record Written(long offset, CompletableFuture<Boolean> seen) {}

    final TopicPartition partition;
    final Map<String, Goal> goals = new HashMap<>();
    final Map<String, Report> reports = new HashMap<>();

    private final Map<String, Object> client;
    private final Duration writeTime;
    private final ExecutorService sender = Executors.newSingleThreadExecutor(task -> new Thread(task, "board"));
    private final Queue<Written> unseen = new ConcurrentLinkedQueue<>();
    /** Writes wait for this, or the broker would make the topic with its own defaults. */
    private final CompletableFuture<KafkaProducer<byte[], byte[]>> producer = new CompletableFuture<>();

    private Uuid topicId = Uuid.ZERO_UUID;
    private long position;

    /** @param writeTime must outlast a rebalance, during which nothing is read */
    Board(String cluster, Map<String, Object> client, Duration writeTime) {
        this.client = client;
        this.writeTime = writeTime;
        partition = new TopicPartition("_tailrace.cluster." + cluster + ".board", 0);
    }

    void open(Admin admin) throws ExecutionException, InterruptedException {
        Uuid id;
        try {
            id = idOf(admin);
            keepCompacted(admin);
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) throw e;
            id = create(admin);
        }
        // If the topic was deleted, the hosts find their holds missing from the new one, and post them again.
        if (!id.equals(topicId)) {
            position = 0;
            goals.clear();
            reports.clear();
        }
        topicId = id;
        if (producer.isDone()) return;
        var settings = new HashMap<>(client);
        // A write that its author has given up must not arrive long after.
        int millis = (int) writeTime.toMillis();
        settings.putAll(Map.of("linger.ms", 0, "max.block.ms", millis, "delivery.timeout.ms", millis));
        producer.complete(new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    private Uuid idOf(Admin admin) throws ExecutionException, InterruptedException {
        var found =
                admin.describeTopics(List.of(partition.topic())).allTopicNames().get();
        return found.values().iterator().next().topicId();
    }

    private Uuid create(Admin admin) throws ExecutionException, InterruptedException {
        var topic = new NewTopic(partition.topic(), Optional.of(1), Optional.empty()).configs(TOPIC_SETTINGS);
        try {
            return admin.createTopics(List.of(topic)).topicId(topic.name()).get();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof TopicExistsException)) throw e;
            return idOf(admin);
        }
    }

    /** A topic that was made by hand, or by a broker after it was deleted, would let stops and halts expire. */
    private void keepCompacted(Admin admin) throws ExecutionException, InterruptedException {
        var topic = new ConfigResource(ConfigResource.Type.TOPIC, partition.topic());
        Config settings = admin.describeConfigs(List.of(topic))
                .all()
                .get()
                .values()
                .iterator()
                .next();
        String policy = settings.get(CLEANUP_POLICY_CONFIG).value();
        if (CLEANUP_POLICY_COMPACT.equals(policy)) return;
        var compact = new AlterConfigOp(
                new ConfigEntry(CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_COMPACT), AlterConfigOp.OpType.SET);
        try {
            admin.incrementalAlterConfigs(Map.of(topic, List.of(compact))).all().get();
            LOG.warn("Topic {} had cleanup.policy={}, and is now compacted.", topic.name(), policy);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RetriableException) throw e;
            throw Fault.halt(
                    "Topic " + topic.name() + " has cleanup.policy=" + policy + ", so stops and halts would expire.",
                    "Set it to compact, which Kafka does not let this daemon do.");
        }
    }

    long end(Admin admin) throws ExecutionException, InterruptedException {
        return admin.listOffsets(Map.of(partition, OffsetSpec.latest()))
                .partitionResult(partition)
                .get()
                .offset();
    }

    long position() {
        return position;
    }

    /** Records may have been removed, so those that were taken in do not tell how far the reading has got. */
    void readTo(long offset) {
        position = offset;
    }

    /** Completes once this host has read the record back, so that it and all before it are in its view. */
    CompletableFuture<?> write(String key, Record value) {
        var seen = new CompletableFuture<Boolean>().orTimeout(writeTime.toMillis(), TimeUnit.MILLISECONDS);
        var record = new ProducerRecord<>(partition.topic(), 0, key.getBytes(UTF_8), Wire.write(value));
        sender.execute(() -> send(record, seen));
        return seen;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps the outcome.
    private void send(ProducerRecord<byte[], byte[]> record, CompletableFuture<Boolean> seen) {
        try {
            CompletableFuture.anyOf(producer, seen).get();
            if (seen.isDone()) return;
            producer.get().send(record, (stored, failure) -> {
                if (failure == null) unseen.add(new Written(stored.offset(), seen));
                else seen.completeExceptionally(failure);
            });
        } catch (KafkaException | IllegalStateException | ExecutionException | InterruptedException e) {
            seen.completeExceptionally(e);
        }
    }

    void takeIn(ConsumerRecord<byte[], byte[]> record) {
        String key = record.key() == null ? "" : new String(record.key(), UTF_8);
        try {
            if (key.startsWith(GOAL)) put(goals, key.substring(GOAL.length()), record.value(), Goal.class);
            if (key.startsWith(REPORT)) put(reports, key.substring(REPORT.length()), record.value(), Report.class);
        } catch (ProtocolException e) {
            LOG.warn("{} in topic {} is passed over: it is {}.", key, partition.topic(), e.getMessage());
        }
    }

    /** To be called once what was taken in has been passed on. */
    void acknowledge() {
        unseen.removeIf(write -> write.seen().isDone()
                || (write.offset() < position && write.seen().complete(true)));
    }

    /** The part that every version of a value has. */
    public record Versioned(int version) {}

    private static <T extends Record> void put(
            Map<String, T> values, String agent, byte @Nullable [] value, Class<T> type) throws ProtocolException {
        if (value == null) values.remove(agent);
        else if (Wire.read(value, Versioned.class).version() == VERSION) values.put(agent, Wire.read(value, type));
        else throw new ProtocolException("of another version of Tailrace");
    }

    @Override
    public void close() {
        sender.shutdownNow();
        if (producer.isDone()) producer.join().close(Duration.ZERO);
    }
}
