package dev.tailrace.publisher.target.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Destination;
import dev.tailrace.publisher.model.Extent;
import dev.tailrace.publisher.model.Finding;
import dev.tailrace.publisher.model.Message;
import dev.tailrace.publisher.model.MessageReader;
import dev.tailrace.publisher.model.Outlet;
import dev.tailrace.publisher.model.SchemaStore;
import dev.tailrace.publisher.model.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Kafka, with the publisher's state and schemas in compacted topics of one partition. */
final class KafkaTarget implements Target, SchemaStore {
    /** Small segments and short-lived transaction markers keep the state quick to read at a start. */
    private static final Map<String, String> OWN_TOPIC_SETTINGS = Map.of(
            "cleanup.policy", "compact",
            "segment.bytes", "4194304",
            "delete.retention.ms", "600000",
            "min.compaction.lag.ms", "0",
            "min.cleanable.dirty.ratio", "0.1",
            "max.message.bytes", "4000000",
            "unclean.leader.election.enable", "false");

    private final Clients clients;
    private final boolean transactional;
    private final Function<String, TopicSpec> specs;
    private final Signature signature;
    private final Topics topics;
    private final String stateTopic;
    private final String schemaTopic;
    private final Map<String, Topics.Info> known = new HashMap<>();
    private final Map<String, byte[]> schemas = new HashMap<>();
    private @Nullable KafkaReader ownReader;
    private @Nullable Writer writer;

    KafkaTarget(Clients clients, boolean transactional, Signature signature, Function<String, TopicSpec> dataSpecs) {
        this.signature = signature;
        this.clients = clients;
        this.transactional = transactional;
        stateTopic = "_tailrace." + clients.publisher() + ".state";
        schemaTopic = "_tailrace." + clients.publisher() + ".schemas";
        specs = topic -> topic.equals(stateTopic) || topic.equals(schemaTopic)
                ? new TopicSpec(Optional.of(1), dataSpecs.apply(topic).replication(), OWN_TOPIC_SETTINGS)
                : dataSpecs.apply(topic);
        topics = new Topics(clients);
    }

    @Override
    public Map<String, byte[]> peekState() {
        return topics.describe(List.of(stateTopic)).isEmpty() ? Map.of() : readOwn(stateTopic, false);
    }

    @Override
    public Map<String, byte[]> takeOver(Collection<String> expected) {
        known.putAll(topics.ensure(withOwn(expected), specs));
        writer = new Writer(clients, transactional, known);
        try {
            return readOwn(stateTopic, true);
        } catch (Fault e) {
            throw ownReader != null && ownReader.isHeldByTransaction() ? hangingTransaction() : e;
        } finally {
            closeReader();
        }
    }

    /** Fencing ends every transaction that the coordinator knows of, so one that stays open will do so for ever. */
    private Fault hangingTransaction() {
        return Fault.halt(
                "Kafka at " + clients.servers() + " has lost the outcome of a transaction, which hangs in topic "
                        + stateTopic + ". Brokers 4.3.0 and 4.4.0 can do so when they restart (KAFKA-20734).",
                "List the hanging transactions with kafka-transactions.sh find-hanging, abort those in this publisher's topics, and start with --restart=snapshot.");
    }

    @Override
    public boolean fences() {
        return transactional;
    }

    @Override
    public Duration longestBatch() {
        return Writer.transactionTimeout(clients).dividedBy(3);
    }

    @Override
    public Outlet open(Destination destination) {
        String topic = destination.topic();
        if (!known.containsKey(topic)) known.putAll(topics.ensure(List.of(topic), specs));
        return new KafkaOutlet(
                requireNonNull(writer),
                destination,
                requireNonNull(known.get(topic)),
                Writer.largestMessage(clients),
                signature);
    }

    @Override
    public void commit(Map<String, byte @Nullable []> state) {
        requireNonNull(writer).barrier();
        state.forEach((key, value) -> put(stateTopic, key, value));
        writer.commit();
    }

    @Override
    public void flush() {
        requireNonNull(writer).awaitAcknowledgements();
    }

    @Override
    public SchemaStore schemas() {
        return this;
    }

    @Override
    public void keep(String id, String schema) {
        put(schemaTopic, id, schema.getBytes(UTF_8));
        requireNonNull(writer).barrier();
    }

    @Override
    public Optional<String> find(String id) {
        // A commit reaches its partitions one by one, so a message may be readable just before its schema.
        for (boolean exact : List.of(false, true)) {
            if (!schemas.containsKey(id)
                    && !topics.describe(List.of(schemaTopic)).isEmpty()) schemas.putAll(readOwn(schemaTopic, exact));
        }
        return Optional.ofNullable(schemas.get(id)).map(bytes -> new String(bytes, UTF_8));
    }

    @Override
    public List<Finding> check(Collection<String> expected) {
        List<String> all = withOwn(expected);
        Map<String, Topics.Info> existing = topics.describe(all);
        var findings = new ArrayList<Finding>();
        List<String> missing = all.stream()
                .distinct()
                .filter(topic -> !existing.containsKey(topic))
                .toList();
        topics.tryOut(missing, specs).forEach(fault -> findings.add(Finding.blocker(fault.problem(), fault.repair())));
        var byMetricName = new HashMap<String, String>();
        for (String topic : missing) {
            String twin = byMetricName.putIfAbsent(topic.replace('.', '_'), topic);
            if (twin == null) continue;
            findings.add(Finding.blocker(
                    "Kafka takes topics " + twin + " and " + topic + " for the same, as they differ only in . and _.",
                    "Rename one with topic= in its table's section."));
        }
        return findings;
    }

    @Override
    public MessageReader read(Collection<String> names, long last) {
        var partitions = new ArrayList<TopicPartition>();
        topics.describe(names)
                .forEach((topic, info) -> IntStream.range(0, info.partitions())
                        .forEach(i -> partitions.add(new TopicPartition(topic, i))));
        if (partitions.isEmpty()) {
            throw Fault.passing(
                    "Kafka at " + clients.servers() + " has none of the topics " + names + ".",
                    "Run the publisher first.",
                    null);
        }
        return new LastMessages(new KafkaReader(clients), partitions, last);
    }

    @Override
    public Extent extent(String topic) {
        return topics.extent(topic).orElse(Extent.absent(topic));
    }

    @Override
    public MessageReader read(Extent span) {
        return new SpanReader(clients, signature, span);
    }

    @Override
    public List<String> drop() {
        var report = new ArrayList<String>();
        Set<String> existing = topics.describe(withOwn(List.of())).keySet();
        if (existing.contains(stateTopic)) {
            topics.delete(stateTopic);
            report.add("Removed the checkpoint and its topic " + stateTopic + ".");
        }
        if (existing.contains(schemaTopic))
            report.add("Left topic " + schemaTopic + ", which readers of the messages need.");
        return report;
    }

    private List<String> withOwn(Collection<String> others) {
        return Stream.concat(Stream.of(stateTopic, schemaTopic), others.stream())
                .toList();
    }

    private void put(String topic, String key, byte @Nullable [] value) {
        requireNonNull(writer)
                .send(new ProducerRecord<>(topic, 0, key.getBytes(UTF_8), value), value == null ? 0 : value.length);
    }

    /** @param exact whether to wait for every transaction that has begun, since the committed end may lag a commit */
    private Map<String, byte[]> readOwn(String topic, boolean exact) {
        var partition = new TopicPartition(topic, 0);
        if (ownReader == null) ownReader = new KafkaReader(clients);
        Map<TopicPartition, Long> end = exact
                ? Map.of(partition, topics.uncommittedEnd(partition))
                : ownReader.committedEnds(List.of(partition));
        ownReader.startAt(ownReader.firsts(List.of(partition)), end);
        var values = new HashMap<String, byte[]>();
        while (!ownReader.hasReadBacklog()) {
            for (Message message : ownReader.poll()) {
                String key = new String(requireNonNull(message.key()), UTF_8);
                if (message.value() == null) values.remove(key);
                else values.put(key, message.value());
            }
        }
        return values;
    }

    private void closeReader() {
        if (ownReader != null) ownReader.close();
        ownReader = null;
    }

    @Override
    public void close() {
        try (topics;
                Writer open = writer) {
            closeReader();
        }
    }
}
