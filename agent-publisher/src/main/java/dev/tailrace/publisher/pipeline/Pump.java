package dev.tailrace.publisher.pipeline;

import dev.tailrace.publisher.model.Change;
import dev.tailrace.publisher.model.ChangeStream;
import dev.tailrace.publisher.model.Position;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The loop of one connection: it moves changes and chunks into batches, and decides when a batch is committed. */
final class Pump {
    private static final long MILLI = 1_000_000;

    /** How long a batch grows while the source stays busy with fresh changes, and with old ones or chunks. */
    private static final long LIVE_BATCH_NANOS = 100 * MILLI;

    private static final long BULK_BATCH_NANOS = 500 * MILLI;

    /** A commit costs the target several times what a message does, so a steady trickle of changes shares them. */
    private static final long COMMIT_GAP_NANOS = 10 * MILLI;

    /** In bulk work a pause this short is the server catching its breath, and no reason to commit. */
    private static final long BULK_PAUSE_NANOS = 30 * MILLI;

    /** How often a position that moved past unpublished writes is checkpointed, so that they pin no log. */
    private static final long IDLE_COMMIT_NANOS = 1000 * MILLI;

    private static final long DOZE_AFTER_NANOS = 2000 * MILLI;
    private static final long DOZE_NANOS = 10 * MILLI;

    private final Session session;
    private final Batch batch;
    private final Board board;
    private final Commands commands;
    private final Consumer<Change> rows;
    private Position checkpoint;
    private boolean wasSilent;
    private long busyNanos = System.nanoTime();
    private long committedNanos = System.nanoTime();

    Pump(Session session, Batch batch, Board board, Commands commands) {
        this.session = session;
        this.batch = batch;
        this.board = board;
        this.commands = commands;
        rows = batch::row;
        checkpoint = session.stream().position();
    }

    /** Runs until asked to stop, or until the goal and every load are committed. Says whether the goal was reached. */
    boolean run(BooleanSupplier stopRequested, @Nullable Position goal) {
        ChangeStream stream = session.stream();
        long longestBatchNanos = session.target().longestBatch().toNanos();
        while (!stopRequested.getAsBoolean()) {
            boolean received = stream.poll(batch);
            if (batch.isMidTransaction()) {
                if (batch.ageNanos(System.nanoTime()) > longestBatchNanos) commit(stream.position());
                continue;
            }
            Position position = batch.boundary();
            commands.obey(session, () -> commit(position));
            boolean loaded = session.loads().step(position, rows, session.readback());
            batch.endChunk();
            if (goal != null && position.covers(goal) && session.loads().isIdle()) {
                commit(position);
                stream.awaitConfirmed();
                return true;
            }
            betweenTransactions(position, received, loaded);
        }
        if (!batch.isMidTransaction() && !batch.isEmpty()) commit(stream.position());
        return false;
    }

    private void betweenTransactions(Position position, boolean received, boolean loaded) {
        long now = System.nanoTime();
        boolean pending = !batch.isEmpty() || session.state().hasUncommitted();
        boolean busy = loaded || received;
        if (busy && pending) busyNanos = now;
        wasSilent |= !busy;
        if (pending) {
            boolean bulk = batch.hasChanges()
                    ? session.stream().isBehind()
                    : !session.loads().isIdle();
            long age = batch.isEmpty() ? now - committedNanos : batch.ageNanos(now);
            // A transaction that came after a silence is likely alone, and to make sure would delay it.
            boolean idle = bulk ? !busy && now - busyNanos >= BULK_PAUSE_NANOS : wasSilent;
            wasSilent = !busy;
            boolean rested = now - committedNanos >= COMMIT_GAP_NANOS;
            if ((idle && rested) || age >= (bulk ? BULK_BATCH_NANOS : LIVE_BATCH_NANOS)) commit(position);
            else if (idle) batch.flush();
            return;
        }
        board.reached(position);
        if (now - committedNanos >= IDLE_COMMIT_NANOS) {
            if (position.equals(checkpoint)) session.stream().confirm(checkpoint);
            else commit(position);
            session.target().idle();
            committedNanos = now;
        }
        if (!busy && now - busyNanos > DOZE_AFTER_NANOS && session.loads().isIdle()) LockSupport.parkNanos(DOZE_NANOS);
    }

    private void commit(Position position) {
        batch.commitAt(position);
        checkpoint = position;
        committedNanos = System.nanoTime();
    }
}
