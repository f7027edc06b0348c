package dev.tailrace.publisher.source.mysql;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Gap;
import dev.tailrace.publisher.model.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Gathers events into {@link Group}s, and halts on any that hides a change of a captured table. */
final class Assembler implements AutoCloseable {
    private static final int MAX_KNOWN_TABLES = 10_000;

    private final Catalog catalog;
    private final IndirectWrites indirect;
    private final Map<Long, LoggedTable> tables = new HashMap<>();
    private @Nullable Group open;

    Assembler(Catalog catalog, IndirectWrites indirect) {
        this.catalog = catalog;
        this.indirect = indirect;
    }

    boolean isBetweenGroups() {
        return open == null;
    }

    /**
     * Returns the group that the event completes, if it does.
     *
     * @param end where the event ends
     */
    @Nullable
    Group accept(Event event, Place end) {
        try {
            if (event.opensTransaction()) {
                close(); // A crash cut the last one short, and the server has rolled it back.
                if (tables.size() > MAX_KNOWN_TABLES) tables.clear();
                open = new Group(event, end);
                return null;
            }
            if (event.type() == Event.INCIDENT) throw incident(end);
            // An offset of Debezium's points just past the event that opens its transaction.
            if (open == null && event.type() == Event.QUERY) open = new Group(event, end);
            Group group = open;
            if (group == null && !event.isHarmless()) throw unknown(event, end);
            if (group == null || !completes(group, event, end)) return null;
            open = null;
            return group;
        } catch (IndexOutOfBoundsException | IllegalArgumentException | ArithmeticException e) {
            throw undecodable(end, e);
        }
    }

    static Fault undecodable(Object where, RuntimeException cause) {
        LoggerFactory.getLogger(Assembler.class).debug("Could not decode an event.", cause);
        return Gap.halt("An event of the binlog at " + where + " cannot be decoded.");
    }

    private boolean completes(Group group, Event event, Place end) {
        switch (event.type()) {
            case Event.TABLE_MAP -> describe(event, group);
            case Event.QUERY, Event.COMPRESSED_QUERY, Event.LOAD_QUERY -> {
                group.thread = LoggedSql.thread(event);
                return completes(group, LoggedSql.of(event, catalog::charsetOf));
            }
            case Event.XID -> {
                return true;
            }
            case Event.XA_PREPARE -> {
                group.xid = PreparedXa.xidOf(event);
                if (group.xid != null) group.outcome = Group.Outcome.XA_PREPARE;
                return true;
            }
            default -> {
                if (RowsEvent.operationOf(event.type()) != null) hold(event, group);
                else if (!event.isHarmless()) throw unknown(event, end);
            }
        }
        return false;
    }

    private boolean completes(Group group, LoggedSql sql) {
        List<TableName> captured = sql.tables().stream()
                .map(catalog::asStored)
                .filter(catalog::includes)
                .toList();
        switch (sql.meaning()) {
            case BEGIN -> group.begun = true;
            case COMMIT -> group.begun = false;
            case ROLLBACK -> end(group, Group.Outcome.ROLLBACK, null);
            case XA_COMMIT -> end(group, Group.Outcome.XA_COMMIT, sql.subject());
            case XA_ROLLBACK -> end(group, Group.Outcome.XA_ROLLBACK, sql.subject());
            case SAVEPOINT -> group.rows.savepoint(sql.subject());
            case ROLLBACK_TO -> group.rows.rollBackTo(sql.subject());
            case TRUNCATE -> group.truncated = captured.isEmpty() ? null : captured.get(0);
            case REPLACE -> {
                if (!captured.isEmpty()) group.replaced = captured::contains;
            }
            case DROP_DATABASE -> group.replaced = table -> catalog.isIn(sql.subject(), table);
            case WRITE -> {
                if (sql.tables().isEmpty() || !captured.isEmpty()) throw statementFormat(group, captured);
                indirect.requireNone(sql, group);
            }
            case DROP_CODE, OTHER -> {}
        }
        return !group.begun;
    }

    private static void end(Group group, Group.Outcome outcome, @Nullable String xid) {
        group.outcome = outcome;
        group.xid = xid;
        group.begun = false;
    }

    private void describe(Event event, Group group) {
        long id = TableMap.id(event);
        LoggedTable known = tables.get(id);
        if (known == null || !known.isDescribedBy(event))
            tables.put(id, new LoggedTable(event, catalog, group.start()));
    }

    private void hold(Event event, Group group) {
        LoggedTable table = tables.get(TableMap.id(event));
        if (table == null) throw new IllegalArgumentException("rows of a table that was not described");
        var rows = new RowsEvent(event, table);
        if (table.table() == null) {
            group.rows.pass(rows.count());
        } else if (rows.hasWholeRows()) {
            group.rows.add(table, event);
        } else {
            throw Gap.halt(
                    "Transaction %s logged only a part of each row of %s. Set binlog_row_image=FULL, for the server and for every session."
                            .formatted(group, table.map().name()));
        }
    }

    private static Fault statementFormat(Group group, List<TableName> tables) {
        return Gap.halt(
                "Transaction %s logged a write to %s as a statement, without its rows. Set binlog_format=ROW, for the server and for every session."
                        .formatted(group, tables.isEmpty() ? "tables that it does not name" : tables.get(0)));
    }

    private static Fault incident(Place end) {
        return Gap.halt("The server noted at " + end + " that it failed to write changes to its binlog.");
    }

    private static Fault unknown(Event event, Place end) {
        return Fault.halt(
                "The binlog has an event of type %d near %s that is unknown, or is outside any transaction."
                        .formatted(event.type(), end),
                "Upgrade Tailrace to a version that knows this server, or correct start_position if it was just set.");
    }

    @Override
    public void close() {
        if (open != null) open.rows.close();
        open = null;
    }
}
