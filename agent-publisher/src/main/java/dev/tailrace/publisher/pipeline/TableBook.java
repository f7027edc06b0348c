package dev.tailrace.publisher.pipeline;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.config.PublisherConfig;
import dev.tailrace.publisher.model.CapturedTable;
import dev.tailrace.publisher.model.Change;
import dev.tailrace.publisher.model.Column;
import dev.tailrace.publisher.model.Format;
import dev.tailrace.publisher.model.HostedSource;
import dev.tailrace.publisher.model.Origin;
import dev.tailrace.publisher.model.Outlets;
import dev.tailrace.publisher.model.Source;
import dev.tailrace.publisher.model.Survey;
import dev.tailrace.publisher.model.Table;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.TableRules;
import dev.tailrace.publisher.select.Selection;
import dev.tailrace.publisher.snapshot.LoadProgress;
import dev.tailrace.publisher.snapshot.Loads;
import dev.tailrace.publisher.state.State;
import dev.tailrace.publisher.state.TableRecord;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the tables through one connection: which are captured, which need a load, and how each is encoded. */
final class TableBook {
    private static final Logger LOG = LoggerFactory.getLogger(TableBook.class);

    private final PublisherConfig config;
    private final Source source;
    private final Origin origin;
    private final Format format;
    private final Outlets outlets;
    private final State state;
    private final Loads loads;
    private final RenameGuard renames;
    private final Map<TableName, TablePlan> plans = new HashMap<>();
    private final Map<TableName, Tally> batchCounts = new HashMap<>();

    TableBook(PublisherConfig config, Source source, Format format, Outlets outlets, State state, Loads loads) {
        this.config = config;
        this.source = source;
        this.format = format;
        this.outlets = outlets;
        this.state = state;
        this.loads = loads;
        origin = source.origin();
        renames = new RenameGuard(config, source, state);
    }

    /** Records what the source captures now. A table that is new to the stream is loaded, if {@code loadNew}. */
    void reconcile(Survey survey, boolean loadNew) {
        if (source instanceof HostedSource) return; // Its tables are recorded as their changes come.
        renames.checkNewcomers(survey);
        Set<TableName> captured = Set.copyOf(survey.names());
        for (TableRecord gone : List.copyOf(state.tables())) {
            if (captured.contains(gone.name()) || gone.captured() == null) continue;
            LOG.info("Table {} is no longer captured.", gone.name());
            loads.cancel(gone.name());
            state.put(gone.withCapture(null, null));
        }
        for (CapturedTable table : survey.tables()) {
            TableRecord record = record(table.name());
            CapturedTable earlier = record.captured();
            boolean isNew = earlier == null || !earlier.incarnation().equals(table.incarnation());
            if (isNew && loadNew) {
                loads.request(
                        table.name(),
                        record.shape() == null ? LoadProgress.Purpose.SNAPSHOT : LoadProgress.Purpose.REFRESH);
            }
            Optional<String> drift = earlier == null || isNew ? Optional.empty() : SchemaChanges.drift(earlier, table);
            if (drift.isPresent()) loads.noteDrift(table.name());
            state.put(record.withCapture(table, isNew ? null : drift.orElse(record.drift())));
        }
        renames.rememberColumns();
    }

    Origin origin() {
        return origin;
    }

    List<TableName> captured() {
        return state.tables().stream()
                .filter(table -> table.captured() != null)
                .map(TableRecord::name)
                .toList();
    }

    /** For a table whose topic may be wrong. One that is gone is loaded when it is next captured. */
    void reload(TableName name) {
        if (source.describe(name).isPresent()) {
            loads.request(name, LoadProgress.Purpose.REFRESH);
        } else {
            loads.cancel(name);
            state.put(record(name).withCapture(null, null));
        }
    }

    /** The tables that the config has given another topic. */
    List<TableName> moved() {
        return state.tables().stream()
                .filter(table -> !table.topic()
                        .equals(config.tables().route(table.name()).topic()))
                .map(TableRecord::name)
                .toList();
    }

    void refreshAll() {
        if (source instanceof HostedSource) return;
        captured().forEach(table -> loads.request(table, LoadProgress.Purpose.REFRESH));
    }

    @SuppressWarnings("ReferenceEquality") // The usual case, and far cheaper than comparing columns.
    TablePlan plan(Table table) {
        TablePlan plan = plans.get(table.name());
        if (plan != null && plan.source() == table) return plan;
        if (table.columns().isEmpty() && plan != null) return plan;
        plan = plan != null && plan.source().equals(table)
                ? new TablePlan(table, plan.selection(), plan.encoder(), plan.batch())
                : newPlan(table);
        plans.put(table.name(), plan);
        return plan;
    }

    /** Shows the format a change from before a restart, unless the table has had another shape since. */
    void recount(Change change) {
        TablePlan known = plans.get(change.table().name());
        boolean current = (known != null && known.source().equals(change.table()))
                || selection(change.table())
                        .table()
                        .equals(record(change.table().name()).shape());
        if (!current) return;
        TablePlan plan = plan(change.table());
        plan.encoder().recount(plan.selection().apply(change));
    }

    Selection selection(Table table) {
        return config.tables().select(withKnownKey(table));
    }

    Map<TableName, Tally> batchCounts() {
        return batchCounts;
    }

    Map<String, String> schemaReport(TableName name) {
        return source.describe(name)
                .map(table -> selection(table).table())
                .or(() -> state.table(name)
                        .filter(known -> source instanceof HostedSource)
                        .map(TableRecord::shape))
                .map(shape -> format.schemaReport(origin, shape, config.tables().route(name)))
                .orElse(Map.of());
    }

    /** Each table's schemas are built and registered anew at its next change. */
    void clearSchemas(Collection<TableName> tables) {
        plans.keySet().removeAll(Set.copyOf(tables));
        format.clearCaches();
    }

    private TablePlan newPlan(Table table) {
        TableName name = table.name();

        // A truncate may name no columns. The catalog's may be of a later time, so the last published come first.
        Table shape = record(name).shape();
        Table named = table.columns().isEmpty() && shape == null
                ? source.describe(name).orElse(table)
                : table;
        boolean known = !named.columns().isEmpty();
        Selection selection =
                known ? selection(named) : new Selection(shape == null ? table : shape, TableRules.NONE, "");
        if (known) {
            List<String> columns = renames.admit(named);
            if (source instanceof HostedSource) discover(named);
            adopt(selection.table());
            state.put(record(name).withColumns(columns));
        }

        Tally batch = batchCounts.computeIfAbsent(name, key -> new Tally());
        return new TablePlan(
                table,
                selection,
                format.encoder(origin, selection.table(), config.tables().route(name), batch.counting(outlets)),
                batch);
    }

    private void discover(Table table) {
        TableRecord record = record(table.name());
        if (record.shape() == null) config.names().refuseIfMisnamed(table, captured());
        var captured = new CapturedTable(table.name(), "", SchemaChanges.keyNames(table), Map.of(), Set.of());
        state.put(record.withCapture(captured, null));
    }

    /** Records a new shape, unless it would break the topic's readers. */
    private void adopt(Table shape) {
        TableRecord record = record(shape.name());
        Table earlier = record.shape();
        if (earlier == null || earlier.equals(shape)) {
            state.put(record.withShape(shape, record.retired(), record.schemaChange()));
            return;
        }
        Table known = SchemaChanges.everPublished(earlier, record.retired());
        List<String> breaks = format.incompatibilities(known, shape);
        String id = SchemaChanges.id(shape);
        if (!breaks.isEmpty() && !config.tables().acceptsSchema(shape.name(), id)) {
            throw Fault.halt(
                    "The table has changed in a way that is incompatible with topic " + record.topic() + ". "
                            + String.join(" ", breaks),
                    "In [table %s], set topic= to a new topic, or accept_schema=%s once the consumers are ready."
                            .formatted(shape.name(), id));
        }
        Optional<String> change = SchemaChanges.describe(earlier, shape);
        if (change.isPresent()) loads.noteNewShape(shape.name());
        change.ifPresent(words -> LOG.info("Table {}: {}.", shape.name(), words));
        state.put(record.withShape(shape, SchemaChanges.retiredBy(shape, known), change.orElse(record.schemaChange())));
    }

    /** A table that the config has moved to another topic starts afresh there. */
    private TableRecord record(TableName name) {
        String topic = config.tables().route(name).topic();
        TableRecord record = state.table(name).orElse(TableRecord.blank(name, topic));
        if (record.topic().equals(topic)) return record;
        return TableRecord.blank(name, topic).withCapture(config.initialSnapshot() ? null : record.captured(), null);
    }

    /** The log does not always name the key or its order, and the catalog no longer does once the table is dropped or altered. */
    private Table withKnownKey(Table table) {
        TableRecord record = state.table(table.name()).orElse(null);
        if (record == null || !config.tables().scope().rules(table.name()).key().isEmpty()) return table;
        List<String> key = record.shape() != null ? SchemaChanges.keyNames(record.shape()) : record.key();
        List<String> given = SchemaChanges.keyNames(table);
        List<String> names = table.columns().stream().map(Column::name).toList();
        boolean unsure = given.isEmpty() || Set.copyOf(given).equals(Set.copyOf(key));
        if (given.equals(key) || !unsure || !names.containsAll(key)) return table;
        boolean keyWasChanged =
                source.describe(table.name()).filter(table::equals).isPresent();
        if (keyWasChanged) return table;
        return new Table(
                table.name(), table.columns(), key.stream().map(names::indexOf).toList(), false);
    }
}
