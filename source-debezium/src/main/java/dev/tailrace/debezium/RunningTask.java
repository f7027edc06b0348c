package dev.tailrace.debezium;

import static java.util.Objects.requireNonNull;

import dev.tailrace.control.Background;
import dev.tailrace.control.Fault;
import dev.tailrace.debezium.OffsetPosition.Offset;
import dev.tailrace.publisher.model.Gap;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.source.hosted.HostedConfig;
import dev.tailrace.publisher.source.hosted.TablePatterns;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a connector's task, on a thread of its own, as its poll may wait for long. */
final class RunningTask implements Feed {
    private static final Logger LOG = LoggerFactory.getLogger(RunningTask.class);
    private static final long STOP_MILLIS = 15_000;

    private final HostedConfig config;
    private final Map<String, String> properties;
    private final KeptHistory.Shelf shelf;
    private final BlockingQueue<List<SourceRecord>> batches = new ArrayBlockingQueue<>(1);
    private final AtomicReference<@Nullable Offset> stored;
    private final AtomicBoolean newlyStored = new AtomicBoolean();
    private final Thread thread = Background.threads("connector").newThread(this::run);
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();
    private volatile @Nullable Fault failure;
    private volatile boolean closed;

    private RunningTask(HostedConfig config, Map<String, String> extra, List<TableName> neverLoaded, Feed.Start from) {
        this.config = config;
        stored = new AtomicReference<>(from.offset());
        shelf = new KeptHistory.Shelf(from.history());
        properties = new HashMap<>(config.properties());
        properties.putAll(extra);
        properties.putAll(shelf.properties());
        Coverage loaded = from.loadAllBut();
        properties.put("snapshot.mode", loaded != null || from.offset() != null ? "initial" : "no_data");
        if (loaded != null && !(loaded.include().isEmpty() && neverLoaded.isEmpty()))
            properties.putIfAbsent(
                    "snapshot.include.collection.list",
                    TablePatterns.without(neverLoaded, loaded.others(config.kind())));
        thread.setContextClassLoader(RunningTask.class.getClassLoader());
    }

    /** Returns once the connector has accepted its offset. */
    static RunningTask start(
            HostedConfig config, Map<String, String> extra, List<TableName> neverLoaded, Feed.Start from) {
        var task = new RunningTask(config, extra, neverLoaded, from);
        task.thread.start();
        if (!task.started.join()) throw requireNonNull(task.failure);
        return task;
    }

    @Override
    public @Nullable List<SourceRecord> next() {
        Fault failed = failure;
        try {
            List<SourceRecord> batch = batches.poll(1, TimeUnit.MILLISECONDS);
            if (batch == null && failed != null) throw failed;
            return batch;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Fault.passing("The publisher was interrupted.", "Start it again.", e);
        }
    }

    @Override
    public List<String> newHistory() {
        return shelf.takeNew();
    }

    @Override
    public void acknowledge(Offset offset) {
        stored.set(offset);
        newlyStored.set(true);
    }

    @Override
    public void close() {
        closed = true;
        try {
            thread.join(STOP_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        thread.interrupt();
    }

    private void run() {
        SourceConnector connector = null;
        SourceTask task = null;
        try {
            connector = DebeziumPlugin.newConnector(config);
            connector.start(properties);
            Map<String, String> own = connector.taskConfigs(1).get(0);
            task = connector
                    .taskClass()
                    .asSubclass(SourceTask.class)
                    .getConstructor()
                    .newInstance();
            task.initialize(new Context(own, stored::get));
            task.start(own);
            started.complete(true);
            pump(task);
        } catch (Throwable e) {
            failure = new Failures(config).explain(e);
        } finally {
            try {
                stop(task, connector);
            } finally {
                started.complete(false);
            }
        }
    }

    /** After a failure the task would restart itself and repeat what is not yet committed, so the first ends the run. */
    private void pump(SourceTask task) throws InterruptedException {
        while (!closed) {
            passOnAcknowledgement(task);
            List<SourceRecord> batch = Objects.requireNonNullElse(task.poll(), List.of());
            boolean taken = false;
            while (!closed && !taken) taken = batches.offer(batch, 50, TimeUnit.MILLISECONDS);
        }
        passOnAcknowledgement(task);
    }

    /** Some tasks tell their database of the last record that they are shown here, others of what is stored. */
    private void passOnAcknowledgement(SourceTask task) throws InterruptedException {
        if (!newlyStored.getAndSet(false)) return;
        Offset offset = requireNonNull(stored.get());
        task.commitRecord(
                new SourceRecord(offset.partition(), offset.values(), "", Schema.OPTIONAL_STRING_SCHEMA, null), null);
        task.commit();
    }

    private void stop(@Nullable SourceTask task, @Nullable SourceConnector connector) {
        try (shelf) {
            if (task != null) task.stop();
            if (connector != null) connector.stop();
        } catch (RuntimeException e) {
            LOG.debug("The connector did not stop cleanly.", e);
        }
    }

    /** What Kafka Connect would offer the task. */
    private record Context(Map<String, String> configs, Supplier<@Nullable Offset> storage)
            implements SourceTaskContext, OffsetStorageReader {
        @Override
        public OffsetStorageReader offsetStorageReader() {
            return this;
        }

        @Override
        public @Nullable PluginMetrics pluginMetrics() {
            return null;
        }

        @Override
        public <T> @Nullable Map<String, Object> offset(Map<String, T> partition) {
            Offset stored = storage.get();
            return stored != null && stored.partition().equals(partition) ? new HashMap<>(stored.values()) : null;
        }

        /** With no offset the task would quietly start over. */
        @Override
        public <T> Map<Map<String, T>, Map<String, Object>> offsets(Collection<Map<String, T>> partitions) {
            var offsets = new HashMap<Map<String, T>, Map<String, Object>>();
            for (Map<String, T> partition : partitions) {
                Map<String, Object> values = offset(partition);
                if (values != null) offsets.put(partition, values);
            }
            Offset stored = storage.get();
            if (stored == null || !offsets.isEmpty()) return offsets;
            throw Gap.haltHosted(
                    "The checkpoint is of " + stored.partition() + ", but the connector reads " + partitions + ".");
        }
    }
}
