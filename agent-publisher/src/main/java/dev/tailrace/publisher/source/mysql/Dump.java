package dev.tailrace.publisher.source.mysql;

import com.github.shyiko.mysql.binlog.network.protocol.command.Command;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogGtidCommand;
import dev.tailrace.control.Fault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A connection on which the server sends its binlog. It takes the place of the library's client: it never reconnects,
 * passes on every failure, and logs nothing.
 */
final class Dump implements AutoCloseable {
    private static final String SETTINGS = """
            SET @master_binlog_checksum = 'CRC32', @source_binlog_checksum = 'CRC32', @mariadb_slave_capability = 4,
            @master_heartbeat_period = 250000000, @source_heartbeat_period = 250000000, @slave_gtid_strict_mode = 1""";

    /** A request has four bytes for the offset, though one large transaction can take a file past that. */
    private static final long MAX_REQUEST_OFFSET = 0xFFFF_FFFFL;

    private final Database connection;
    private final Prefetch packets;
    private final EventReader events;
    /** A start that cannot be asked for, and is reached by reading its file from the beginning. */
    private final @Nullable Place farStart;

    private Dump(Database sql, Place start, @Nullable Gtids gtids) {
        farStart = gtids == null && start.offset() > MAX_REQUEST_OFFSET ? start : null;
        Place place = farStart == null ? start : Place.startOf(start.file());
        connection = new Database(sql.login());
        try {
            if (!connection.server().equals(sql.server())) {
                throw Fault.passing(
                        "Two servers answer as " + sql + ".", "If this persists, make [source] url name one.", null);
            }
            connection.execute(
                    SETTINGS + (gtids instanceof MariaGtids ? ", @slave_connect_state = '" + gtids + "'" : ""));
            packets = new Prefetch(connection.send(request(place, gtids)), connection.toString());
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
        events = new EventReader(packets::poll, place);
    }

    static Dump from(Database sql, Place place) {
        return new Dump(sql, place, null);
    }

    /**
     * Shows the events of one file, each with its end, until one reaches the limit. An event that a crash of MariaDB left
     * half written ends the file.
     */
    static void scan(Database sql, Place start, Place limit, BiConsumer<Event, Place> visitor) {
        try (var dump = from(sql, start)) {
            for (Event event = dump.await(); dump.place().file().equals(start.file()); event = dump.await()) {
                visitor.accept(event, dump.place());
                if (dump.place().compareTo(limit) >= 0) return;
            }
        } catch (Fault e) {
            if (!e.problem().contains("truncated in the middle of event")) throw e;
        }
    }

    static Dump after(Database sql, BinlogPosition position) {
        return new Dump(sql, position.place(), position.gtids());
    }

    /** The next event, if one comes within a millisecond. */
    @Nullable
    Event poll() {
        return farStart == null ? events.next() : events.nextAfter(farStart);
    }

    /** Heartbeats see to it that this returns. */
    Event await() {
        Event event = poll();
        while (event == null) event = poll();
        return event;
    }

    /** Where the last event ended, as far as the server has said. */
    Place place() {
        return events.place();
    }

    @Override
    public void close() {
        packets.close();
        connection.close();
    }

    private static byte[] request(Place place, @Nullable Gtids gtids) {
        // The server drops an earlier reader of the same id, so each takes its own, above those that people choose.
        long id = ThreadLocalRandom.current().nextLong(1L << 31, 1L << 32);
        Command command = gtids instanceof MySqlGtids set
                ? new DumpBinaryLogGtidCommand(id, "", Place.FIRST_OFFSET, set.toLibrarySet())
                : gtids != null
                        ? new DumpBinaryLogCommand(id, "", Place.FIRST_OFFSET)
                        : new DumpBinaryLogCommand(id, place.file(), place.offset());
        try {
            return command.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
