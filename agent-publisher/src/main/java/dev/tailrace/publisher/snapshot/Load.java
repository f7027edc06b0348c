package dev.tailrace.publisher.snapshot;

import dev.tailrace.control.Fault;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.control.text.Text;
import dev.tailrace.publisher.model.Change;
import dev.tailrace.publisher.model.Extent;
import dev.tailrace.publisher.model.Position;
import dev.tailrace.publisher.model.Table;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One table's load, from its first step to its last: mark the topic's end, publish the table's rows, and retract the
 * rows that have had no message since the mark. A first snapshot has only the middle one.
 */
final class Load implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Load.class);
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(3);

    private enum Phase {
        /** Older changes must reach the topic before the mark, or their rows would count as alive. */
        CATCHING_UP,
        MARKING,
        READING,
        RETRACTING,
        DONE
    }

    private final LoadSettings settings;
    private final ReaderPool readers;
    private final Loads.Journal journal;
    private final Publishing publishing;
    private final Predicate<byte[]> wanted;
    private final Consumer<Change> out;
    private volatile LoadProgress progress;
    private volatile Phase phase;
    private volatile @Nullable TableLoad reading;
    private @Nullable Position goal;
    private @Nullable Retraction retraction;
    private Retraction.@Nullable Remainder remainder;
    private long notBeforeNanos = System.nanoTime();
    private long retracted;
    private boolean leftRows;

    /** @param keys those of a repair */
    Load(
            LoadProgress start,
            @Nullable Predicate<byte[]> keys,
            LoadSettings settings,
            ReaderPool readers,
            Loads.Journal journal,
            Publishing publishing,
            Consumer<Change> out) {
        this.settings = settings;
        this.readers = readers;
        this.journal = journal;
        this.publishing = publishing;
        this.out = keys == null ? out : new KeyFilter(publishing, keys, out);
        wanted = keys == null ? identity -> true : keys;
        progress = start;
        boolean begun = start.mark() != null || start.ranges() != null;
        phase = begun || start.purpose() == LoadProgress.Purpose.SNAPSHOT ? Phase.READING : Phase.CATCHING_UP;
    }

    LoadProgress progress() {
        return progress;
    }

    boolean isDone() {
        return phase == Phase.DONE;
    }

    /** Whether it ends with the chunks in hand. */
    boolean isEnding() {
        TableLoad rows = reading;
        return rows != null && progress.purpose() == LoadProgress.Purpose.SNAPSHOT && rows.isAllRead();
    }

    /** Sets the readers to work at once, if nothing must come first. */
    void begin() {
        if (phase == Phase.READING) reading();
    }

    void observe(Change change) {
        TableLoad rows = reading;
        if (rows != null) rows.observe(change);
        if (retraction != null) retraction.observe(change);
    }

    /** Says whether anything happened. */
    boolean step(Position stream) {
        return switch (phase) {
            case CATCHING_UP -> catchUp(stream);
            case MARKING -> mark();
            case READING -> read(stream);
            case RETRACTING -> retract(stream);
            case DONE -> false;
        };
    }

    /** Notes that the rows read so far may have changed in silence, and so may those of a plan, if {@code orPlanned}. */
    void disturb(boolean orPlanned) {
        TableLoad rows = reading;
        LoadProgress now = rows == null ? progress : rows.advance(progress);
        if (now.rows() > 0 || (orPlanned && now.ranges() != null)) save(progress.afterDisturbance());
    }

    /** May be called from any thread. */
    PublisherStatus.Load status() {
        TableLoad rows = reading;
        if (rows != null) return rows.status(progress);
        return progress.status(
                switch (phase) {
                    case CATCHING_UP -> "waiting for the stream to catch up";
                    case MARKING, READING -> "starting";
                    case RETRACTING, DONE -> "retracting deleted rows";
                },
                null);
    }

    private boolean catchUp(Position stream) {
        if (goal == null) goal = publishing.now();
        if (!stream.covers(goal)) return false;
        save(progress); // The commit that stores this holds all that was published so far.
        phase = Phase.MARKING;
        return true;
    }

    private boolean mark() {
        if (journal.hasUncommitted()) return false;
        save(progress.marked(publishing.extent(progress.table()).orElse(null)));
        phase = Phase.READING;
        return true;
    }

    private boolean read(Position stream) {
        TableLoad rows = reading();
        boolean published = rows.publishChunk(stream, out);
        boolean done = rows.isDone();
        if (published || done) save(rows.advance(progress));
        if (!done) return published;
        rows.close();
        phase = Phase.RETRACTING;
        reading = null;
        if (progress.purpose() == LoadProgress.Purpose.SNAPSHOT) finish();
        return true;
    }

    private TableLoad reading() {
        TableLoad rows = reading;
        if (rows == null) reading = rows = new TableLoad(progress, settings, readers);
        return rows;
    }

    private boolean retract(Position stream) {
        Retraction pass = retraction;
        if (pass == null) return System.nanoTime() - notBeforeNanos >= 0 && beginPass();
        if (!journal.hasUncommitted()) pass.start();
        boolean published;
        try {
            published = pass.step(stream);
        } catch (GoneRows.Failure e) {
            endPass(pass);
            giveUpOrRetry(e.fault);
            return true;
        }
        if (published) save(progress);
        if (pass.wasTopicReplaced()) {
            LOG.warn("The topic of {} is not the one that its load began in. Starting over.", progress.table());
            endPass(pass);
            save(LoadProgress.unstarted(progress.table(), progress.purpose(), progress.owed()));
            goal = null;
            remainder = null;
            phase = Phase.CATCHING_UP;
        } else if (pass.isOver()) {
            endPass(pass);
            remainder = pass.remainder().orElse(null);
            if (pass.inexpressible() > 0)
                leave(pass.inexpressible() + " of them have keys of a type that the table no longer has");
            if (pass.needsAnotherPass()) return true;
            finish();
        }
        return published || isDone();
    }

    private boolean beginPass() {
        Extent mark = progress.mark();
        Optional<Table> shape = publishing.shape(progress.table());
        if (shape.isEmpty() || (mark != null && mark.isEmpty())) {
            finish();
            return true;
        }
        Optional<String> obstacle = publishing.obstacle(progress.table());
        if (mark == null || obstacle.isPresent()) {
            leave(obstacle.orElse("its topic could not be read back"));
            finish();
        } else {
            // Another shape may spell the identities differently.
            Predicate<byte[]> rows =
                    remainder != null && remainder.shape().equals(shape.get()) ? wanted.and(remainder.rows()) : wanted;
            retraction = new Retraction(shape.get(), publishing, mark, rows);
            save(progress); // The topic is read once this is committed, and with it all that the pass did not observe.
        }
        return true;
    }

    private void endPass(Retraction pass) {
        pass.close();
        retracted += pass.retracted();
        retraction = null;
    }

    /** That the topic cannot be read is no reason to stop the stream. */
    private void giveUpOrRetry(Fault fault) {
        LOG.warn("Could not read the topic of {} back. {} {}", progress.table(), fault.problem(), fault.repair());
        notBeforeNanos = System.nanoTime() + RETRY_NANOS;
        if (!fault.needsPerson()) return;
        journal.drifted(progress.table(), "rows may have been deleted and not retracted");
        leftRows = true;
        finish();
    }

    private void leave(String cause) {
        LOG.warn("Rows that were deleted from {} are not retracted, as {}.", progress.table(), cause);
        leftRows = true;
    }

    private void finish() {
        phase = Phase.DONE;
        String deletes = retracted == 0 ? "" : ", and retracted " + retracted;
        LOG.info("Loaded {}: {}{}.", progress.table(), Text.count(progress.rows(), "row"), deletes);
        journal.remove(progress.table());
        if (progress.purpose() != LoadProgress.Purpose.REPAIR && !progress.disturbed()) {
            journal.completed(progress.table(), !leftRows);
        }
    }

    private void save(LoadProgress next) {
        progress = next;
        journal.save(next);
    }

    @Override
    public void close() {
        TableLoad rows = reading;
        if (rows != null) rows.close();
        if (retraction != null) retraction.close();
    }
}
