package dev.tailrace.testbed;

import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Keeps inserting the ids 1, 2, 3 and so on into a new table {@code t}, so that a gap or a repeat is plain to see. */
public final class Counter implements AutoCloseable {
    private final CompletableFuture<Integer> last;
    private volatile boolean stopped;

    public Counter(Database database) {
        database.execute("CREATE TABLE t (id int PRIMARY KEY)");
        last = CompletableFuture.supplyAsync(
                () -> Unchecked.get(() -> count(database)), task -> new Thread(task).start());
    }

    /** Returns the last id. */
    public int stop() {
        stopped = true;
        return last.join();
    }

    @Override
    public void close() {
        stop();
    }

    private int count(Database database) throws Exception {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            int id = 0;
            while (!stopped) {
                statement.execute("INSERT INTO t VALUES (" + ++id + ")");
                Wait.pause(Duration.ofMillis(20));
            }
            return id;
        }
    }
}
