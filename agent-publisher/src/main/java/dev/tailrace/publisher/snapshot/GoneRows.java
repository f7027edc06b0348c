package dev.tailrace.publisher.snapshot;

import dev.tailrace.control.Background;
import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Extent;
import dev.tailrace.publisher.model.Replayer;
import dev.tailrace.publisher.model.SchemaStore;
import dev.tailrace.publisher.model.Target;
import dev.tailrace.publisher.model.TargetConnector;
import dev.tailrace.publisher.replay.TopicReplay;
import dev.tailrace.publisher.replay.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds, on a thread of its own, the rows that are live in a topic and have had no message since a load's mark. As the
 * load did not find them and the stream did not change them, the table no longer has them.
 */
final class GoneRows implements AutoCloseable {
    /** The topic could not be read, which says nothing about the stream's own connections. */
    static final class Failure extends Exception {
        final Fault fault;

        private Failure(Fault fault) {
            super(fault);
            this.fault = fault;
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(GoneRows.class);
    private static final int BATCH_ROWS = 2000;

    private final BlockingQueue<List<byte[]>> batches = new ArrayBlockingQueue<>(2);
    private final Thread thread;
    private List<byte[]> batch = new ArrayList<>();
    private volatile @Nullable RuntimeException failure;
    private volatile boolean topicReplaced;
    private volatile boolean ended;

    GoneRows(
            TargetConnector targets, Function<SchemaStore, Replayer> replayers, Extent mark, Predicate<byte[]> wanted) {
        thread = Background.threads("retraction").newThread(() -> run(targets, replayers, mark, wanted));
        thread.start();
    }

    /** The identities of some more rows, if any are ready. */
    List<byte[]> poll() throws Failure {
        RuntimeException failed = failure;
        if (failed instanceof Fault fault) throw new Failure(fault);
        if (failed != null) throw failed;
        return Objects.requireNonNullElse(batches.poll(), List.of());
    }

    boolean isExhausted() {
        return ended && batches.isEmpty();
    }

    boolean wasTopicReplaced() {
        return topicReplaced;
    }

    private void run(
            TargetConnector targets, Function<SchemaStore, Replayer> replayers, Extent mark, Predicate<byte[]> wanted) {
        try (Target target = targets.connect();
                var topic = new TopicReplay(target, replayers.apply(target.schemas()), mark, wanted)) {
            topicReplaced = !topic.catchUp();
            if (topicReplaced) return;
            topic.passedOver().ifPresent(note -> LOG.warn("{} Their rows are not retracted.", note));
            topic.collate(List.of(), this::consider);
            hand();
            ended = true;
        } catch (RuntimeException e) {
            failure = e;
        }
    }

    private void consider(Trace row) {
        if (row.isLive() && !row.isChanged()) batch.add(row.identity());
        if (batch.size() == BATCH_ROWS) hand();
    }

    private void hand() {
        try {
            batches.put(batch);
            batch = new ArrayList<>();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("The retraction was given up", e);
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
