package dev.tailrace.debezium;

import dev.tailrace.debezium.OffsetPosition.Offset;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** The records of one run of a connector. */
interface Feed extends AutoCloseable {
    /** Where a run begins: at an offset, with a snapshot of all tables but some, or with neither at the log's end. */
    record Start(@Nullable Offset offset, @Nullable Coverage loadAllBut, List<String> history) {}

    /** Waits about a millisecond. A batch is empty if the connector has waited for records in vain. */
    @Nullable
    List<SourceRecord> next();

    /** The schema history that the connector has written since the last call. */
    List<String> newHistory();

    void acknowledge(Offset committed);

    /** May be called from any thread. */
    @Override
    void close();
}
