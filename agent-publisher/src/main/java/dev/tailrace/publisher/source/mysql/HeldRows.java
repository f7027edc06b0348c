package dev.tailrace.publisher.source.mysql;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A transaction's row events, held until its end says what becomes of them. The binlog has rows that were rolled back
 * whenever a table that cannot roll back was written beside them, and has an XA transaction's before its outcome.
 */
final class HeldRows implements AutoCloseable {
    /** Opens a record that says which table the next events are of, and how many rows of other tables came before. */
    private static final byte NOTE = 1;

    private final Spool spool = new Spool();
    private final List<LoggedTable> tables = new ArrayList<>();
    private final Savepoints savepoints = new Savepoints();
    private @Nullable LoggedTable current;
    private long passed;
    private long nextRecord;

    void add(LoggedTable table, Event rows) {
        if (passed > 0 || !table.equals(current)) {
            if (!tables.contains(table)) tables.add(table);
            spool.add(ByteBuffer.allocate(1 + Integer.BYTES + Long.BYTES)
                    .put(NOTE)
                    .putInt(tables.indexOf(table))
                    .putLong(passed)
                    .array());
            current = table;
            passed = 0;
        }
        spool.add(rows.bytes());
    }

    /** Counts rows that are not captured, so that a change's ordinal does not depend on the config. */
    void pass(long rows) {
        passed += rows;
    }

    void savepoint(String name) {
        savepoints.set(name, new Savepoints.Savepoint(spool.end(), passed));
    }

    void rollBackTo(String name) {
        Savepoints.Savepoint savepoint = savepoints.find(name);
        spool.truncate(savepoint.mark());
        passed = savepoint.passed();
        current = null;
    }

    /** For a transaction that has all its rows. */
    void spill() {
        savepoints.close();
        spool.spill();
    }

    /** One event to publish. */
    record Entry(long passedRows, LoggedTable table, Event rows) {}

    /** Gives the events back in order, and null after the last. */
    @Nullable
    Entry next() {
        if (nextRecord == spool.end().count()) return null;
        byte[] record = spool.get(nextRecord++);
        long passedRows = 0;
        if (record[0] == NOTE) {
            ByteBuffer note = ByteBuffer.wrap(record).position(1);
            current = tables.get(note.getInt());
            passedRows = note.getLong();
            record = spool.get(nextRecord++);
        }
        return new Entry(passedRows, requireNonNull(current), new Event(record));
    }

    @Override
    public void close() {
        savepoints.close();
        spool.close();
    }
}
