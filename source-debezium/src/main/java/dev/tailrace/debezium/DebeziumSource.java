package dev.tailrace.debezium;

import static java.util.Objects.requireNonNull;

import dev.tailrace.control.Fault;
import dev.tailrace.debezium.OffsetPosition.Offset;
import dev.tailrace.debezium.OffsetPosition.Stored;
import dev.tailrace.publisher.model.ChangeStream;
import dev.tailrace.publisher.model.Finding;
import dev.tailrace.publisher.model.HostedSource;
import dev.tailrace.publisher.model.LogUsage;
import dev.tailrace.publisher.model.Origin;
import dev.tailrace.publisher.model.Position;
import dev.tailrace.publisher.model.Survey;
import dev.tailrace.publisher.model.Table;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.source.hosted.HostedConfig;
import dev.tailrace.publisher.source.hosted.KnownConnector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A database as a Debezium connector shows it. Nothing connects until it has to. */
final class DebeziumSource implements HostedSource {
    private final HostedConfig config;
    private final Supplier<SourceFields> fields;
    private final Optional<PostgresSlot> slot;
    private final Map<TableName, Table> described = new HashMap<>();
    private final Coverage scope;
    private @Nullable History history;
    private List<TableName> newTables = List.of();

    DebeziumSource(HostedConfig config, Supplier<SourceFields> fields) {
        this.config = config;
        this.fields = fields;
        scope = Coverage.of(config.scope());
        slot = config.kind() == KnownConnector.POSTGRES ? Optional.of(new PostgresSlot(config)) : Optional.empty();
    }

    @Override
    public Origin origin() {
        return fields.get().origin();
    }

    @Override
    public String identity() {
        return config.identity();
    }

    @Override
    public List<Finding> checkServer() {
        var validation = new Validation(config);
        if (!validation.rejections().isEmpty()) return validation.rejections();
        origin(); // Halts now on a connector that is not built on Debezium.
        validation.requireConnection();
        var findings = new ArrayList<>(validation.doubtfulKeys());
        slot.ifPresent(own -> findings.addAll(own.check()));
        return findings;
    }

    @Override
    public Survey survey() {
        return new Survey(List.of(), slot.map(PostgresSlot::obstacles).orElse(List.of()));
    }

    /** A connector takes its tables up as it starts, so this only reports. */
    @Override
    public Survey capture() {
        var findings = new ArrayList<>(survey().findings());
        slot.map(PostgresSlot::newTables).orElse(List.of()).stream()
                .filter(table -> !newTables.contains(table))
                .forEach(table -> findings.add(new Finding(
                        Finding.Severity.CONCERN,
                        "Table " + table + " is newer than the connector's start, and is not captured yet.",
                        "Restart the publisher, which then loads it.")));
        return new Survey(List.of(), findings);
    }

    @Override
    public Optional<Table> describe(TableName name) {
        return Optional.ofNullable(described.get(name));
    }

    @Override
    public Optional<String> bookmark() {
        return slot.flatMap(PostgresSlot::bookmark);
    }

    @Override
    public Position setUp() {
        slot.ifPresent(PostgresSlot::dropSlot);
        return OffsetPosition.startingAt(null, scope);
    }

    @Override
    public Optional<Position> oldest() {
        return slot.flatMap(PostgresSlot::oldest).map(offset -> OffsetPosition.startingAt(offset, scope));
    }

    @Override
    public Position now() {
        return OffsetPosition.moment(System.currentTimeMillis());
    }

    @Override
    public Position decode(String stored) {
        return OffsetPosition.decode(stored);
    }

    @Override
    public Position parse(String text) {
        throw Fault.halt(
                "A Debezium connector cannot start at start_position.",
                "Use --restart=snapshot or --restart=from_end.");
    }

    @Override
    public void requireNoGap(Position checkpoint) {
        // Other connectors check that as they start.
        Offset offset = ((OffsetPosition) checkpoint).stored().offset();
        if (offset != null) slot.ifPresent(own -> own.requireNoGap(offset));
    }

    @Override
    public void keepHistoryIn(History kept) {
        history = kept;
    }

    @Override
    public Position loadingAll(Position position) {
        findNewTables();
        return ((OffsetPosition) position).with(true, Coverage.NONE);
    }

    @Override
    public Position withNewTables(Position position, List<TableName> moved, boolean load) {
        findNewTables();
        var from = (OffsetPosition) position;
        Coverage covered = from.stored().covered().without(newTables).without(moved);
        boolean loads = from.isLoading() || (load && !covered.holdsAllOf(scope));
        return from.with(loads, loads ? covered : scope);
    }

    @Override
    public boolean knowsWhenCaughtUp() {
        return !dialect().equals(Dialect.PLAIN);
    }

    @Override
    public ChangeStream stream(Position checkpoint, boolean evict) {
        Stored from = ((OffsetPosition) checkpoint).stored();
        Dialect dialect = dialect();
        List<TableName> neverLoaded = slot.map(PostgresSlot::unstreamable).orElse(List.of());
        Function<Feed.Start, Feed> feeds = start -> RunningTask.start(config, dialect.properties(), neverLoaded, start);
        if (slot.isPresent()) {
            if (evict) slot.get().evictReader();
            prepare(slot.get(), from);
        } else if (from.loading() && from.offset() != null) {
            // The connector checks at its start that the log is still there, which is better learnt before a long load.
            feeds.apply(new Feed.Start(
                            from.offset(), null, requireNonNull(history).entries()))
                    .close();
        }
        return new HostedStream(
                from,
                scope,
                feeds,
                requireNonNull(history),
                new Envelopes(config.scope(), fields.get(), described),
                dialect);
    }

    @Override
    public LogUsage logUsage() {
        return new LogUsage(
                OffsetPosition.moment(0),
                slot.flatMap(PostgresSlot::retainedBytes).orElse(null),
                null);
    }

    @Override
    public List<String> drop() {
        return slot.map(PostgresSlot::drop).orElse(List.of("Left change capture on the server as it is."));
    }

    @Override
    public void close() {
        slot.ifPresent(PostgresSlot::close);
    }

    private void findNewTables() {
        newTables = slot.map(PostgresSlot::newTables).orElse(List.of());
    }

    private void prepare(PostgresSlot own, Stored from) {
        own.publish(newTables);
        if (!from.loading()) return;
        // Only the snapshot that comes with a new slot fits the offset that the connector gives for it.
        if (from.offset() == null) own.dropSlot();
        else own.outwaitOpenTransactions();
    }

    private Dialect dialect() {
        return switch (config.kind()) {
            case POSTGRES -> new PostgresDialect();
            case MONGODB -> new MongoDialect();
            case INFORMIX, DB2, ORACLE, SQLSERVER, OTHER -> Dialect.PLAIN;
        };
    }
}
