package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.Unchecked;
import java.io.OutputStream;
import java.sql.Connection;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** The rate at which one connection to PostgreSQL gives up whole tables in binary, to a reader that drops them. */
final class CopyCeiling {
    private CopyCeiling() {}

    static Result measure(Database database, List<String> tables, int rows) {
        return Unchecked.get(() -> {
            try (Connection connection = database.connect()) {
                CopyManager copier = connection.unwrap(PGConnection.class).getCopyAPI();
                long startNanos = System.nanoTime();
                for (String table : tables)
                    copier.copyOut("COPY " + table + " TO STDOUT (FORMAT binary)", OutputStream.nullOutputStream());
                double seconds = (System.nanoTime() - startNanos) / 1e9;
                return new Result(rows / seconds, seconds, Double.NaN, Double.NaN);
            }
        });
    }
}
