package dev.tailrace.publisher.source.mysql;

import dev.tailrace.control.Fault;
import dev.tailrace.control.config.Setting;
import dev.tailrace.publisher.model.Transaction;
import dev.tailrace.publisher.model.Visibility;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells what a read can see. A commit is in the binlog, and so in the stream, before it is visible: for a moment, or
 * for as long as it waits for a replica. So this notes the binlog's end, and outwaits the commits that are under way.
 */
final class Commits {
    /**
     * At least the transactions up to a place are visible.
     *
     * @param prepared but not these, whose commits MariaDB reports as visible just before they are
     */
    record Floor(String server, Place place, Set<String> prepared) implements Visibility {
        @Override
        public boolean sees(Transaction transaction) {
            var logged = (BinlogTransaction) transaction;
            return logged.end().server().equals(server)
                    && logged.end().place().compareTo(place) <= 0
                    && (logged.xid() == null || !prepared.contains(logged.xid()));
        }
    }

    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final Database database;
    private final Binlog binlog;

    Commits(Database database, Binlog binlog) {
        this.database = database;
        this.binlog = binlog;
    }

    /** Returns once all that the binlog holds now is visible. It must be called outside a transaction. */
    Floor settle() {
        Place end = binlog.end();
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        if (database.isMariaDb()) {
            while (lastVisible().compareTo(end) < 0) pause(deadline);
        } else {
            boolean gtids = database.value("SELECT @@gtid_mode").equals("ON");
            var waiting = new HashSet<>(committing(gtids));
            while (!waiting.isEmpty()) {
                pause(deadline);
                waiting.retainAll(committing(gtids));
            }
        }
        return new Floor(database.server(), end, prepared());
    }

    /** The XA transactions that MariaDB has yet to finish. MySQL counts their commits among those under way. */
    Set<String> prepared() {
        if (!database.isMariaDb()) return Set.of();
        return Set.copyOf(
                database.query("XA RECOVER", row -> PreparedXa.xid(row.getLong(1), row.getBytes(4), row.getInt(2))));
    }

    private Place lastVisible() {
        List<String> values = database.query("SHOW STATUS LIKE 'binlog\\_snapshot\\_%'", row -> row.getString(2));
        return new Place(values.get(0), Long.parseLong(values.get(1)));
    }

    /** A transaction owns its GTID from before it is logged until after it is visible. */
    private List<String> committing(boolean gtids) {
        if (gtids) {
            return Setting.splitList(binlog.owned()).stream()
                    .flatMap(source -> Stream.of(source.split(":", -1)).filter(part -> part.contains("#")))
                    .toList();
        }
        return database
                .query(
                        "SHOW PROCESSLIST",
                        row -> isCommitting(row.getString("State"), row.getString("Info")) ? row.getString("Id") : "")
                .stream()
                .filter(id -> !id.isEmpty())
                .toList();
    }

    private static boolean isCommitting(@Nullable String state, @Nullable String statement) {
        return (state != null && state.matches("(?i).*(handler commit|semi-sync ACK).*"))
                || (statement != null && statement.matches("(?is).*XA\\s+COMMIT.*"));
    }

    private void pause(long deadlineNanos) {
        if (System.nanoTime() - deadlineNanos > 0) {
            throw Fault.passing(
                    database + " has logged a commit that is not visible yet.",
                    "See whether it waits for a replica.",
                    null);
        }
        LockSupport.parkNanos(PAUSE_NANOS);
    }
}
