package dev.tailrace.publisher.snapshot;

import static java.util.Objects.requireNonNull;

import dev.tailrace.control.Fault;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.publisher.model.Chunk;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.TableReader;
import dev.tailrace.publisher.model.Transaction;
import dev.tailrace.publisher.model.Visibility;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ranges of one table, on their way from unread to read. Reader threads take work from it, and one consumer takes
 * the chunks. At most a few chunks are held at once.
 */
final class ChunkQueue {
    /** A range that a reader has taken. */
    static final class Claim {
        private String range;
        private Visibility seesAtLeast;
        private @Nullable Chunk chunk;
        private long takenNanos = System.nanoTime();

        private Claim(String range, Visibility seesAtLeast) {
            this.range = range;
            this.seesAtLeast = seesAtLeast;
        }

        Chunk chunk() {
            return requireNonNull(chunk);
        }
    }

    private static final long RETRY_MILLIS = 500;
    private static final long WRITER_POLL_MILLIS = 20;

    private final TableName table;
    private final LoadSettings settings;
    private final Deque<String> unread = new ArrayDeque<>();
    private final List<Claim> claims = new ArrayList<>();
    private final boolean newlyCaptured;
    private boolean planned;
    private long rows;
    private long rowsAtStart;
    private long startNanos;
    private boolean replanned;
    private @Nullable Long estimatedRows;
    private Visibility latest = transaction -> false;

    /** Counts the times that work in progress was given up; a reader's result counts only if this has not moved. */
    private int round;

    private int preparedRound = -1;
    private boolean preparing;
    private boolean closed;
    private long nextReadNanos = System.nanoTime();
    private @Nullable RuntimeException failure;
    private volatile @Nullable Fault trouble;
    private volatile String step = "starting";

    ChunkQueue(LoadProgress progress, LoadSettings settings) {
        this.settings = settings;
        table = progress.table();
        newlyCaptured = progress.owed();
        rows = progress.rows();
        estimatedRows = progress.estimatedRows();
        planned = progress.ranges() != null;
        if (progress.ranges() != null) unread.addAll(progress.ranges());
    }

    /** A reader thread's work, until the queue is closed. A passing fault only costs it its connection. */
    void work(ReaderPool pool) {
        try {
            while (awaitWork()) {
                try {
                    pool.use(this::workOnce);
                } catch (Fault e) {
                    if (e.needsPerson()) throw e;
                    trouble = e;
                    Thread.sleep(RETRY_MILLIS);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private void workOnce(TableReader reader) {
        int startedIn;
        Claim claim = null;
        synchronized (this) {
            if (!hasWork()) return;
            startedIn = round;
            if (preparedRound == round) {
                claim = new Claim(unread.removeFirst(), latest);
                claims.add(claim);
            } else {
                preparing = true;
            }
        }
        try {
            if (claim == null) prepare(reader, startedIn);
            else read(reader, claim, startedIn);
        } catch (TableReader.PlanOutdated e) {
            synchronized (this) {
                if (round == startedIn) startOver(true);
            }
        } catch (Fault e) {
            if (claim != null) release(claim, false);
            throw e;
        }
    }

    /**
     * A transaction published before the window began may not be visible yet. And one that wrote before the table was
     * captured may never reach the stream, so a first load waits even for those that are far from their commit.
     */
    private void prepare(TableReader reader, int startedIn) {
        try {
            Function<TableName, Set<String>> awaited =
                    newlyCaptured && !isPlanned() ? reader::writers : reader::committers;
            var writers = new HashSet<>(awaited.apply(table));
            while (!writers.isEmpty() && saw(reader.visibility())) {
                step = "waiting for transactions that are writing to the table";
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(WRITER_POLL_MILLIS));
                writers.retainAll(awaited.apply(table));
            }
            TableReader.Plan plan = isPlanned() ? null : reader.plan(table);
            synchronized (this) {
                if (round != startedIn || (plan == null && !planned)) return;
                if (plan != null) {
                    unread.addAll(plan.ranges());
                    estimatedRows = plan.estimatedRows();
                }
                planned = true;
                preparedRound = round;
                rowsAtStart = rows;
                startNanos = System.nanoTime();
                step = "reading";
                trouble = null;
            }
        } finally {
            synchronized (this) {
                preparing = false;
                notifyAll();
            }
        }
    }

    private void read(TableReader reader, Claim claim, int startedIn) throws TableReader.PlanOutdated {
        TableReader.Split split = reader.split(
                table,
                claim.range,
                settings.rowsPerSecond().map(rate -> rate / 4 + 1).orElse(Integer.MAX_VALUE));
        synchronized (this) {
            if (round != startedIn) return;
            claim.range = split.first();
            if (split.rest() != null) unread.addFirst(split.rest());
            notifyAll();
        }
        Chunk chunk = reader.read(table, split.first());
        synchronized (this) {
            trouble = null;
            claim.chunk = chunk;
            claim.seesAtLeast = chunk.visibility();
            latest = chunk.visibility();
            notifyAll();
        }
    }

    private synchronized boolean awaitWork() throws InterruptedException {
        while (!closed && !hasWork()) wait();
        return !closed;
    }

    private boolean hasWork() {
        if (preparedRound != round) return !preparing;
        return !unread.isEmpty() && claims.size() <= settings.readers() + 1;
    }

    private synchronized boolean isPlanned() {
        return planned;
    }

    private synchronized boolean saw(Visibility visibility) {
        latest = visibility;
        return !closed;
    }

    private synchronized void fail(RuntimeException cause) {
        failure = cause;
    }

    /** The first chunk that has been read and passes the test, once the rate limit allows. It stays claimed. */
    synchronized @Nullable Claim next(Predicate<Chunk> ready) {
        if (failure != null) throw failure;
        if (claims.isEmpty() || System.nanoTime() - nextReadNanos < 0) return null;
        for (Claim claim : claims) {
            if (claim.chunk == null || !ready.test(claim.chunk)) continue;
            claim.takenNanos = System.nanoTime();
            return claim;
        }
        return null;
    }

    /** Ends a claim; if its chunk was not used, its range is read again. */
    synchronized void release(Claim claim, boolean used) {
        if (!claims.remove(claim)) return;
        String left = used ? claim.chunk().unread() : claim.range;
        if (left != null) unread.addFirst(left);
        int size = claim.chunk == null ? 0 : claim.chunk.size();
        if (used) rows += size;
        if (claim.chunk != null) claim.chunk.rows().release();
        settings.rowsPerSecond()
                .ifPresent(rate -> nextReadNanos = claim.takenNanos + TimeUnit.SECONDS.toNanos(size) / rate);
        notifyAll();
    }

    /** Gives up the chunks in hand and the reads in progress. Reading goes on once the table's writers have ended. */
    synchronized void startOver(boolean replan) {
        round++;
        claims.forEach(claim -> unread.addFirst(claim.range));
        claims.clear();
        if (replan) {
            unread.clear();
            planned = false;
            rows = 0;
            replanned = true;
        }
        notifyAll();
    }

    /** Tells the transactions that every chunk in hand, being read or yet to be read can see. */
    synchronized Predicate<Transaction> seenByAll() {
        List<Visibility> floors = Stream.concat(
                        Stream.of(latest), claims.stream().map(claim -> claim.seesAtLeast))
                .toList();
        return transaction -> floors.stream().allMatch(floor -> floor.sees(transaction));
    }

    /** Whether the chunks in hand hold all that is left. A range that is being read may yet prove to be most of the table. */
    synchronized boolean isAllRead() {
        return planned
                && unread.isEmpty()
                && claims.stream().allMatch(claim -> claim.chunk != null && claim.chunk.unread() == null);
    }

    synchronized boolean isDone() {
        return claims.isEmpty() && isAllRead();
    }

    /** The progress, with the ranges whose chunks have not been used. */
    synchronized LoadProgress advance(LoadProgress earlier) {
        List<String> left = Stream.concat(claims.stream().map(claim -> claim.range), unread.stream())
                .toList();
        return earlier.advanced(planned ? left : null, rows, estimatedRows);
    }

    /** Whether rows that were used are being read again, as the table was stored anew. */
    synchronized boolean wasReplanned() {
        return replanned;
    }

    /** Returns early when a chunk may have come. */
    @SuppressWarnings("WaitNotInLoop") // The caller loops.
    synchronized void awaitChunk(long millis) throws InterruptedException {
        wait(millis);
    }

    /** The passing fault that holds the reading up. */
    Optional<Fault> trouble() {
        return Optional.ofNullable(trouble);
    }

    /** May be called from any thread. The time left goes by the pace since the reading began. */
    synchronized PublisherStatus.Load status(LoadProgress earlier) {
        long read = rows - rowsAtStart;
        Long secondsLeft = estimatedRows == null || read <= 0
                ? null
                : (long) (Math.max(0, estimatedRows - rows) * ((System.nanoTime() - startNanos) / 1e9) / read);
        String now = trouble().map(fault -> "waiting: " + fault.problem()).orElse(step);
        return advance(earlier).status(now, secondsLeft);
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }
}
