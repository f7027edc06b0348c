package dev.tailrace.publisher.source.mysql;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Chunk;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.TableReader;
import dev.tailrace.publisher.model.Visibility;
import dev.tailrace.publisher.source.PackedRows;
import dev.tailrace.publisher.source.mysql.types.Mapping;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads tables by {@link Slice}s. It locks no row, and keeps a table from being altered only for one chunk. */
final class MySqlTableReader implements TableReader {
    private static final long CHUNK_BYTES = 2 << 20;
    /** Rows can turn out far larger than those before them. Past this a chunk is given up for a smaller one. */
    private static final long MAX_CHUNK_BYTES = 4 * CHUNK_BYTES;

    private static final long FIRST_ROWS = 64;
    private static final long MAX_ROWS = 50_000;
    /** Each part of a table with no key costs a scan of it all, so the parts are large, and wait on disk. */
    private static final long BUCKET_ROWS = 1_000_000;

    private static final long BUCKET_BYTES = 256 << 20;
    private static final long XA_GRACE_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final int NO_SUCH_TABLE = 1146;

    private final Database database;
    private final Binlog binlog;
    private final Catalog catalog;
    private final Commits commits;
    private final Map<String, Long> preparedSinceNanos = new HashMap<>();
    private final Queue<byte[]> spareBlocks;
    private Catalog.@Nullable Definition last;
    private long rowsPerChunk = FIRST_ROWS;

    MySqlTableReader(Database database, Binlog binlog, Catalog catalog, Queue<byte[]> spareBlocks) {
        this.database = database;
        this.binlog = binlog;
        this.catalog = catalog;
        this.spareBlocks = spareBlocks;
        commits = new Commits(database, binlog);
        // Text comes in its column's own character set, as in the binlog.
        database.execute("SET character_set_results = NULL");
        database.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    }

    /**
     * Each read outwaits the commits under way by itself. That leaves MariaDB's XA commits, of which one that is
     * logged is about to finish; a transaction that stays prepared must not hold up every table.
     */
    @Override
    public Set<String> writers(TableName table) {
        Set<String> prepared = commits.settle().prepared();
        long now = System.nanoTime();
        preparedSinceNanos.keySet().retainAll(prepared);
        return prepared.stream()
                .filter(xid -> now - preparedSinceNanos.computeIfAbsent(xid, absent -> now) < XA_GRACE_NANOS)
                .collect(Collectors.toSet());
    }

    @Override
    public Visibility visibility() {
        return commits.settle();
    }

    @Override
    public Plan plan(TableName name) {
        commits.settle();
        Catalog.Definition table = catalog.find(name).orElse(null);
        if (table == null) return new Plan(List.of(), null);
        long[] size = database.first(
                        "SELECT table_rows, data_length FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
                        row -> new long[] {row.getLong(1), row.getLong(2)},
                        name.schema(),
                        name.table())
                .orElse(new long[2]);
        if (table.key().columns().isEmpty()) return planBuckets(table, size[1]);
        var whole = new Slice(table.signature(), List.of(), List.of(), 0, 0);
        List<String> ranges = whole
                .keyAt(database, table, 0, true)
                .map(end -> whole.upTo(end).encode())
                .stream()
                .toList();
        return new Plan(ranges, size[0] > 0 ? size[0] : null);
    }

    private Plan planBuckets(Catalog.Definition table, long bytes) {
        database.limitSilence(0);
        long rows = Long.parseLong(database.value("SELECT COUNT(*) FROM " + Database.identifier(table.name())));
        database.limitSilence(Login.SILENCE_LIMIT_SECONDS);
        long buckets = rows == 0 ? 0 : 1 + Math.max(rows / BUCKET_ROWS, bytes / BUCKET_BYTES);
        return new Plan(
                LongStream.range(0, buckets)
                        .mapToObj(
                                bucket -> new Slice(table.signature(), List.of(), List.of(), bucket, buckets).encode())
                        .toList(),
                rows);
    }

    @Override
    public Split split(TableName name, String range, long rows) {
        if (last == null || !last.name().equals(name)) {
            last = catalog.find(name).orElse(null);
            rowsPerChunk = FIRST_ROWS;
        }
        Slice slice = Slice.parse(range);
        Catalog.Definition table = last;
        // The read will find that a slice of another definition is outdated.
        if (table == null || slice.buckets() > 0 || !table.signature().equals(slice.signature()))
            return new Split(range, null);
        return slice.keyAt(database, table, Math.min(rows, rowsPerChunk) - 1, false)
                .filter(cut -> !cut.equals(slice.through()))
                .map(cut ->
                        new Split(slice.upTo(cut).encode(), slice.beyond(cut).encode()))
                .orElse(new Split(range, null));
    }

    @Override
    public Chunk read(TableName name, String range) throws PlanOutdated {
        Visibility visibility = commits.settle();
        Slice slice = Slice.parse(range);
        Catalog.Definition table = begin(name).orElse(null);
        last = table;
        if (table == null || !table.signature().equals(slice.signature())) {
            database.execute("COMMIT");
            throw new PlanOutdated();
        }
        Slice unread = null;
        Relation relation = catalog.relation(table);
        var view = new WireRow(relation.selected(), relation.selected().length);
        Chunk.Rows rows = slice.buckets() > 0 ? selectBucket(table, slice, view) : select(table, slice, view);
        while (rows == null) {
            List<String> cut =
                    slice.keyAt(database, table, rowsPerChunk - 1, false).orElseThrow();
            unread = Slice.parse(range).beyond(cut);
            slice = slice.upTo(cut);
            rows = select(table, slice, view);
        }
        database.execute("COMMIT");
        BinlogPosition now = binlog.now();
        return new Chunk(
                relation.table(),
                rows,
                ChangeDetails.stamp(relation.table().name(), now),
                visibility,
                // By its place alone, as MySQL adds a GTID to its set only after the transaction is visible.
                BinlogPosition.at(now.server(), now.place(), null),
                unread == null ? null : unread.encode());
    }

    /** Opens the transaction, whose first query keeps the table's definition as it is. */
    private Optional<Catalog.Definition> begin(TableName name) {
        database.execute("START TRANSACTION READ ONLY");
        try {
            // It takes the right to read every column, and returns none, as the driver does not know every type.
            database.execute("SELECT 1 FROM (SELECT * FROM " + Database.identifier(name) + ") whole LIMIT 0");
        } catch (Fault e) {
            if (e.getCause() instanceof SQLException cause && cause.getErrorCode() == NO_SUCH_TABLE)
                return Optional.empty();
            throw e;
        }
        return catalog.find(name);
    }

    /** Null if the slice holds too much, in which case {@link #rowsPerChunk} is less than its rows. */
    private Chunk.@Nullable Rows select(Catalog.Definition table, Slice slice, WireRow view) {
        Reply reply = query(table, slice);
        var rows = new PackedRows(spareBlocks);
        long count = 0;
        long bytes = 0;
        for (byte[] row = reply.next(); row != null; row = reply.next()) {
            if (bytes < MAX_CHUNK_BYTES) rows.add(row);
            count++;
            bytes += row.length;
        }
        if (count > 0)
            rowsPerChunk = Math.max(1, Math.min(Math.min(MAX_ROWS, 8 * rowsPerChunk), CHUNK_BYTES * count / bytes));
        if (rows.size() == count) return new SelectedRows(rows, view);
        rows.release();
        return null;
    }

    private Chunk.Rows selectBucket(Catalog.Definition table, Slice slice, WireRow view) {
        database.limitSilence(0);
        Reply reply = query(table, slice);
        var rows = new Spool();
        for (byte[] row = reply.next(); row != null; row = reply.next()) rows.add(row);
        database.limitSilence(Login.SILENCE_LIMIT_SECONDS);
        return new SpooledRows(rows, view);
    }

    private Reply query(Catalog.Definition table, Slice slice) {
        String columns = table.columns().stream()
                .map(column -> Mapping.selectExpression(column, Database.identifier(column.name())))
                .collect(Collectors.joining(", ", "SELECT ", ""));
        return Reply.toQuery(database, columns + slice.from(table));
    }
}
