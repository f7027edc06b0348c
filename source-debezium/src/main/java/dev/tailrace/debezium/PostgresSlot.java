package dev.tailrace.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.control.Fault;
import dev.tailrace.debezium.OffsetPosition.Offset;
import dev.tailrace.publisher.model.Finding;
import dev.tailrace.publisher.model.Gap;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.TableRules;
import dev.tailrace.publisher.source.Jdbc;
import dev.tailrace.publisher.source.hosted.HostedConfig;
import dev.tailrace.publisher.source.postgres.PostgresConnector;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks after what the PostgreSQL connector makes on the server, and keeps it from harming a table. */
final class PostgresSlot extends Jdbc {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresSlot.class);
    private static final String SLOT = " FROM pg_replication_slots WHERE slot_name = ?";
    private static final String TABLES = """
            SELECT n.nspname, c.relname, c.oid::regclass::text,
                   ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0
                       AND (c.relreplident = 'f' OR EXISTS (SELECT FROM pg_index i WHERE i.indrelid = c.oid
                           AND attnum = ANY (i.indkey) AND i.indimmediate
                           AND CASE c.relreplident WHEN 'd' THEN i.indisprimary WHEN 'i' THEN i.indisreplident END))),
                   (n.nspname, c.relname) IN (SELECT schemaname, tablename FROM pg_publication_tables WHERE pubname = ?),
                   c.relpersistence = 'p', c.relkind = 'p',
                   ARRAY(SELECT ln.nspname || '.' || l.relname FROM pg_partition_tree(c.oid) tree
                       JOIN pg_class l ON l.oid = tree.relid JOIN pg_namespace ln ON ln.oid = l.relnamespace
                       WHERE c.relkind = 'p' AND tree.isleaf)
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p') AND c.relpersistence <> 't' AND n.nspname NOT IN ('pg_catalog', 'information_schema')
            """;

    /** A table in scope, whose identity is the columns that the log holds of an old row. */
    private record Listed(
            TableName name,
            String quoted,
            List<String> identity,
            boolean published,
            boolean logged,
            boolean partitioned,
            List<String> partitions) {
        /** The log names a partition, never its parent. */
        boolean canStream() {
            return logged && !partitioned && (published || !identity.isEmpty());
        }
    }

    private final HostedConfig config;
    private final String slot;
    private final String publication;
    private volatile @Nullable Connection connection;

    PostgresSlot(HostedConfig config) {
        this.config = config;
        slot = requireNonNull(config.properties().get("slot.name"));
        publication = requireNonNull(config.properties().get("publication.name"));
    }

    List<Finding> check() {
        if (Integer.parseInt(value("SHOW server_version_num")) < 140_000) {
            return List.of(Finding.blocker("The server is older than PostgreSQL 14.", "Upgrade it."));
        }
        // In a delete the connector would fill the key's other columns with nulls and zeroes.
        return tables().filter(table -> {
                    TableRules rules = config.scope().rules(table.name());
                    return table.canStream()
                            && !rules.insertOnly()
                            && !table.identity().containsAll(rules.key());
                })
                .map(table -> Finding.blocker(
                        "The log lacks the old values of the key= columns of " + table.name() + ".",
                        "Run: ALTER TABLE " + table.quoted() + " REPLICA IDENTITY FULL;"))
                .toList();
    }

    /** Why tables that the config names cannot be captured. */
    List<Finding> obstacles() {
        List<Listed> tables = tables().toList();
        if (tables.isEmpty())
            return List.of(Finding.blocker("No table matches include=.", "Correct it; the letter case counts."));
        return tables.stream()
                .filter(table -> !table.canStream())
                .flatMap(table -> obstacle(table).stream())
                .toList();
    }

    /** The connector would load these, and then never send a change of theirs. */
    List<TableName> unstreamable() {
        return tables().filter(table -> !table.canStream()).map(Listed::name).toList();
    }

    List<TableName> newTables() {
        return unpublished().map(Listed::name).toList();
    }

    /** Of the new tables, publishes those that were known when the load was planned. */
    void publish(List<TableName> planned) {
        String name = value("SELECT quote_ident(?)", publication);
        if (first("SELECT FROM pg_publication WHERE pubname = ?", row -> true, publication)
                .isEmpty()) execute("CREATE PUBLICATION " + name);
        String tables = unpublished()
                .filter(table -> planned.contains(table.name()))
                .map(table -> "ONLY " + table.quoted())
                .collect(Collectors.joining(", "));
        if (!tables.isEmpty()) execute("ALTER PUBLICATION " + name + " ADD TABLE " + tables);
    }

    /** What a transaction wrote before its table was published is not streamed, so a load must see it. */
    void outwaitOpenTransactions() {
        String now = value("SELECT pg_current_xact_id()::text");
        String ended = "SELECT pg_snapshot_xmin(pg_current_snapshot()) > ?::xid8";
        if (!value(ended, now).equals("t")) LOG.info("The load waits for the transactions that are open now to end.");
        while (!value(ended, now).equals("t")) execute("SELECT pg_sleep(0.1)");
    }

    /** From a slot that is ahead, the connector would go on without a word. */
    void requireNoGap(Offset checkpoint) {
        Object lsn = requireNonNull(checkpoint.values().get(PostgresDialect.LSN));
        String problem = first(
                        "SELECT CASE WHEN wal_status = 'lost' THEN 'has lost its log'"
                                + " WHEN confirmed_flush_lsn - '0/0' > ? THEN 'is ahead of the checkpoint'"
                                + " WHEN pg_current_wal_lsn() - '0/0' < ? THEN 'is on a server that was rewound'"
                                + " ELSE '' END" + SLOT,
                        row -> row.getString(1),
                        lsn,
                        lsn,
                        slot)
                .orElse("is gone");
        if (!problem.isEmpty()) throw Gap.haltHosted("Replication slot " + slot + " " + problem + ".");
    }

    Optional<String> bookmark() {
        return first("SELECT slot_name" + SLOT, row -> "replication slot " + slot, slot);
    }

    Optional<Offset> oldest() {
        Map<String, String> partition =
                Map.of("server", requireNonNull(config.properties().get("topic.prefix")));
        return first(
                "SELECT confirmed_flush_lsn - '0/0'" + SLOT + " AND confirmed_flush_lsn IS NOT NULL",
                row -> new Offset(partition, Map.of(PostgresDialect.LSN, row.getLong(1))),
                slot);
    }

    Optional<Long> retainedBytes() {
        return first("SELECT pg_current_wal_lsn() - restart_lsn" + SLOT, row -> row.getLong(1), slot);
    }

    void evictReader() {
        query("SELECT pg_terminate_backend(active_pid, 5000)" + SLOT, row -> true, slot);
    }

    boolean dropSlot() {
        return first("SELECT pg_drop_replication_slot(slot_name)" + SLOT, row -> true, slot)
                .isPresent();
    }

    /** A publication that the config named may serve others. */
    List<String> drop() {
        var report = new ArrayList<String>();
        if (dropSlot()) report.add("Removed replication slot " + slot + ".");
        boolean own = publication.equals(
                PostgresConnector.ownName(requireNonNull(config.properties().get("name"))));
        if (own) execute("DROP PUBLICATION IF EXISTS \"" + publication + "\"");
        report.add((own ? "Removed" : "Left") + " publication " + publication + ".");
        return report;
    }

    private Optional<Finding> obstacle(Listed table) {
        String subject = "Table " + table.name();
        if (table.partitioned()) {
            return table.partitions().stream()
                    .filter(partition -> config.scope().include().stream().noneMatch(glob -> glob.matches(partition)))
                    .findFirst()
                    .map(partition -> Finding.blocker(
                            subject + " is published by partition, and include= does not name " + partition + ".",
                            "Include its partitions, or use type=postgres, which publishes them as one table."));
        }
        return Optional.of(
                table.logged()
                        ? Finding.blocker(
                                subject
                                        + " has no replica identity, so publishing it would make its updates and deletes fail.",
                                "Exclude it, give it a primary key, or run: ALTER TABLE " + table.quoted()
                                        + " REPLICA IDENTITY FULL;")
                        : Finding.blocker(
                                subject + " is unlogged, so its changes cannot be read.",
                                "Exclude it, or run: ALTER TABLE " + table.quoted() + " SET LOGGED;"));
    }

    private Stream<Listed> unpublished() {
        return tables().filter(table -> table.canStream() && !table.published());
    }

    private Stream<Listed> tables() {
        return query(
                        TABLES,
                        row -> new Listed(
                                new TableName(row.getString(1), row.getString(2)),
                                row.getString(3),
                                List.of((String[]) row.getArray(4).getArray()),
                                row.getBoolean(5),
                                row.getBoolean(6),
                                row.getBoolean(7),
                                List.of((String[]) row.getArray(8).getArray())),
                        publication)
                .stream()
                .filter(table -> config.scope().includes(table.name()));
    }

    @Override
    protected Connection connection() {
        Connection open = connection;
        if (open == null) connection = open = DebeziumPlugin.call(this::connect, new Failures(config));
        return open;
    }

    private Connection connect() throws SQLException, ClassNotFoundException {
        var settings = new Properties();
        settings.setProperty("socketTimeout", "60");
        config.properties().forEach((key, value) -> {
            if (key.matches("(database|driver)\\..+")) settings.setProperty(key.substring(key.indexOf('.') + 1), value);
        });
        Class.forName("org.postgresql.Driver");
        return DriverManager.getConnection(
                "jdbc:postgresql://" + config.address() + "/" + URLEncoder.encode(config.database(), UTF_8), settings);
    }

    @Override
    protected Fault explain(SQLException failure) {
        return new Failures(config).explain(failure);
    }

    @Override
    public void close() {
        Connection open = connection;
        try {
            if (open != null) open.abort(Runnable::run);
        } catch (SQLException e) {
            throw explain(e);
        }
    }
}
