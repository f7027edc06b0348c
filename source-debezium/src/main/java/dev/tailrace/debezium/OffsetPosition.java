package dev.tailrace.debezium;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Position;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A connector's offset. Offsets cannot be compared, so one position covers another by the time at which its stream was
 * last known to have caught up.
 */
record OffsetPosition(Stored stored, long caughtUpMillis) implements Position {
    /** One partition of the connector's and its offset there, as Kafka Connect would store them. */
    record Offset(Map<String, ?> partition, Map<String, ?> values) {
        /** The keys by which connectors mark an offset as that of a snapshot. */
        private static final Set<String> SNAPSHOT_MARKS =
                Set.of("snapshot", "snapshot_completed", "last_snapshot_record", "initsync");

        static Offset of(SourceRecord record) {
            return new Offset(record.sourcePartition(), record.sourceOffset());
        }

        boolean inSnapshot() {
            return Stream.of("snapshot", "initsync")
                            .map(values::get)
                            .anyMatch(mark -> mark != null && !mark.toString().equals("false"))
                    && !Boolean.TRUE.equals(values.get("snapshot_completed"));
        }

        /** Where the log is read from once the snapshot that has this offset is complete. */
        Offset afterSnapshot() {
            var rest = new HashMap<String, Object>(values);
            rest.keySet().removeAll(SNAPSHOT_MARKS);
            return new Offset(partition, rest);
        }
    }

    /**
     * The part that a checkpoint holds.
     *
     * @param offset none until the connector has given one
     * @param loading whether the tables that are not covered are to be loaded before the log is read from the offset
     * @param changes numbers the changes, across restarts
     */
    record Stored(@Nullable Offset offset, boolean loading, Coverage covered, long changes) {}

    private static final String VERSION = "dbz1 ";

    /** Connectors expect whole numbers as Kafka Connect gives them back, as longs. */
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.USE_LONG_FOR_INTS);

    /** Starts the numbering from the clock, so that it keeps rising when a publisher is set up anew. */
    static OffsetPosition startingAt(@Nullable Offset offset, Coverage covered) {
        return new OffsetPosition(new Stored(offset, false, covered, System.currentTimeMillis() * 1000), 0);
    }

    /** One that a stream covers once it is known to have caught up with that time. */
    static OffsetPosition moment(long millis) {
        return new OffsetPosition(new Stored(null, false, Coverage.NONE, 0), millis);
    }

    static OffsetPosition decode(String text) {
        try {
            if (text.startsWith(VERSION))
                return new OffsetPosition(JSON.readValue(text.substring(VERSION.length()), Stored.class), 0);
        } catch (JsonProcessingException e) {
            throw Fault.halt("The checkpoint's position is damaged.", "Run tailpub drop, and start again.");
        }
        throw Fault.halt(
                "The checkpoint's position has a format that this version cannot read.",
                "Run the version of Tailrace that wrote it, or a later one.");
    }

    OffsetPosition with(boolean loading, Coverage covered) {
        return new OffsetPosition(new Stored(stored.offset(), loading, covered, stored.changes()), 0);
    }

    @Override
    public String encode() {
        try {
            return VERSION + JSON.writeValueAsString(stored);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean covers(Position other) {
        return caughtUpMillis >= ((OffsetPosition) other).caughtUpMillis;
    }

    @Override
    public long bytesBefore(Position later) {
        return 0;
    }

    @Override
    public boolean isLoading() {
        return stored.loading();
    }

    @Override
    public String toString() {
        Offset offset = stored.offset();
        if (offset == null) return stored.loading() ? "a snapshot" : "the log's end";
        var shown = new TreeMap<String, Object>(offset.values());
        shown.keySet().removeIf(key -> key.startsWith("transaction_"));
        return (stored.loading() ? "a snapshot, then " : "") + shown;
    }
}
