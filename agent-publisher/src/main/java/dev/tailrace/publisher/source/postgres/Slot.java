package dev.tailrace.publisher.source.postgres;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Gap;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The publisher's replication slot. */
final class Slot {
    /** What the server says of it. */
    record State(
            long confirmedLsn,
            long restartLsn,
            boolean lost,
            int holderPid,
            @Nullable Long spareBytes) {}

    private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(10);

    private final Database database;
    private final String name;

    Slot(Database database, String name) {
        this.database = database;
        this.name = name;
    }

    String name() {
        return name;
    }

    Optional<State> state() {
        String sql = """
                SELECT coalesce(confirmed_flush_lsn, '0/0')::text, coalesce(restart_lsn, '0/0')::text,
                       wal_status = 'lost' OR restart_lsn IS NULL, active_pid, safe_wal_size,
                       plugin = 'pgoutput' AND database = current_database()
                FROM pg_replication_slots WHERE slot_name = ?""";
        return database.first(sql, this::stateOf, name);
    }

    private State stateOf(ResultSet row) throws SQLException {
        if (!row.getBoolean(6)) {
            throw Fault.halt(
                    "Replication slot " + name + " belongs to another database or is not a pgoutput slot.",
                    "Choose another name with slot= in [source].");
        }
        return new State(
                PgPosition.parseLsn(row.getString(1)),
                PgPosition.parseLsn(row.getString(2)),
                row.getBoolean(3),
                row.getInt(4),
                row.getObject(5, Long.class));
    }

    /** Waits for the transactions that are open, as the server must. From 17 on, standbys may keep a copy. */
    long create() {
        String failover = database.version() >= 17 ? ", failover => true" : "";
        return PgPosition.parseLsn(database.slowValue(
                "SELECT lsn::text FROM pg_create_logical_replication_slot(?, 'pgoutput'" + failover + ")", name));
    }

    void drop() {
        database.value("SELECT pg_drop_replication_slot(?)::text", name);
    }

    /** Waits until nobody reads from the slot; {@code evict} ends a reader that connected under our own name. */
    void awaitRelease(boolean evict) {
        long deadline = System.nanoTime() + RELEASE_TIMEOUT.toNanos();
        for (int holder = holder(); holder != 0; holder = holder()) {
            if (evict) {
                // A sender whose reader is frozen blocks on its farewell, and needs a second signal.
                String sql = "SELECT pg_terminate_backend(pid, 100) FROM pg_stat_activity"
                        + " WHERE pid = ? AND application_name = ? AND usename = session_user";
                database.query(sql, row -> true, holder, database.login().applicationName());
            }
            if (System.nanoTime() - deadline > 0) {
                throw Fault.passing(
                        "Replication slot " + name + " is in use by the server's process " + holder + ".",
                        "Stop the program that reads from it.",
                        null);
            }
            LockSupport.parkNanos(20_000_000);
        }
    }

    private int holder() {
        return state().map(State::holderPid).orElse(0);
    }

    /** The server streams from the slot's position without a word if asked for an older one, so we must look. */
    State requireNoGap(PgPosition checkpoint) {
        Optional<State> found = state();
        long end = ReadMarks.flushLsn(database);
        if (end < checkpoint.lsn()) throw rewound("its log ends at " + PgPosition.formatLsn(end), checkpoint);
        if (found.isEmpty()) throw gap("no longer exists", checkpoint, end);
        State state = found.get();
        if (state.lost()) throw gap("has lost its log", checkpoint, end);
        if (state.confirmedLsn() > checkpoint.lsn())
            throw gap("is ahead of the checkpoint", checkpoint, state.confirmedLsn());
        return state;
    }

    private Fault gap(String what, PgPosition checkpoint, long resumesAt) {
        return Gap.halt("Replication slot %s %s: there is a gap, as the changes from %s to %s cannot be read."
                .formatted(name, what, checkpoint, PgPosition.formatLsn(resumesAt)));
    }

    static Fault rewound(String evidence, PgPosition checkpoint) {
        return Gap.halt("The database was rewound or restored from an older copy: the checkpoint is at %s, but %s."
                .formatted(checkpoint, evidence));
    }
}
