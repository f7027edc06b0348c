package dev.tailrace.debezium;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.control.text.Glob;
import dev.tailrace.debezium.OffsetPosition.Offset;
import dev.tailrace.debezium.OffsetPosition.Stored;
import dev.tailrace.publisher.model.Change;
import dev.tailrace.publisher.model.ChangeStream;
import dev.tailrace.publisher.model.HostedSource;
import dev.tailrace.publisher.model.Scope;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.Transaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Predicate;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** Orders of records that a real connector gives only now and then. */
class HostedStreamTest implements ChangeStream.Listener, Feed, HostedSource.History {
    private static final Map<String, String> PARTITION = Map.of("server", "shop");
    private static final Scope SCOPE = new Scope(List.of(new Glob("app.*")), List.of(), Map.of());
    private static final Schema ROW =
            SchemaBuilder.struct().optional().field("id", Schema.INT32_SCHEMA).build();
    private static final Schema SOURCE = SchemaBuilder.struct()
            .field("schema", Schema.STRING_SCHEMA)
            .field("table", Schema.STRING_SCHEMA)
            .field("ts_us", Schema.INT64_SCHEMA)
            .field("txId", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
    private static final Schema ENVELOPE = SchemaBuilder.struct()
            .field("before", ROW)
            .field("after", ROW)
            .field("source", SOURCE)
            .field("op", Schema.STRING_SCHEMA)
            .build();

    private final Queue<List<SourceRecord>> batches = new ArrayDeque<>();
    private final List<Start> starts = new ArrayList<>();
    private final List<Offset> acknowledged = new ArrayList<>();
    private final List<String> heard = new ArrayList<>();
    private final List<String> history = new ArrayList<>();
    private List<String> written = List.of();
    private HostedStream stream;

    @Test
    void noOffsetBetweenTheHalvesOfAKeyChangeIsOffered() {
        open(at(1), false, Dialect.PLAIN);
        SourceRecord oldKey = event("d", "app", 2, false);
        oldKey.headers().addString("__debezium.newkey", "2");

        assertThat(feed(oldKey, heartbeat(2, false))).isEqualTo(at(1));
        assertThat(feed()).isEqualTo(at(1));
        assertThat(feed(event("c", "app", 2, false))).isEqualTo(at(2));
        assertThat(heard).containsExactly("UPDATE");
    }

    @Test
    void aHeartbeatMovesTheOffsetButOnlyACheckpointIsAcknowledged() {
        open(at(1), false, Dialect.PLAIN);
        var checkpoint = stream.position();

        assertThat(feed(heartbeat(5, false))).isEqualTo(at(5));
        assertThat(acknowledged).isEmpty();
        stream.confirm(checkpoint);
        assertThat(acknowledged).containsExactly(at(1));
    }

    @Test
    void inPostgresOnlyACommitMovesTheOffset() {
        open(at(1), false, new PostgresDialect());

        assertThat(feed(heartbeat(99, false), event("c", "app", 2, false))).isEqualTo(at(1));
        assertThat(feed(notice("status", "END", 3))).isEqualTo(at(3));
        assertThat(heard).containsExactly("INSERT", "commit");
    }

    @Test
    void aLoadOfEmptyTablesHasNotCaughtUpUntilItHasAnOffset() {
        var goal = OffsetPosition.moment(System.currentTimeMillis());
        open(null, true, new PostgresDialect());

        feed(heartbeat(1, false), notice("message", "", 2));
        assertThat(stream.position().covers(goal)).isFalse();
        assertThat(feed(notice("status", "END", 3))).isEqualTo(at(3));
        assertThat(stream.position().covers(goal)).isTrue();
        assertThat(stream.position().isLoading()).isFalse();
    }

    @Test
    void aSnapshotsOffsetAndHistoryAreStoredBeforeItsFirstRow() {
        open(null, true, Dialect.PLAIN);
        written = List.of("CREATE TABLE");

        assertThat(feed(heartbeat(4, true), event("r", "app", 4, true))).isEqualTo(at(4));
        assertThat(heard).containsExactly("checkpoint {lsn=4} [CREATE TABLE]", "READ", "commit");
        assertThat(stream.position().isLoading()).isTrue();
        feed(heartbeat(4, false));
        assertThat(stream.position().isLoading()).isFalse();
        assertThat(starts).hasSize(1);
    }

    @Test
    void aRepeatedSnapshotIsFollowedByTheLogAndHistoryOfTheFirst() {
        history.add(definition("a", 1));
        open(at(4), true, Dialect.PLAIN);
        written = List.of(definition("a", 9), definition("b", 9));

        assertThat(feed(event("r", "app", 9, true), event("c", "app", 10, false)))
                .isEqualTo(at(4));
        assertThat(heard).contains("READ").doesNotContain("INSERT");
        assertThat(starts)
                .containsExactly(
                        new Start(null, Coverage.NONE, List.of()),
                        new Start(at(4), null, List.of(definition("a", 1), definition("b", 4))));
        assertThat(stream.position().isLoading()).isFalse();
    }

    @Test
    void aTableThatIsIncludedInAnotherLetterCaseIsNotPassedOver() {
        open(at(1), false, Dialect.PLAIN);

        assertThatThrownBy(() -> feed(event("c", "APP", 2, false)))
                .hasMessageContaining("APP.orders only in another letter case");
    }

    private void open(Offset offset, boolean loading, Dialect dialect) {
        stream = new HostedStream(
                new Stored(offset, loading, Coverage.NONE, 0),
                Coverage.of(SCOPE),
                start -> {
                    starts.add(start);
                    return this;
                },
                this,
                new Envelopes(SCOPE, new SourceFields("test", "shop", SOURCE), new HashMap<>()),
                dialect);
    }

    /** Returns the offset that a restart would find, were the stream checkpointed after these records. */
    private Offset feed(SourceRecord... records) {
        batches.add(List.of(records));
        boolean more = true;
        while (more) more = stream.poll(this);
        return OffsetPosition.decode(stream.position().encode()).stored().offset();
    }

    private static String definition(String table, long lsn) {
        return "{\"position\":{\"lsn\":" + lsn + "},\"tableChanges\":[{\"type\":\"CREATE\",\"id\":\"" + table + "\"}]}";
    }

    private static Offset at(long lsn) {
        return new Offset(PARTITION, Map.of("lsn", lsn));
    }

    private static Map<String, ?> offset(long lsn, boolean inSnapshot) {
        return inSnapshot ? Map.of("lsn", lsn, "snapshot", "INITIAL", "snapshot_completed", false) : Map.of("lsn", lsn);
    }

    private static SourceRecord heartbeat(long lsn, boolean inSnapshot) {
        Schema schema = SchemaBuilder.struct()
                .name("io.debezium.connector.common.Heartbeat")
                .build();
        return new SourceRecord(PARTITION, offset(lsn, inSnapshot), "h", schema, new Struct(schema));
    }

    private static SourceRecord notice(String field, String value, long lsn) {
        Schema schema =
                SchemaBuilder.struct().field(field, Schema.STRING_SCHEMA).build();
        return new SourceRecord(
                PARTITION, Map.of("lsn", lsn, "lsn_proc", lsn), "n", schema, new Struct(schema).put(field, value));
    }

    private static SourceRecord event(String op, String schema, long lsn, boolean inSnapshot) {
        Struct row = new Struct(ROW).put("id", 1);
        Struct value = new Struct(ENVELOPE)
                .put(op.equals("d") ? "before" : "after", row)
                .put(
                        "source",
                        new Struct(SOURCE)
                                .put("schema", schema)
                                .put("table", "orders")
                                .put("ts_us", 0L)
                                .put("txId", "7"))
                .put("op", op);
        return new SourceRecord(PARTITION, offset(lsn, inSnapshot), "t", ROW, row, ENVELOPE, value);
    }

    @Override
    public void change(Change change) {
        heard.add(change.operation().name());
    }

    @Override
    public void commit(Transaction transaction) {
        heard.add("commit");
    }

    @Override
    public void checkpoint() {
        heard.add("checkpoint "
                + ((OffsetPosition) stream.position()).stored().offset().values() + " " + history);
    }

    @Override
    public void repeated(Change change) {}

    @Override
    public void missed(Predicate<TableName> tables) {}

    @Override
    public List<SourceRecord> next() {
        return batches.poll();
    }

    @Override
    public List<String> newHistory() {
        List<String> taken = written;
        written = List.of();
        return taken;
    }

    @Override
    public void acknowledge(Offset committed) {
        acknowledged.add(committed);
    }

    @Override
    public void close() {}

    @Override
    public List<String> entries() {
        return List.copyOf(history);
    }

    @Override
    public void append(String entry) {
        history.add(entry);
    }

    @Override
    public void clear() {
        history.clear();
    }
}
