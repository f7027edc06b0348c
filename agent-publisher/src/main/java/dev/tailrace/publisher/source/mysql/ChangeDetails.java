package dev.tailrace.publisher.source.mysql;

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
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The MySQL fields of Debezium's {@code source} block. It is pointed at one change after another. */
final class ChangeDetails implements Row {
    private static final List<Column> FIELDS = List.of(
            field("sequence", Kind.STRING),
            field("table", Kind.STRING),
            field("server_id", Kind.INT64),
            field("gtid", Kind.STRING),
            field("file", Kind.STRING),
            field("pos", Kind.INT64),
            field("row", Kind.INT32),
            field("thread", Kind.INT64),
            field("query", Kind.STRING));

    private final BinlogTransaction transaction;
    private final byte @Nullable [] gtid;
    private final byte[] file;
    private byte[] table = {};
    private long offset;
    private int row;

    ChangeDetails(BinlogTransaction transaction) {
        this.transaction = transaction;
        gtid = transaction.gtid() == null ? null : transaction.id().getBytes(UTF_8);
        file = transaction.start().file().getBytes(UTF_8);
    }

    static Origin origin(Database database) {
        return new Origin(
                database.product().toLowerCase(Locale.ROOT), "", FIELDS, Set.of("server_id", "file", "pos", "row"));
    }

    /** For changes that are not from the binlog, and are made up now. */
    static Stamp stamp(TableName table, BinlogPosition at) {
        var transaction = new BinlogTransaction(null, at.place(), at, System.currentTimeMillis() * 1000, 0, 0, null);
        var details = new ChangeDetails(transaction);
        details.pointAt(table, at.place().offset());
        return new Stamp(transaction, details);
    }

    /** @param eventOffset where the event begins in its file */
    void pointAt(TableName name, long eventOffset) {
        table = name.table().getBytes(UTF_8);
        offset = eventOffset;
        row = 0;
    }

    void nextRow() {
        row++;
    }

    @Override
    public void read(int column, ValueSink sink) {
        switch (column) {
            case 1 -> sink.putText(table, 0, table.length);
            case 2 -> sink.putLong(transaction.serverId());
            case 3 -> {
                if (gtid == null) sink.putNull();
                else sink.putText(gtid, 0, gtid.length);
            }
            case 4 -> sink.putText(file, 0, file.length);
            case 5 -> sink.putLong(offset);
            case 6 -> sink.putInt(row);
            case 7 -> {
                if (transaction.thread() == 0) sink.putNull();
                else sink.putLong(transaction.thread());
            }
            default -> sink.putNull();
        }
    }

    private static Column field(String name, Kind kind) {
        return new Column(name, ColumnType.of(kind), "");
    }
}
