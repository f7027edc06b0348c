package dev.tailrace.testbed;

import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Keeps inserting the ids 1, 2, 3 and so on into a new table {@code t}, so that a gap or a repeat is plain to see. */
public final class Counter implements AutoCloseable {
    public static final String TABLE = "t";
    /** For a table that is to be captured before its first row. */
    public static final String CREATE = "CREATE TABLE IF NOT EXISTS t (id int PRIMARY KEY)";

    private final CompletableFuture<Integer> last;
    private volatile boolean stopped;

    public Counter(Database database) {
        database.execute(CREATE);
        last = CompletableFuture.supplyAsync(
                () -> Unchecked.get(() -> count(database)), task -> new Thread(task).start());
    }

    /** Returns the last id. */
    public int stop() {
        stopped = true;
        return last.join();
    }

    /** Ends the writing, and throws unless the topic, of one partition and in JSON, gets each number once and in order. */
    public int finish(TopicReader topic) {
        int lastId = stop();
        topic.await(records ->
                !records.isEmpty() && id(records.get(records.size() - 1).key()) == lastId);
        List<Integer> published =
                topic.all().stream().map(record -> id(record.key())).toList();
        for (int i = 0; i < published.size(); i++) {
            if (published.get(i) != i + 1)
                throw new IllegalStateException(
                        "Message " + (i + 1) + " of the topic is row " + published.get(i) + ".");
        }
        return lastId;
    }

    @Override
    public void close() {
        stop();
    }

    private static int id(byte[] key) {
        return TopicReader.json(key).path("id").asInt();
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
