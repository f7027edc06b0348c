package dev.tailrace.publisher.snapshot;

import static java.util.Objects.requireNonNull;

import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.publisher.model.Change;
import dev.tailrace.publisher.model.Chunk;
import dev.tailrace.publisher.model.Position;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Merges one table's chunks into the stream, so that a row from a chunk never follows a newer change of it. */
final class TableLoad {
    private static final long MAX_WINDOW_BYTES = 16 << 20;

    private final ChunkQueue queue;
    private final ChangeWindow window = new ChangeWindow();

    TableLoad(LoadProgress start, LoadSettings settings, ReaderPool readers) {
        queue = new ChunkQueue(start, settings);
        readers.serve(queue);
    }

    void observe(Change change) {
        window.add(change);
        if (window.weight() < MAX_WINDOW_BYTES) return;
        window.forget(queue.seenByAll());
        if (window.weight() < MAX_WINDOW_BYTES / 2) return;
        queue.startOver(false);
        window.forget(transaction -> true);
    }

    /** Publishes a chunk if the stream has passed one, which keeps older changes from following its rows. */
    boolean publishChunk(Position stream, Consumer<Change> out) {
        ChunkQueue.Claim claim = queue.next(chunk -> stream.covers(chunk.position()));
        if (claim == null) return false;
        Chunk chunk = claim.chunk();
        Optional<Map<String, Integer>> unseen = window.unseenBy(chunk);
        unseen.ifPresent(changed -> publish(chunk, changed, out));
        queue.release(claim, unseen.isPresent());
        window.forget(queue.seenByAll());
        return true;
    }

    /** The stream's own message holds the whole newer row, so the older copy is simply left out. */
    private void publish(Chunk chunk, Map<String, Integer> changed, Consumer<Change> out) {
        for (int i = 0; i < chunk.size(); i++) {
            Change read = chunk.row(i);
            boolean outdated = !changed.isEmpty()
                    && changed.computeIfPresent(
                                    ChangeWindow.identify(chunk.table(), requireNonNull(read.after())),
                                    (row, times) -> times > 0 ? times - 1 : null)
                            != null;
            if (!outdated) out.accept(read);
        }
    }

    boolean isAllRead() {
        return queue.isAllRead();
    }

    boolean isDone() {
        return queue.isDone();
    }

    LoadProgress advance(LoadProgress earlier) {
        return queue.advance(earlier);
    }

    /** May be called from any thread. */
    PublisherStatus.Load status(LoadProgress earlier) {
        return queue.status(earlier);
    }

    void close() {
        queue.close();
    }
}
