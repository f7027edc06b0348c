package dev.tailrace.testbed.cluster;

import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.TopicReader;
import dev.tailrace.testbed.Unchecked;
import dev.tailrace.testbed.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;

/** Inserts 1, 2, 3 and so on, each in a transaction of its own, so that a loss, a repeat or a swap shows at once. */
public final class Counter implements AutoCloseable {
    public static final String TABLE = "counted";

    private static final Duration PAUSE = Duration.ofMillis(20);

    private final Database database;
    private final FutureTask<Integer> writer = new FutureTask<>(this::write);
    private volatile boolean closed;

    public Counter(Database database) {
        this.database = database;
        database.execute("CREATE TABLE " + TABLE + " (id int PRIMARY KEY)");
    }

    public void start() {
        var thread = new Thread(writer, "counter");
        thread.setDaemon(true);
        thread.start();
    }

    /** Ends the writing, and throws unless the topic, of one partition and in JSON, gets each number once and in order. */
    public int finish(TopicReader topic) {
        close();
        int last = Unchecked.get(writer::get);
        topic.await(records ->
                !records.isEmpty() && id(records.get(records.size() - 1).key()) == last);
        List<Integer> published =
                topic.all().stream().map(record -> id(record.key())).toList();
        if (published.equals(IntStream.rangeClosed(1, last).boxed().toList())) return last;
        throw new IllegalStateException("1 to " + last + " were written, but the topic has " + published);
    }

    @Override
    public void close() {
        closed = true;
    }

    private static int id(byte[] key) {
        return TopicReader.json(key).path("id").asInt();
    }

    private int write() throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            int id = 0;
            while (!closed) {
                statement.execute("INSERT INTO " + TABLE + " VALUES (" + ++id + ")");
                Wait.pause(PAUSE);
            }
            return id;
        }
    }
}
