package dev.tailrace.publisher.snapshot;

import dev.tailrace.control.Background;
import dev.tailrace.publisher.model.Connector;
import dev.tailrace.publisher.model.Source;
import dev.tailrace.publisher.model.TableReader;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** The threads and connections that read chunks. However many tables they serve, only so many read at once. */
final class ReaderPool implements AutoCloseable {
    private record Connected(Source source, TableReader reader) {}

    private final Connector connector;
    private final int size;
    private final Semaphore turns;
    private final ExecutorService threads = Executors.newCachedThreadPool(Background.threads("chunk-reader"));
    private final Queue<Connected> idle = new ConcurrentLinkedQueue<>();
    private final Queue<byte[]> spareBlocks = new ConcurrentLinkedQueue<>();
    private final Set<Source> open = ConcurrentHashMap.newKeySet();

    ReaderPool(Connector connector, int size) {
        this.connector = connector;
        this.size = size;
        turns = new Semaphore(size, true);
    }

    void serve(ChunkQueue queue) {
        for (int i = 0; i < size; i++) threads.execute(() -> queue.work(this));
    }

    void use(Consumer<TableReader> work) throws InterruptedException {
        turns.acquire();
        try {
            lend(work);
        } finally {
            turns.release();
        }
    }

    /** The connection is dropped if the work fails. */
    private void lend(Consumer<TableReader> work) {
        Connected connected = idle.poll();
        if (connected == null) {
            Source source = connector.connect();
            open.add(source);
            connected = new Connected(source, source.tableReader(spareBlocks));
        }
        boolean reusable = false;
        try {
            if (!threads.isShutdown()) work.accept(connected.reader());
            reusable = !threads.isShutdown();
        } finally {
            if (reusable) idle.add(connected);
            else if (open.remove(connected.source())) connected.source().close();
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        open.forEach(Source::close);
    }
}
