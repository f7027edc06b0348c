package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.Unchecked;
import java.sql.Connection;
import java.sql.DriverManager;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;

/**
 * The rate at which PostgreSQL gives up a backlog that is only counted: the better of a stream, which suits large rows,
 * and a count inside the server, which sends nothing.
 */
final class SenderCeiling {
    private static final int TAG_AT = 25;

    private final Database database;
    private final String name;

    /** What is written from now on is the backlog. */
    SenderCeiling(Database database) {
        this.database = database;
        name = database.name() + "_ceiling";
        database.execute(
                "CREATE PUBLICATION " + name + " FOR ALL TABLES",
                "SELECT pg_create_logical_replication_slot('" + name + "', 'pgoutput')");
    }

    Result measure(int changes) {
        long startNanos = System.nanoTime();
        database.number("""
                SELECT count(*) FROM pg_logical_slot_peek_binary_changes('%1$s', NULL, NULL,
                    'proto_version', '1', 'publication_names', '%1$s', 'binary', 'true')""".formatted(name));
        double seconds = Math.min((System.nanoTime() - startNanos) / 1e9, secondsToStream(changes));
        return new Result(changes / seconds, seconds, Double.NaN, Double.NaN);
    }

    private double secondsToStream(int changes) {
        String url = database.url() + "?replication=database&preferQueryMode=simple&assumeMinServerVersion=14";
        String start =
                "START_REPLICATION SLOT %1$s LOGICAL 0/0 (proto_version '1', publication_names '%1$s', \"binary\" 'true')";
        return Unchecked.get(() -> {
            try (Connection connection = DriverManager.getConnection(url, database.user(), "")) {
                CopyDual stream =
                        connection.unwrap(PGConnection.class).getCopyAPI().copyDual(start.formatted(name));
                count(stream, 1);
                long startNanos = System.nanoTime();
                count(stream, changes - 1);
                return (System.nanoTime() - startNanos) / 1e9;
            }
        });
    }

    private static void count(CopyDual stream, int changes) throws Exception {
        for (int left = changes; left > 0; ) {
            byte[] message = stream.readFromCopy();
            if (message[0] == 'w' && (message[TAG_AT] == 'I' || message[TAG_AT] == 'U')) left--;
        }
    }
}
