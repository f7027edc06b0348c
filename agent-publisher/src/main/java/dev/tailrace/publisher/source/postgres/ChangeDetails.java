package dev.tailrace.publisher.source.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.publisher.model.Column;
import dev.tailrace.publisher.model.ColumnType;
import dev.tailrace.publisher.model.Kind;
import dev.tailrace.publisher.model.Origin;
import dev.tailrace.publisher.model.Row;
import dev.tailrace.publisher.model.Stamp;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.ValueSink;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The PostgreSQL fields of Debezium's {@code source} block, for one table. It is pointed at one change after another. */
final class ChangeDetails implements Row {
    private static final List<Column> FIELDS = List.of(
            field("sequence", Kind.STRING),
            field("schema", Kind.STRING),
            field("table", Kind.STRING),
            field("txId", Kind.INT64),
            field("lsn", Kind.INT64),
            field("xmin", Kind.INT64),
            field("origin", Kind.STRING),
            field("origin_lsn", Kind.INT64));

    private final byte[] schema;
    private final byte[] table;
    private final byte[] sequence = new byte[48];
    private long previousCommitLsn;
    private long lsn;
    private int xid;
    private Pgoutput.@Nullable Replicated origin;

    ChangeDetails(TableName name) {
        schema = name.schema().getBytes(UTF_8);
        table = name.table().getBytes(UTF_8);
    }

    static Origin origin(String database) {
        return new Origin("postgresql", database, FIELDS, Set.of("schema", "table"));
    }

    /** For changes that are not from the log, and are made up now. */
    static Stamp stamp(TableName table, PgPosition at) {
        var details = new ChangeDetails(table);
        details.pointAt(0, at.lsn(), 0, null);
        return new Stamp(new PgTransaction(at.lsn(), 0, System.currentTimeMillis() * 1000), details);
    }

    /** Zero stands for a commit or transaction that there is none of. */
    void pointAt(long previousCommitLsn, long lsn, int xid, Pgoutput.@Nullable Replicated origin) {
        this.origin = origin;
        this.previousCommitLsn = previousCommitLsn;
        this.lsn = lsn;
        this.xid = xid;
    }

    @Override
    public void read(int column, ValueSink sink) {
        switch (column) {
            case 0 -> putSequence(sink);
            case 1 -> sink.putText(schema, 0, schema.length);
            case 2 -> sink.putText(table, 0, table.length);
            case 3 -> {
                if (xid == 0) sink.putNull();
                else sink.putLong(Integer.toUnsignedLong(xid));
            }
            case 4 -> sink.putLong(lsn);
            case 6 -> {
                if (origin == null) sink.putNull();
                else sink.putText(origin.name());
            }
            case 7 -> {
                if (origin == null) sink.putNull();
                else sink.putLong(origin.commitLsn());
            }
            default -> sink.putNull();
        }
    }

    /** Writes {@code ["previous commit","lsn"]} from its end backwards. */
    private void putSequence(ValueSink sink) {
        int at = sequence.length;
        sequence[--at] = ']';
        at = prependQuoted(lsn, at);
        sequence[--at] = ',';
        if (previousCommitLsn == 0) {
            for (int i = 3; i >= 0; i--) sequence[--at] = (byte) "null".charAt(i);
        } else {
            at = prependQuoted(previousCommitLsn, at);
        }
        sequence[--at] = '[';
        sink.putText(sequence, at, sequence.length - at);
    }

    private int prependQuoted(long number, int at) {
        sequence[--at] = '"';
        do {
            sequence[--at] = (byte) ('0' + number % 10);
            number /= 10;
        } while (number > 0);
        sequence[--at] = '"';
        return at;
    }

    private static Column field(String name, Kind kind) {
        return new Column(name, ColumnType.of(kind), "");
    }
}
