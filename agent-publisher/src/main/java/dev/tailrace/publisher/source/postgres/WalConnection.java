package dev.tailrace.publisher.source.postgres;

import static java.util.Objects.requireNonNull;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.source.postgres.types.Wire;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyDual;

/**
 * A replication connection. It speaks the protocol itself, as the driver's own stream hides keepalives, which carry
 * the position of a quiet publication.
 */
final class WalConnection implements AutoCloseable {
    private static final long STATUS_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final int STATUS_BYTES = 34;

    private static final long POLL_NANOS = 2_000_000;

    private final Database replication;
    private final Database sql;
    private final int senderPid;
    private @Nullable CopyDual copy;
    private long confirmedLsn;
    private long askedNanos = System.nanoTime();

    /** When the sender was first asked for a reply that has not come. It owes none while {@link #heard}. */
    private long owedSinceNanos;

    private boolean heard = true;
    private int untilClockCheck;

    /** @param sql an ordinary connection of the same thread, to ask after a silent sender */
    WalConnection(Database sql) {
        this.sql = sql;
        replication = new Database(sql.login(), true);
        senderPid = replication.backendPid();
    }

    /** The server's timeline, which must have left the checkpoint's own no earlier than the checkpoint. */
    int checkTimeline(PgPosition checkpoint) {
        int timeline = replication
                .first("IDENTIFY_SYSTEM", row -> Integer.parseInt(row.getString("timeline")))
                .orElseThrow();
        if (checkpoint.timeline() == 0 || checkpoint.timeline() == timeline) return timeline;
        String history = timeline == 1
                ? ""
                : replication
                        .first("TIMELINE_HISTORY " + timeline, row -> row.getString("content"))
                        .orElseThrow();
        Matcher fork =
                Pattern.compile("(?m)^" + checkpoint.timeline() + "\t(\\S+)").matcher(history);
        if (!fork.find()) {
            throw Slot.rewound(
                    "its timeline " + timeline + " does not descend from " + checkpoint.timeline(), checkpoint);
        }
        if (PgPosition.parseLsn(fork.group(1)) < checkpoint.lsn()) {
            throw Slot.rewound("its timeline " + timeline + " forked off at " + fork.group(1), checkpoint);
        }
        return timeline;
    }

    /** Protocol 1 sends only what was committed, so nothing has to be held back here. */
    void start(String slot, long lsn, List<String> publications, boolean binary) {
        String names = publications.stream().map(Database::identifier).collect(Collectors.joining(","));
        String command =
                "START_REPLICATION SLOT %s LOGICAL %s (proto_version '1', publication_names %s, \"binary\" '%s')"
                        .formatted(
                                Database.identifier(slot), PgPosition.formatLsn(lsn), Database.literal(names), binary);
        copy = replication.attempt(() -> replication.copier().copyDual(command));
    }

    /** The next message, if one comes within a millisecond. */
    byte @Nullable [] read() {
        try {
            byte[] message = requireNonNull(copy).readFromCopy(false);
            if (message == null) {
                if (!copy.isActive()) throw broken("ended the stream");
                keepAlive();
                checkSilence();
                return null;
            }
            heard = true;
            if (Pgoutput.wantsReply(message)) sendStatus(false);
            if (--untilClockCheck < 0) {
                untilClockCheck = 256;
                keepAlive();
            }
            return message;
        } catch (SQLException e) {
            throw sql.login().explain(e);
        }
    }

    /** Also the only way to notice a closed socket, which the driver takes for an idle one. */
    void keepAlive() {
        long now = System.nanoTime();
        if (now - askedNanos < STATUS_NANOS) return;
        askedNanos = now;
        if (heard) owedSinceNanos = now;
        heard = false;
        sendStatus(true);
    }

    void confirm(long lsn) {
        confirmedLsn = lsn;
        sendStatus(false);
    }

    void awaitConfirmed() {
        String pending =
                "SELECT EXISTS (SELECT FROM pg_replication_slots WHERE active_pid = ? AND confirmed_flush_lsn < ?::pg_lsn)::text";
        long deadline = System.nanoTime() + STATUS_NANOS;
        while (sql.value(pending, senderPid, PgPosition.formatLsn(confirmedLsn)).equals("true")
                && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    private void sendStatus(boolean wantReply) {
        byte[] status = ByteBuffer.allocate(STATUS_BYTES)
                .put((byte) 'r')
                .putLong(confirmedLsn)
                .putLong(confirmedLsn)
                .putLong(confirmedLsn)
                .putLong(System.currentTimeMillis() * 1000 - Wire.EPOCH_MICROS)
                .put((byte) (wantReply ? 1 : 0))
                .array();
        replication.attempt(() -> {
            requireNonNull(copy).writeToCopy(status, 0, status.length);
            copy.flushCopy();
            return true;
        });
    }

    /** A sender that is working through a large transaction may be silent; one that is waiting would have answered. */
    private void checkSilence() {
        long now = System.nanoTime();
        if (heard || now - owedSinceNanos < SILENCE_NANOS) return;
        String working = "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE pid = ?"
                + " AND coalesce(wait_event_type, '') NOT IN ('Client', 'Activity'))::text";
        if (sql.value(working, senderPid).equals("false")) throw broken("has stopped answering");
        owedSinceNanos = now;
    }

    private Fault broken(String how) {
        return Fault.passing(
                "PostgreSQL at " + sql.login().address() + " " + how + ".",
                "If this persists, check the server and the network.",
                null);
    }

    @Override
    public void close() {
        replication.close();
    }
}
