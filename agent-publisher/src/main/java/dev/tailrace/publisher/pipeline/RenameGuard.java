package dev.tailrace.publisher.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.config.NameChecks;
import dev.tailrace.publisher.config.PublisherConfig;
import dev.tailrace.publisher.config.TableConfig;
import dev.tailrace.publisher.model.CapturedTable;
import dev.tailrace.publisher.model.Column;
import dev.tailrace.publisher.model.Finding;
import dev.tailrace.publisher.model.Source;
import dev.tailrace.publisher.model.Survey;
import dev.tailrace.publisher.model.Table;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.TableRules;
import dev.tailrace.publisher.select.Renames;
import dev.tailrace.publisher.state.State;
import dev.tailrace.publisher.state.TableRecord;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Halts before a hidden column is published under another name of its own or of its table. That the configured name
 * still exists proves nothing: a migration often renames the old and puts a new one in its place.
 */
final class RenameGuard {
    private final TableConfig tables;
    private final NameChecks nameChecks;
    private final Source source;
    private final State state;

    RenameGuard(PublisherConfig config, Source source, State state) {
        tables = config.tables();
        nameChecks = config.names();
        this.source = source;
        this.state = state;
    }

    /** Examines the tables that are new in a survey. Call it before the survey is recorded. */
    void checkNewcomers(Survey survey) {
        if (hiders().isEmpty()) return;
        for (CapturedTable table : survey.tables()) {
            Optional<String> known =
                    state.table(table.name()).map(TableRecord::captured).map(CapturedTable::incarnation);
            if (!known.equals(Optional.of(table.incarnation())))
                source.describe(table.name()).ifPresent(this::refuseCopy);
        }
    }

    /** Notes the columns of the tables that hide some, without waiting for their first change. */
    void rememberColumns() {
        for (TableRecord record : List.copyOf(state.tables())) {
            if (record.captured() == null
                    || record.columns() != null
                    || !rules(record.name()).hidesAnything()) continue;
            source.describe(record.name()).ifPresent(table -> state.put(record.withColumns(names(table))));
        }
    }

    /** Examines a version of a table before its first message, and returns the columns to remember. */
    @Nullable
    List<String> admit(Table table) {
        if (!tables.hidesAnything()) return null;
        TableRecord record = state.table(table.name()).orElse(null);
        List<String> earlier = record == null ? null : record.columns();
        List<String> now = names(table);
        if (record == null || record.shape() == null)
            Finding.requireNoBlocker(nameChecks.checkMissing(source, List.of(), false));
        if (record == null
                || record.captured() == null
                || (earlier != null && original(earlier).isEmpty())) refuseCopy(table);
        if (earlier != null && !tables.acceptsSchema(table.name(), SchemaChanges.id(table)))
            refuseSuccessor(table, earlier);
        return now;
    }

    private void refuseSuccessor(Table table, List<String> earlier) {
        TableRules rules = rules(table.name());
        for (String hidden : earlier.stream().filter(rules::hides).toList()) {
            Optional<String> successor = Renames.successor(hidden, earlier, names(table), rules);
            if (successor.isEmpty()) continue;
            throw Fault.halt(
                    "The hidden column %s has changed its place, so %s may be that column, renamed."
                            .formatted(hidden, successor.get()),
                    "In [table %s], hide %s? too, or set accept_schema=%s to publish it."
                            .formatted(table.name(), successor.get(), SchemaChanges.id(table)));
        }
    }

    private void refuseCopy(Table table) {
        if (tables.hasSection(table.name())) return;
        Optional<TableName> original = original(names(table));
        if (original.isEmpty()) return;
        throw Fault.halt(
                "The new table %s may be %s, renamed or copied: it has columns that are hidden there."
                        .formatted(table.name(), original.get()),
                "Add [table %s], with the columns to hide or empty to publish all; or add it to exclude=."
                        .formatted(table.name()));
    }

    /** The table with hidden columns of which these columns may be a copy. */
    private Optional<TableName> original(List<String> columns) {
        return hiders().stream()
                .filter(hider -> Renames.mayBeCopy(requireNonNull(hider.columns()), rules(hider.name()), columns))
                .map(TableRecord::name)
                .findFirst();
    }

    private List<TableRecord> hiders() {
        return state.tables().stream()
                .filter(record ->
                        record.columns() != null && rules(record.name()).hidesAnything())
                .toList();
    }

    private TableRules rules(TableName name) {
        return tables.scope().rules(name);
    }

    private static List<String> names(Table table) {
        return table.columns().stream().map(Column::name).toList();
    }
}
