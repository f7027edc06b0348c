package dev.tailrace.publisher.pipeline;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Change;
import dev.tailrace.publisher.model.ChangeStream;
import dev.tailrace.publisher.model.Operation;
import dev.tailrace.publisher.model.Position;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.Transaction;
import dev.tailrace.publisher.state.Checkpoint;
import dev.tailrace.publisher.state.SkippedChange;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The changes since the last commit. It alone moves the checkpoint: in the same commit as the changes, and only then
 * is the source told.
 */
final class Batch implements ChangeStream.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Batch.class);

    private final Session session;
    private final Startup startup;
    private final Board board;
    private final @Nullable ChangeHalt pendingHalt;
    private @Nullable String skip;
    private @Nullable String haltedAt;
    private @Nullable Transaction chunk;
    private Position boundary;
    private boolean midTransaction;
    private boolean hasChanges;
    private boolean hasRows;
    private long openedNanos;

    Batch(Session session, Startup startup, Board board, @Nullable String skip, @Nullable ChangeHalt pendingHalt) {
        this.session = session;
        this.startup = startup;
        this.board = board;
        this.pendingHalt = pendingHalt;
        haltedAt = session.state().checkpoint().map(Checkpoint::haltedAt).orElse(null);
        this.skip = Objects.equals(skip, haltedAt) ? skip : null;
        boundary = session.stream().position();
    }

    @Override
    public void change(Change change) {
        if (!midTransaction) enter(change.transaction());
        if (!hasChanges) {
            open();
            hasChanges = true;
            board.holds(change.transaction().commitMicros());
        }
        if (skip != null && skip.equals(change.transaction().position(change.ordinal()))) {
            pass(change, skip);
            return;
        }
        try {
            publish(change);
        } catch (Fault e) {
            if (!e.needsPerson()) throw e;
            if (change.operation() == Operation.READ) throw inSnapshot(change, e);
            String position = change.transaction().position(change.ordinal());
            Fault located = Fault.halt(
                    locate(change) + ", position " + position + ": " + e.problem(),
                    e.repair() + " To lose this one change instead, start with --skip=" + position + ".");
            throw new ChangeHalt(located, change.transaction().token(), position);
        }
        session.loads().observe(change);
    }

    @Override
    public void repeated(Change change) {
        if (!midTransaction) enter(change.transaction());

        session.book().recount(change);
    }

    @Override
    public void commit(Transaction transaction) {
        open(); // A format may mark the end of a transaction whose changes were all sent before a restart.
        hasChanges = true;
        session.format().endTransaction(transaction);
        midTransaction = false;
        haltedAt = null;
    }

    @Override
    public void missed(Predicate<TableName> tables) {
        session.book().captured().stream().filter(tables).forEach(session.book()::reload);
    }

    @Override
    public void checkpoint() {
        commitAt(boundary());
    }

    /** Publishes a row of a chunk. */
    void row(Change read) {
        if (!hasRows) {
            open();
            hasRows = true;
        }
        chunk = read.transaction();
        try {
            publish(read);
        } catch (Fault e) {
            throw e.needsPerson() ? inSnapshot(read, e) : e;
        }
    }

    /** Follows a chunk's last row. */
    void endChunk() {
        if (chunk != null) session.format().endTransaction(chunk);
        chunk = null;
    }

    boolean isMidTransaction() {
        return midTransaction;
    }

    boolean hasChanges() {
        return hasChanges;
    }

    boolean isEmpty() {
        return !hasChanges && !hasRows;
    }

    long ageNanos(long nowNanos) {
        return isEmpty() ? 0 : nowNanos - openedNanos;
    }

    /** Notes and returns the stream's position. Call it between transactions. */
    Position boundary() {
        boundary = session.stream().position();
        return boundary;
    }

    void flush() {
        board.watchdog().enter();
        session.target().flush();
        board.watchdog().leave();
    }

    void commitAt(Position position) {
        long startNanos = System.nanoTime();
        boolean recordsChanged = session.state().hasUncommitted();
        board.watchdog().enter();
        session.state().commit(session.target(), startup.advance(session.state(), position, haltedAt));
        board.watchdog().leave();
        board.committed(position, session.book().batchCounts(), System.nanoTime() - startNanos);
        if (recordsChanged) board.show(session.state(), session.loads());
        hasChanges = false;
        hasRows = false;
        session.stream().confirm(position);
    }

    private void enter(Transaction transaction) {
        if (pendingHalt != null && Arrays.equals(transaction.token(), pendingHalt.transactionToken)) {
            haltedAt = pendingHalt.position;
            commitAt(boundary);
            throw pendingHalt.fault;
        }
        midTransaction = true;
    }

    private void open() {
        if (isEmpty()) openedNanos = System.nanoTime();
    }

    private void publish(Change change) {
        TablePlan plan = session.book().plan(change.table());
        board.watchdog().enter();
        plan.encoder().encode(plan.selection().apply(change));
        board.watchdog().leave();
        plan.batch().count(change.operation());
    }

    private void pass(Change change, String position) {
        var skipped = new SkippedChange(position, change.table().name().toString(), key(change));
        LOG.warn("{}", skipped);
        session.state().add(skipped);
        skip = null;
    }

    private Fault inSnapshot(Change read, Fault cause) {
        return Fault.halt(locate(read) + ", in a snapshot: " + cause.problem(), cause.repair());
    }

    private String locate(Change change) {
        return "Table " + change.table().name() + ", key " + key(change);
    }

    private String key(Change change) {
        try {
            return session.book().selection(change.table()).describeKey(change);
        } catch (Fault e) {
            return "not shown"; // The table's masks cannot be applied.
        }
    }
}
