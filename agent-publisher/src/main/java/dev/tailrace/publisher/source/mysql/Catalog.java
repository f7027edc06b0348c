package dev.tailrace.publisher.source.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.publisher.model.Gap;
import dev.tailrace.publisher.model.Scope;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.TableRules;
import dev.tailrace.publisher.source.mysql.types.CharacterSet;
import dev.tailrace.publisher.source.mysql.types.SqlColumn;
import dev.tailrace.publisher.source.mysql.types.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tables as they are now. The stream takes its columns from the binlog, and asks here only for what that lacks. */
final class Catalog {
    /**
     * A table's columns and its key.
     *
     * @param signature changes if the order of the key's values does
     */
    record Definition(
            TableName name, List<SqlColumn> columns, PrimaryKey key, Map<String, String> defaults, String signature) {
        List<Integer> keyColumns() {
            List<String> names = columns.stream().map(SqlColumn::name).toList();
            return key.columns().stream().map(names::indexOf).toList();
        }
    }

    private static final Set<String> SYSTEM_SCHEMAS =
            Set.of("mysql", "sys", "information_schema", "performance_schema");
    private static final int UUID_BYTES = 16;

    private final Database database;
    private final Scope scope;
    private final Map<String, CharacterSet> charsets;
    private final Map<Integer, String> charsetNames = new HashMap<>();
    private @Nullable Boolean foldsNames;

    Catalog(Database database, Scope scope, Map<String, CharacterSet> charsets) {
        this.database = database;
        this.scope = scope;
        this.charsets = charsets;
    }

    boolean isMariaDb() {
        return database.isMariaDb();
    }

    boolean includes(TableName name) {
        return !isServersOwn(name) && scope.includes(name);
    }

    static boolean isServersOwn(TableName name) {
        return SYSTEM_SCHEMAS.contains(name.schema());
    }

    static TableName inLowerCase(TableName name) {
        return new TableName(
                name.schema().toLowerCase(Locale.ROOT), name.table().toLowerCase(Locale.ROOT));
    }

    /** @param schema as a statement writes it */
    boolean isIn(String schema, TableName table) {
        return asStored(new TableName(schema, table.table())).equals(table);
    }

    /** Whether these are rows of a system-versioned table, which have two times for their period. */
    boolean isVersioned(TableName name, List<SqlColumn> logged) {
        if (!isMariaDb()
                || logged.stream()
                                .filter(column -> column.type() == SqlType.TIMESTAMP)
                                .count()
                        < 2) return false;
        return database.queryCatalog(
                        "SELECT table_type FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
                        row -> row.getString(1),
                        name.schema(),
                        name.table())
                .contains("SYSTEM VERSIONED");
    }

    TableRules rules(TableName name) {
        return scope.rules(name);
    }

    /** The table that a statement means by this name. */
    TableName asStored(TableName written) {
        if (foldsNames == null)
            foldsNames = !database.value("SELECT @@lower_case_table_names").equals("0");
        return foldsNames ? inLowerCase(written) : written;
    }

    CharacterSet charsetOf(int collation) {
        String view = isMariaDb() ? "collation_character_set_applicability" : "collations";
        return charset(charsetNames.computeIfAbsent(
                collation,
                id -> database.first(
                                "SELECT character_set_name FROM information_schema." + view + " WHERE id = ?",
                                row -> row.getString(1),
                                id)
                        .orElseThrow(() -> Gap.halt(
                                "The binlog names collation " + id + ", which " + database + " does not have."))));
    }

    /** Nothing if the table is gone, or hidden from the user. */
    Optional<Definition> find(TableName name) {
        List<CatalogColumn> listed = CatalogColumn.of(database, name);
        if (listed.isEmpty()) return Optional.empty();
        PrimaryKey key = PrimaryKey.ofTables(database, name.schema(), name.table(), listed)
                .getOrDefault(name.table(), PrimaryKey.NONE);
        List<SqlColumn> columns = listed.stream()
                .map(column -> column.toSqlColumn(name, this::charset))
                .toList();
        String order = listed.stream()
                .filter(column -> key.columns().isEmpty() || key.columns().contains(column.name()))
                .map(column -> column.name() + " " + column.fullType() + " " + column.collation())
                .collect(Collectors.joining(", ", key.toString(), ""));
        return Optional.of(new Definition(
                name,
                columns,
                key,
                defaults(listed),
                UUID.nameUUIDFromBytes(order.getBytes(UTF_8)).toString()));
    }

    Relation relation(Definition table) {
        return Relation.of(table.name(), table.columns(), table.keyColumns(), table.defaults(), rules(table.name()));
    }

    /** Adds what the binlog does not say: the defaults of the key, and which {@code BINARY(16)} is a {@code UUID}. */
    Relation relation(TableName name, List<SqlColumn> logged, List<Integer> key) {
        List<CatalogColumn> listed = CatalogColumn.of(database, name);
        List<String> uuids = listed.stream()
                .filter(column -> column.type().equals("uuid"))
                .map(CatalogColumn::name)
                .toList();
        Predicate<SqlColumn> isUuid = column -> column.type() == SqlType.CHAR
                && column.isBinary()
                && column.size() == UUID_BYTES
                && uuids.contains(column.name());
        List<SqlColumn> columns = logged.stream()
                .map(column -> isUuid.test(column) ? column.withType(SqlType.UUID) : column)
                .toList();
        return Relation.of(name, columns, key, defaults(listed), rules(name));
    }

    private Map<String, String> defaults(List<CatalogColumn> columns) {
        var defaults = new HashMap<String, String>();
        for (CatalogColumn column : columns)
            column.keyDefault(isMariaDb()).ifPresent(text -> defaults.put(column.name(), text));
        return defaults;
    }

    private CharacterSet charset(String name) {
        return charsets.computeIfAbsent(name, absent -> CharacterSet.load(database, name));
    }
}
