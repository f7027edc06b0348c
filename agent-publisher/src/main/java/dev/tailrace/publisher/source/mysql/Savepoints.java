package dev.tailrace.publisher.source.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A transaction's savepoints. The binlog does not say when one is released, and some frameworks set a new one for each
 * row, so all but the latest are spooled.
 */
final class Savepoints implements AutoCloseable {
    /** @param passed rows of other tables since the last held event */
    record Savepoint(Spool.Mark mark, long passed) {}

    private static final int MAX_RECENT = 1000;
    private static final int NAME_AT = 3 * Long.BYTES;

    private final Map<String, Savepoint> recent = new LinkedHashMap<>();
    private final Spool older = new Spool();

    void set(String name, Savepoint savepoint) {
        recent.remove(name);
        recent.put(name, savepoint);
        if (recent.size() <= MAX_RECENT) return;
        String eldest = recent.keySet().iterator().next();
        Savepoint evicted = requireNonNull(recent.remove(eldest));
        byte[] text = eldest.getBytes(UTF_8);
        older.add(ByteBuffer.allocate(NAME_AT + text.length)
                .putLong(evicted.mark.count())
                .putLong(evicted.mark.bytes())
                .putLong(evicted.passed)
                .put(text)
                .array());
    }

    /** One that was set before the transaction logged anything may be missing, and so stands for its start. */
    Savepoint find(String name) {
        Savepoint found = recent.get(name);
        if (found != null) return found;
        found = new Savepoint(new Spool.Mark(0, 0), 0);
        byte[] text = name.getBytes(UTF_8);
        for (long i = 0; i < older.end().count(); i++) {
            byte[] record = older.get(i);
            if (!Arrays.equals(record, NAME_AT, record.length, text, 0, text.length)) continue;
            ByteBuffer fields = ByteBuffer.wrap(record);
            found = new Savepoint(new Spool.Mark(fields.getLong(), fields.getLong()), fields.getLong());
        }
        return found;
    }

    @Override
    public void close() {
        recent.clear();
        older.truncate(new Spool.Mark(0, 0));
        older.close();
    }
}
