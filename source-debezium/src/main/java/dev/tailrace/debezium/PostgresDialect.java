package dev.tailrace.debezium;

import static java.util.Objects.requireNonNull;

import dev.tailrace.debezium.OffsetPosition.Offset;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Each heartbeat writes a message to the log. That moves the slot, and one of this stream's own shows that it has caught up. */
final class PostgresDialect implements Dialect {
    static final String LSN = "lsn";
    private static final String PREFIX = "tailrace";

    private final String mark = UUID.randomUUID().toString();
    private final long startMillis = System.currentTimeMillis();
    private boolean markSeen;
    private boolean caughtUp;

    @Override
    public Map<String, String> properties() {
        return Map.of(
                "heartbeat.action.query", "SELECT pg_logical_emit_message(true, '" + PREFIX + "-" + mark + "', '')",
                "message.prefix.include.list", PREFIX + "-" + mark);
    }

    @Override
    public boolean marksCommits() {
        return true;
    }

    @Override
    public boolean isCommit(SourceRecord record) {
        return record.value() instanceof Struct value
                && value.schema().field("status") != null
                && "END".equals(value.get("status"));
    }

    /**
     * With more than the commit's end, the connector would search the log for its last event and pass over what comes
     * before, though LSNs repeat and go backwards. This way the server sends exactly the later transactions.
     */
    @Override
    public Offset offsetAfter(SourceRecord record) {
        return new Offset(
                record.sourcePartition(),
                Map.of(LSN, requireNonNull(record.sourceOffset().get(LSN))));
    }

    @Override
    public Offset acknowledgement(Offset offset) {
        Object lsn = requireNonNull(offset.values().get(LSN));
        return new Offset(offset.partition(), Map.of(LSN, lsn, "lsn_proc", lsn, "lsn_commit", lsn));
    }

    @Override
    public void observe(SourceRecord record) {
        markSeen |= record.value() instanceof Struct value && value.schema().field("message") != null;
        // Only its commit brings an offset, and a stream with no rows may have had none before.
        caughtUp |= markSeen && isCommit(record);
    }

    @Override
    public long caughtUpMillis() {
        return caughtUp ? startMillis : 0;
    }
}
