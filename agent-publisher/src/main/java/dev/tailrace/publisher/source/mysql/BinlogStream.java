package dev.tailrace.publisher.source.mysql;

import static java.util.Objects.requireNonNull;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.ChangeStream;
import dev.tailrace.publisher.model.Gap;
import dev.tailrace.publisher.model.Position;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Turns the binlog into changes, and keeps the position. */
final class BinlogStream implements ChangeStream {
    /** MariaDB logs whole seconds. */
    private static final long BEHIND_MICROS = 2_000_000;

    private static final long HALT_DELAY_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Thread owner = Thread.currentThread();
    private final String server;
    private final Dump dump;
    private final Assembler assembler;
    private final PreparedXa prepared;
    private final @Nullable Gtids firstGtids;
    /** After the last whole transaction. */
    private BinlogPosition position;

    private @Nullable Delivery delivery;
    private boolean behind;
    private boolean awaitsCheckpoint;
    private @Nullable Fault halt;
    private long haltDueNanos;

    BinlogStream(
            Database database, Binlog binlog, Catalog catalog, IndirectWrites indirect, BinlogPosition checkpoint) {
        server = database.server();
        assembler = new Assembler(catalog, indirect);
        prepared = new PreparedXa(database, binlog, catalog, indirect);
        position = checkpoint;
        firstGtids = checkpoint.gtids();
        dump = Dump.after(database, checkpoint);
    }

    @Override
    public boolean poll(Listener listener) {
        if (halt != null) return awaitCheckpoint(halt);
        if (delivery == null) {
            try {
                if (!receive(listener)) return false;
            } catch (Fault e) {
                if (!e.needsPerson() || !awaitsCheckpoint) throw e;
                stop(e);
            }
        }
        if (delivery != null && !delivery.step(listener)) {
            awaitsCheckpoint = true;
            position = delivery.transaction().end();
            delivery = null;
        }
        return true;
    }

    /** Seems idle until the changes before the one that halts it are checkpointed, so that they are published. */
    private boolean awaitCheckpoint(Fault fault) {
        if (System.nanoTime() - haltDueNanos >= 0) throw fault;
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        return false;
    }

    private boolean receive(Listener listener) {
        Event event = nextEvent();
        if (event == null) return false;
        Group group = assembler.accept(event, dump.place());
        if (group != null) settle(group, listener);
        else if (assembler.isBetweenGroups()) pass(event);
        return group != null || event.type() != Event.HEARTBEAT;
    }

    /**
     * MariaDB fails a reader at an event that a crash left half written. One that then asks for what follows the last
     * whole transaction is served from the next file.
     */
    private @Nullable Event nextEvent() {
        try {
            return dump.poll();
        } catch (Fault e) {
            if (!Gap.is(e) || !(position.gtids() instanceof MariaGtids gtids) || gtids.equals(firstGtids)) throw e;
            stop(Fault.passing(e.problem(), "If a crash left that event half written, the next attempt passes it.", e));
            return null;
        }
    }

    private void stop(Fault fault) {
        halt = fault;
        haltDueNanos = System.nanoTime() + HALT_DELAY_NANOS;
    }

    /** Moves past an event between transactions. A file's header is the witness until the file has a transaction. */
    private void pass(Event event) {
        Place place = dump.place();
        BinlogPosition.Witness witness = position.server().equals(server) ? position.witness() : null;
        if (event.type() == Event.FORMAT && (witness == null || witness.place().fileNumber() < place.fileNumber())) {
            witness = new BinlogPosition.Witness(Place.startOf(place.file()), event.fingerprint());
        }
        position = new BinlogPosition(server, place, position.gtids(), witness, position.unfinished(), List.of());
    }

    private void settle(Group group, Listener listener) {
        Gtids gtids = position.gtids();
        if (gtids != null && group.gtid == null)
            throw Gap.halt("Transaction " + group + " has no GTID, as gtid_mode was turned off.");
        BinlogPosition.Unfinished unfinished = position.unfinished();
        var end = new BinlogPosition(
                server,
                dump.place(),
                gtids == null ? null : gtids.with(requireNonNull(group.gtid)),
                group.opening,
                unfinished,
                List.of());
        // MariaDB's GTIDs are counters, so another server can count past the transaction without having it.
        if (unfinished != null
                && end.gtids() != null
                && !unfinished.transaction().equals(String.valueOf(group.gtid))
                && end.unfinishedGtid().stream().allMatch(end.gtids()::contains)) throw History.lacksUnfinished(end);
        behind = System.currentTimeMillis() * 1000 - group.commitMicros > BEHIND_MICROS;
        if (group.replaced != null) listener.missed(group.replaced);
        switch (group.outcome) {
            case COMMIT -> begin(group, group.rows, end);
            case XA_COMMIT -> begin(group, prepared.take(requireNonNull(group.xid), group), end);
            case XA_PREPARE -> prepared.hold(requireNonNull(group.xid), group.rows);
            case XA_ROLLBACK -> prepared.forget(requireNonNull(group.xid));
            case ROLLBACK -> group.rows.close();
        }

        if (delivery == null) position = end;
    }

    /** On a replica that was promoted, other transactions may come before the one that was left unfinished. */
    private void begin(Group group, HeldRows rows, BinlogPosition end) {
        var transaction = transaction(group, end);
        BinlogPosition.Unfinished unfinished = end.unfinished();
        boolean resumed = unfinished != null && unfinished.transaction().equals(transaction.id());
        if (resumed) transaction = transaction(group, end.withUnfinished(null));
        delivery = new Delivery(
                transaction, rows, group.truncated, unfinished != null && resumed ? unfinished.changesDone() : 0);
    }

    private static BinlogTransaction transaction(Group group, BinlogPosition end) {
        return new BinlogTransaction(
                group.gtid, group.start(), end, group.commitMicros, group.serverId, group.thread, group.xid);
    }

    @Override
    public boolean isBehind() {
        return behind;
    }

    @Override
    public Position position() {
        if (delivery == null) return position;
        BinlogPosition.Witness opening = delivery.transaction().end().witness();
        return new BinlogPosition(server, position.place(), position.gtids(), opening, delivery.progress(), List.of());
    }

    /** The binlog describes each table anew before its rows. */
    @Override
    public void forgetDefinitions() {}

    /** The server keeps its binlog for a set time, whoever has read it. */
    @Override
    public void confirm(Position checkpoint) {
        if (!checkpoint.equals(position)) return;
        awaitsCheckpoint = false;
        haltDueNanos = System.nanoTime();
    }

    /** The temporary files go only when the stream's own thread closes it, as that may be reading them. */
    @Override
    public void close() {
        dump.close();
        if (!Thread.currentThread().equals(owner)) return;
        assembler.close();
        prepared.close();
        if (delivery != null) delivery.close();
    }
}
