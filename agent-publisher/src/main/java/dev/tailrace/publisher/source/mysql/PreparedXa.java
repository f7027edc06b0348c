package dev.tailrace.publisher.source.mysql;

import dev.tailrace.publisher.model.Gap;
import dev.tailrace.publisher.source.mysql.types.Cursor;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rows of XA transactions that await their outcome, each in a temporary file. Those that were prepared before the
 * stream began are looked up in the binlog when they commit, so neither a checkpoint nor this host has to keep them.
 */
final class PreparedXa implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PreparedXa.class);

    private final Database database;
    private final Binlog binlog;
    private final Catalog catalog;
    private final IndirectWrites indirect;
    private final Map<String, HeldRows> held = new HashMap<>();
    /** Where the last open prepare of each id begins, in the files searched so far. */
    private final Map<String, Place> found = new HashMap<>();

    private long oldestSearched = Long.MAX_VALUE;

    PreparedXa(Database database, Binlog binlog, Catalog catalog, IndirectWrites indirect) {
        this.indirect = indirect;
        this.database = database;
        this.binlog = binlog;
        this.catalog = catalog;
    }

    /** The id as the server writes it in {@code XA COMMIT}; null for a commit in one phase, which has the same event. */
    static @Nullable String xidOf(Event prepare) {
        Cursor body = prepare.body();
        if (body.int8() != 0) return null;
        long format = body.number(Integer.BYTES);
        int globalBytes = (int) body.number(Integer.BYTES);
        int branchBytes = (int) body.number(Integer.BYTES);
        return xid(format, body.take(globalBytes + branchBytes), globalBytes);
    }

    static String xid(long format, byte[] parts, int globalBytes) {
        return "x'%s',x'%s',%s"
                .formatted(
                        HexFormat.of().formatHex(parts, 0, globalBytes),
                        HexFormat.of().formatHex(parts, globalBytes, parts.length),
                        format);
    }

    void hold(String xid, HeldRows rows) {
        rows.spill();
        held.put(xid, rows);
    }

    void forget(String xid) {
        HeldRows rows = held.remove(xid);
        if (rows != null) rows.close();
    }

    HeldRows take(String xid, Group commit) {
        HeldRows rows = held.remove(xid);
        if (rows != null) return rows;
        LOG.info("Looking for the rows of XA transaction {}, which was prepared before this start.", commit);
        List<Place> files = binlog.files();
        for (int i = files.size() - 1; i >= 0 && !found.containsKey(xid); i--) {
            Place file = files.get(i);
            if (file.fileNumber() >= oldestSearched
                    || file.fileNumber() > commit.start().fileNumber()) continue;
            search(file.file(), commit.start()).forEach(found::putIfAbsent);
            oldestSearched = file.fileNumber();
        }
        Place start = found.remove(xid);
        if (start == null)
            throw Gap.halt(
                    "Transaction " + commit + " commits an XA transaction whose rows are in a binlog that was purged.");
        return read(start);
    }

    /** The prepares that are open at the end of the file, or where the commit begins. */
    private Map<String, Place> search(String file, Place commit) {
        var open = new HashMap<String, Place>();
        var group = new AtomicReference<>(Place.startOf(file));
        // All events of a compressed transaction end where the next begins.
        var limit = new Place(commit.file(), commit.offset() + 1);
        Dump.scan(database, Place.startOf(file), limit, (event, end) -> {
            if (event.opensTransaction()) {
                group.set(new Group(event, end).start());
            } else if (event.type() == Event.XA_PREPARE) {
                String xid = xidOf(event);
                if (xid != null) open.put(xid, group.get());
            } else if (event.isStatement()) {
                LoggedSql sql = LoggedSql.of(event, catalog::charsetOf);
                if (sql.meaning() == LoggedSql.Meaning.XA_COMMIT || sql.meaning() == LoggedSql.Meaning.XA_ROLLBACK)
                    open.remove(sql.subject());
            }
        });
        return open;
    }

    private HeldRows read(Place start) {
        try (var dump = Dump.from(database, start);
                var assembler = new Assembler(catalog, indirect)) {
            Group group = null;
            while (group == null) group = assembler.accept(dump.await(), dump.place());
            return group.rows;
        }
    }

    @Override
    public void close() {
        held.values().forEach(HeldRows::close);
    }
}
