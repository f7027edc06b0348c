package dev.tailrace.publisher.source.hosted;

import dev.tailrace.control.text.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The Debezium connectors that have a short name, with what is particular to each. */
public enum KnownConnector {
    INFORMIX("informix.InformixConnector", "3.5.0.Final", 9088),
    DB2("db2.Db2Connector", "3.7.1.Final", 50000),
    ORACLE("oracle.OracleConnector", "3.6.1.Final", 1521),
    SQLSERVER("sqlserver.SqlServerConnector", "3.6.1.Final", 1433),
    MONGODB("mongodb.MongoDbConnector", "3.6.1.Final", 27017),
    POSTGRES("postgresql.PostgresConnector", "3.7.1.Final", 5432),
    /** Any other connector that is built on Debezium, named by its class. */
    OTHER("", "", 0);

    /** A JDBC driver that its maker licenses: one of its classes, and its Maven coordinates. */
    public record Driver(String className, List<String> artifacts) {}

    private static final String ORACLE_DRIVER_VERSION = "23.26.1.0.0";

    private final String className;
    private final String version;
    private final int port;

    KnownConnector(String className, String version, int port) {
        this.className = "io.debezium.connector." + className;
        this.version = version;
        this.port = port;
    }

    /** Reads a short name or a class name. */
    public static KnownConnector of(String name) {
        List<KnownConnector> named =
                Arrays.stream(values()).filter(known -> known != OTHER).toList();
        for (KnownConnector known : named) {
            if (known.name().equalsIgnoreCase(name) || known.className.equals(name)) return known;
        }
        if (name.matches("\\w+(\\.\\w+)+")) return OTHER;
        List<String> names = named.stream().map(KnownConnector::toString).toList();
        throw new IllegalArgumentException("Write one of " + String.join(", ", names) + ", or a connector's class."
                + Text.didYouMean(name, names));
    }

    String className() {
        return className;
    }

    int port() {
        return port;
    }

    public String artifact() {
        return "io.debezium:debezium-connector-" + this + ":" + version;
    }

    public Optional<Driver> driver() {
        return switch (this) {
            case INFORMIX ->
                Optional.of(new Driver(
                        "com.informix.jdbc.IfxDriver",
                        List.of("com.ibm.informix:jdbc:15.0.1.0", "org.mongodb:bson:3.8.0")));
            case DB2 -> Optional.of(new Driver("com.ibm.db2.jcc.DB2Driver", List.of("com.ibm.db2:jcc:11.5.0.0")));
            case ORACLE ->
                Optional.of(new Driver(
                        "oracle.jdbc.OracleDriver",
                        Stream.of("jdbc:ojdbc11", "nls:orai18n", "xml:xdb", "xml:xmlparserv2")
                                .map(part -> "com.oracle.database." + part + ":" + ORACLE_DRIVER_VERSION)
                                .toList()));
            case SQLSERVER, MONGODB, POSTGRES, OTHER -> Optional.empty();
        };
    }

    /** Where the connector's own defaults would lose something. A config may override these. */
    Map<String, String> saferDefaults() {
        return switch (this) {
            // Otherwise a clean stop turns full-row logging off.
            case INFORMIX -> Map.of("cdc.stop.logging.on.close", "false");
            case ORACLE ->
                Map.of(
                        // Otherwise large objects are left out.
                        "lob.enabled", "true",
                        // Otherwise months become an estimated number of days.
                        "interval.handling.mode", "string",
                        // Otherwise a transaction that is open as the snapshot begins loses its changes up to then.
                        "internal.log.mining.transaction.snapshot.boundary.mode", "all");
            case POSTGRES ->
                Map.of(
                        "include.unknown.datatypes", "true",
                        "interval.handling.mode", "string",
                        "poll.interval.ms", "10",
                        "slot.retry.delay.ms", "1000",
                        "slot.max.retries", "60");
            case MONGODB -> Map.of("poll.interval.ms", "10", "mongodb.server.selection.timeout.ms", "10000");
            case DB2, SQLSERVER, OTHER -> Map.of();
        };
    }

    /** What the way that we host this connector depends on. */
    Map<String, String> fixedSettings() {
        return switch (this) {
            case POSTGRES ->
                Map.of(
                        "plugin.name",
                        "pgoutput",
                        "lsn.flush.mode",
                        "connector",
                        "slot.drop.on.stop",
                        "false",
                        // The connector would publish tables with no key, which makes their updates fail, and add a
                        // table only after its snapshot.
                        "publication.autocreate.mode",
                        "disabled",
                        "provide.transaction.metadata",
                        "true");
            case ORACLE ->
                Map.of(
                        // The statement would show the columns that a mask hides.
                        "log.mining.include.redo.sql", "false",
                        // Oracle cannot read our pattern for the tables, and would match none.
                        "log.mining.query.filter.mode", "none");
            case MONGODB ->
                Map.of(
                        // Otherwise an update carries no document.
                        "capture.mode", "change_streams_update_full",
                        "filters.match.mode", "regex");
            case INFORMIX, DB2, SQLSERVER, OTHER -> Map.of();
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
