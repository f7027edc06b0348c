package dev.tailrace.publisher.source.postgres;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Chunk;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.TableReader;
import dev.tailrace.publisher.model.Visibility;
import dev.tailrace.publisher.source.PackedRows;
import dev.tailrace.publisher.source.postgres.types.Wire;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads tables by {@link PageRange}s, holding no lock but ACCESS SHARE, and that only for one chunk. */
final class PgTableReader implements TableReader {
    private static final long CHUNK_BYTES = 2 << 20;
    private static final long MAX_CHUNK_BYTES = 3 * CHUNK_BYTES;
    private static final long MAX_PAGES = 4096;
    private static final long FIRST_PAGES = 32;
    private static final long FIRST_ROW_LIMIT = 512;

    /** For a table with no values stored out of line, whose pages bound what a read holds. */
    private static final long INLINE_ROW_LIMIT = 8192;

    /** What a row costs in memory beyond its bytes. */
    private static final int ROW_OVERHEAD = 24;

    /** A chunk that is cut short goes on after its last row, so rows must come in the order of their addresses. */
    private static final Map<String, String> SCAN_IN_ORDER = Map.of(
            "enable_seqscan", "off",
            "enable_indexscan", "off",
            "enable_bitmapscan", "off",
            "enable_tidscan", "on",
            "synchronize_seqscans", "off",
            "max_parallel_workers_per_gather", "0");

    private static final String LEAVES = """
            WITH RECURSIVE tree (oid) AS (
                SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE nspname = ? AND relname = ?
                UNION ALL
                SELECT inhrelid FROM tree JOIN pg_inherits ON inhparent = tree.oid JOIN pg_class c ON c.oid = inhrelid
                WHERE c.relispartition)
            """;

    private final Database database;
    private final Catalog catalog;
    private final ReadMarks marks = new ReadMarks();
    private final Queue<byte[]> spareBlocks;
    private @Nullable TableName lastTable;
    private long pagesPerChunk;
    private double rowsPerPage;

    /** Values stored out of line make a page say little of its rows' size. */
    private long rowLimit = FIRST_ROW_LIMIT;

    PgTableReader(Database database, Catalog catalog, Queue<byte[]> spareBlocks) {
        this.database = database;
        this.catalog = catalog;
        this.spareBlocks = spareBlocks;
    }

    /** A transaction keeps its locks until after it has become visible. */
    @Override
    public Set<String> writers(TableName table) {
        return writers(table, "");
    }

    /** The server shows a session's state only to its own role and to members of pg_read_all_stats. */
    @Override
    public Set<String> committers(TableName table) {
        return writers(
                table,
                " AND NOT EXISTS (SELECT FROM pg_stat_activity a WHERE a.pid = l.pid AND state = 'idle in transaction')");
    }

    private Set<String> writers(TableName table, String condition) {
        String sql = LEAVES + """
                SELECT virtualtransaction FROM pg_locks l
                WHERE locktype = 'relation' AND relation IN (SELECT oid FROM tree) AND granted
                  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
                  AND mode IN ('RowExclusiveLock', 'AccessExclusiveLock')""" + condition;
        return Set.copyOf(database.query(sql, row -> row.getString(1), table.schema(), table.table()));
    }

    @Override
    public Visibility visibility() {
        return PgVisibility.current(database);
    }

    @Override
    public Plan plan(TableName table) {
        record Leaf(PageRange range, double rows, boolean stored) {}
        String sql = LEAVES + """
                SELECT oid, relfilenode, pg_relation_size(oid) / current_setting('block_size')::int,
                       CASE WHEN reltuples >= 0 THEN reltuples ELSE pg_stat_get_live_tuples(oid) END, relkind = 'r'
                FROM tree JOIN pg_class USING (oid) ORDER BY oid""";
        List<Leaf> leaves = database.query(
                sql,
                row -> new Leaf(
                        new PageRange(row.getLong(1), row.getLong(2), 0, 0, row.getLong(3)),
                        row.getDouble(4),
                        row.getBoolean(5)),
                table.schema(),
                table.table());
        // A table that was renamed for a moment must not pass for an empty one, whose rows a refresh would retract.
        if (leaves.isEmpty())
            throw Fault.passing("Table " + table + " does not exist.", "See whether it was dropped or renamed.", null);
        long rows = (long)
                leaves.stream().filter(Leaf::stored).mapToDouble(Leaf::rows).sum();
        List<String> ranges = leaves.stream()
                .filter(Leaf::stored)
                .map(Leaf::range)
                .filter(range -> range.pages() > 0)
                .map(PageRange::toString)
                .toList();
        return new Plan(ranges, rows > 0 ? rows : null);
    }

    @Override
    public Split split(TableName table, String text, long rows) {
        if (!table.equals(lastTable)) {
            lastTable = table;
            pagesPerChunk = FIRST_PAGES;
            rowsPerPage = 200;
            rowLimit = FIRST_ROW_LIMIT;
        }
        PageRange range = PageRange.parse(text);
        long pages = Math.max(1, Math.min(pagesPerChunk, (long) (rows / rowsPerPage)));
        if (range.pages() <= pages) return new Split(text, null);
        long cut = range.firstPage() + pages;
        return new Split(range.before(cut).toString(), range.after(cut, 0).toString());
    }

    @Override
    public Chunk read(TableName table, String text) throws PlanOutdated {
        try {
            return read(table, PageRange.parse(text));
        } catch (Fault | PlanOutdated e) {
            if (e instanceof Fault fault && !Database.hasState(fault, "42P01", "3F000", "42703")) throw fault;
            database.execute("ROLLBACK");
            throw new PlanOutdated();
        }
    }

    private Chunk read(TableName table, PageRange range) throws PlanOutdated {
        String from = begin(table, range);
        ReadMarks.Sighting sighting = ReadMarks.look(database);
        Catalog.Definition definition = catalog.find(table).orElseThrow(PlanOutdated::new);
        catalog.forgetTypes();
        Relation relation = catalog.relation(definition);
        requireSameFile(definition.oid(), range);
        var query = new StringBuilder("SELECT ctid");
        for (int i = 0; i < relation.width(); i++) query.append(", ").append(relation.selectExpression(i));
        query.append(" FROM %s AND %s AND (%s)".formatted(from, range.sqlCondition(), definition.rowFilter()));
        database.execute(SCAN_IN_ORDER.entrySet().stream()
                .map(entry -> "SET LOCAL " + entry.getKey() + " = " + entry.getValue())
                .collect(Collectors.joining("; ")));

        var rows = new PackedRows(spareBlocks);
        PageRange unread = copy(query.toString(), range, rows);
        database.execute("COMMIT");
        PgPosition position = marks.mark(database, sighting);
        return new Chunk(
                relation.table(),
                new CopiedRows(rows, new WireRow(relation)),
                ChangeDetails.stamp(relation.table().name(), position),
                sighting.visibility(),
                position,
                unread == null ? null : unread.toString());
    }

    /** A table that was renamed, or a partition that was detached, keeps its file but is no longer the one meant. */
    private void requireSameFile(long tableOid, PageRange range) throws PlanOutdated {
        String sql = """
                SELECT FROM (VALUES (?::oid, ?::oid)) AS given (leaf, root)
                WHERE pg_relation_filenode(leaf) = ?::oid
                  AND (leaf = root OR root IN (SELECT relid::oid FROM pg_partition_ancestors(leaf)))""";
        if (database.first(sql, row -> true, range.oid(), tableOid, range.filenode())
                .isEmpty()) throw new PlanOutdated();
    }

    /**
     * Opens the transaction, and returns the start of a FROM and WHERE for the range's file. The lock comes before
     * the snapshot, because an older snapshot sees a rewritten table as empty.
     */
    private String begin(TableName table, PageRange range) throws PlanOutdated {
        record Leaf(TableName name, boolean direct, String constraint, boolean inline) {}
        String sql = """
                SELECT nspname, relname, has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE'),
                       coalesce(CASE WHEN relispartition THEN pg_get_partition_constraintdef(c.oid) END, 'true'),
                       coalesce(pg_relation_size(nullif(reltoastrelid, 0)), 0) = 0
                FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = ?::oid""";
        Leaf leaf = database.first(
                        sql,
                        row -> new Leaf(
                                new TableName(row.getString(1), row.getString(2)),
                                row.getBoolean(3),
                                row.getString(4),
                                row.getBoolean(5)),
                        range.oid())
                .orElseThrow(PlanOutdated::new);
        if (leaf.inline() && rowLimit == FIRST_ROW_LIMIT) rowLimit = INLINE_ROW_LIMIT;
        String root = Database.identifier(table);
        String own = "ONLY " + Database.identifier(leaf.name());
        database.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; LOCK %s IN ACCESS SHARE MODE"
                .formatted(leaf.direct() ? "ONLY " + root + ", " + own : root));
        // A grant on a partitioned table does not reach its partitions, which must then be read through it.
        return leaf.direct()
                ? own + " WHERE true"
                : root + " WHERE tableoid = " + range.oid() + " AND " + leaf.constraint();
    }

    /** Fills {@code rows}, and returns what is left of the range if it held too much. */
    private @Nullable PageRange copy(String query, PageRange range, PackedRows rows) {
        var copy = new BinaryCopy(database, query + " LIMIT " + rowLimit);
        long heldBytes = 0;
        long allBytes = 0;
        long count = 0;
        for (byte[] row = copy.next(); row != null; row = copy.next()) {
            count++;
            allBytes += row.length + ROW_OVERHEAD;
            if (heldBytes > MAX_CHUNK_BYTES) continue;
            heldBytes = allBytes;
            rows.add(row);
        }
        boolean complete = count == rows.size() && count < rowLimit;
        if (count > 0) rowLimit = Math.max(1, Math.min(8 * rowLimit, 2 * CHUNK_BYTES * count / allBytes));
        if (complete) {
            pagesPerChunk = Math.max(
                    1, Math.min(Math.min(MAX_PAGES, 8 * pagesPerChunk), range.pages() * CHUNK_BYTES / (allBytes + 1)));
            rowsPerPage = Math.max(1, (double) count / range.pages());
            return null;
        }
        byte[] last = rows.array(rows.size() - 1);
        int start = rows.start(rows.size() - 1);
        long page = Integer.toUnsignedLong(Wire.int32(last, start + CopiedRows.PAGE_AT));
        if (count > rows.size() || allBytes > CHUNK_BYTES) pagesPerChunk = Math.max(1, (page - range.firstPage()) / 2);
        return range.after(page, Wire.int16(last, start + CopiedRows.ITEM_AT));
    }
}
