package dev.tailrace.publisher.snapshot;

import dev.tailrace.control.Fault;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.publisher.model.Chunk;
import dev.tailrace.publisher.model.Connector;
import dev.tailrace.publisher.model.TableName;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Reads whole tables through the chunks of a load, with no stream beside them and nothing published. */
public final class TableScan implements AutoCloseable {
    private static final long WAIT_MILLIS = 5;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final LoadSettings settings;
    private final ReaderPool readers;

    public TableScan(Connector connector, LoadSettings settings) {
        this.settings = settings;
        readers = new ReaderPool(connector, settings.readers());
    }

    /**
     * Hands over chunks that see every transaction which the stream could have published before this call.
     *
     * @param taker says whether to go on
     * @return false if the taker gave up, or the table was stored anew meanwhile
     */
    public boolean read(TableName table, Predicate<Chunk> taker, Consumer<Supplier<PublisherStatus.Load>> progress)
            throws InterruptedException {
        LoadProgress start = LoadProgress.unstarted(table, LoadProgress.Purpose.REFRESH, false);
        var queue = new ChunkQueue(start, settings);
        readers.serve(queue);
        try {
            long untroubledNanos = System.nanoTime();
            Optional<Fault> earlier = Optional.empty();
            while (!queue.isDone() && !queue.wasReplanned()) {
                progress.accept(() -> queue.status(start));
                ChunkQueue.Claim claim = queue.next(chunk -> true);
                if (claim == null) queue.awaitChunk(WAIT_MILLIS);
                else if (taker.test(claim.chunk())) queue.release(claim, true);
                else return false;
                Optional<Fault> trouble = queue.trouble();
                // Only a fresh fault ends it, since the retry after an old one may rightly take long.
                if (trouble.isEmpty()) untroubledNanos = System.nanoTime();
                else if (!trouble.equals(earlier) && System.nanoTime() - untroubledNanos > PATIENCE.toNanos())
                    throw trouble.get();
                earlier = trouble;
            }
            return !queue.wasReplanned();
        } finally {
            queue.close();
        }
    }

    @Override
    public void close() {
        readers.close();
    }
}
