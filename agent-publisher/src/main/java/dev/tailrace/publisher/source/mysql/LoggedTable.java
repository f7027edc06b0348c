package dev.tailrace.publisher.source.mysql;

import dev.tailrace.publisher.model.Gap;
import dev.tailrace.publisher.model.Table;
import dev.tailrace.publisher.source.mysql.types.SqlColumn;
import dev.tailrace.publisher.source.mysql.types.ValueReader;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table as one {@link TableMap} describes it, ready for its rows. One that is not captured has only its rows counted. */
final class LoggedTable {
    private static final String SEQUENCE_COLUMN = "next_not_cached_value";

    private final Event description;
    private final TableMap map;
    private final @Nullable Table table;
    private final WireRow before;
    private final WireRow after;

    /** @param place for messages */
    LoggedTable(Event description, Catalog catalog, Place place) {
        this.description = description;
        map = TableMap.parse(description);
        Relation relation = catalog.includes(map.name()) ? relation(map, catalog, place) : null;
        ValueReader[] readers = relation == null ? new ValueReader[0] : relation.logged();
        table = relation == null ? null : relation.table();
        before = new WireRow(readers, map.width());
        after = new WireRow(readers, map.width());
    }

    boolean isDescribedBy(Event event) {
        return Arrays.equals(
                description.bytes(),
                Event.BODY_AT,
                description.bodyEnd(),
                event.bytes(),
                Event.BODY_AT,
                event.bodyEnd());
    }

    /** Null unless it is captured. */
    @Nullable
    Table table() {
        return table;
    }

    TableMap map() {
        return map;
    }

    WireRow before() {
        return before;
    }

    WireRow after() {
        return after;
    }

    private static @Nullable Relation relation(TableMap map, Catalog catalog, Place place) {
        var metadata = new FullMetadata(map, catalog);
        if (!metadata.isPresent()) {
            throw Gap.halt(
                    "The change of %s at %s was logged without its columns' names. Set binlog_row_metadata=FULL on the server."
                            .formatted(map.name(), place));
        }
        if (!map.isReadable()) {
            throw Gap.halt(
                    "Column %d of %s, at %s, has a type that cannot be read. If it is a time in the old format, run ALTER TABLE %s FORCE;"
                            .formatted(map.storage().length + 1, map.name(), place, Database.identifier(map.name())));
        }
        List<SqlColumn> columns = metadata.columns();
        // MariaDB logs a sequence as if it were a table.
        if (catalog.isMariaDb() && columns.get(0).name().equals(SEQUENCE_COLUMN)) return null;
        // The survey reports such a table, and has it loaded once it is plain again.
        if (catalog.isVersioned(map.name(), columns)) return null;
        return catalog.relation(map.name(), columns, metadata.key());
    }
}
