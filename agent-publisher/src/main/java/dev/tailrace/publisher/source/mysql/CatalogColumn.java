package dev.tailrace.publisher.source.mysql;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Column;
import dev.tailrace.publisher.model.Finding;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.source.mysql.types.CharacterSet;
import dev.tailrace.publisher.source.mysql.types.SqlColumn;
import dev.tailrace.publisher.source.mysql.types.SqlType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A row of {@code information_schema.COLUMNS}. */
record CatalogColumn(
        String table,
        String name,
        String type,
        String fullType,
        long maxBytes,
        int precision,
        int scale,
        String charset,
        @Nullable String collation,
        boolean inKey,
        boolean readable,
        @Nullable String defaultText,
        boolean defaultIsComputed) {
    private static final String SELECT = """
            SELECT table_name, column_name, data_type, column_type, character_octet_length, numeric_precision,
            COALESCE(datetime_precision, numeric_scale), COALESCE(character_set_name, 'binary'), collation_name,
            column_key = 'PRI', privileges LIKE '%select%', IF(column_key = 'PRI', column_default, NULL),
                   extra LIKE '%DEFAULT_GENERATED%'
            FROM information_schema.columns WHERE table_schema = ?""";
    private static final Pattern LABEL = Pattern.compile("'((?:[^'\\\\]++|''|\\\\.)*+)'", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("''|\\\\.");

    static List<CatalogColumn> of(Database database, TableName name) {
        return database.queryCatalog(
                SELECT + " AND table_name = ? ORDER BY ordinal_position",
                CatalogColumn::of,
                name.schema(),
                name.table());
    }

    static List<CatalogColumn> ofSchema(Database database, String schema) {
        return database.query(SELECT, CatalogColumn::of, schema);
    }

    private static CatalogColumn of(ResultSet row) throws SQLException {
        return new CatalogColumn(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getLong(5),
                row.getInt(6),
                row.getInt(7),
                row.getString(8),
                row.getString(9),
                row.getBoolean(10),
                row.getBoolean(11),
                row.getString(12),
                row.getBoolean(13));
    }

    /** Null for a type that cannot be published. */
    @Nullable
    SqlType sqlType() {
        if (fullType.contains("/* mariadb-5.3 */")) return null;
        return switch (type) {
            case "tinyint",
                    "smallint",
                    "mediumint",
                    "int",
                    "bigint",
                    "float",
                    "double",
                    "decimal",
                    "year",
                    "date",
                    "time",
                    "datetime",
                    "timestamp",
                    "bit",
                    "char",
                    "varchar",
                    "enum",
                    "set",
                    "json",
                    "point",
                    "uuid" -> SqlType.valueOf(type.toUpperCase(Locale.ROOT));
            case "binary", "inet4", "inet6" -> SqlType.CHAR;
            case "varbinary" -> SqlType.VARCHAR;
            case "tinytext", "text", "mediumtext", "longtext", "tinyblob", "blob", "mediumblob", "longblob" ->
                SqlType.TEXT;
            case "geometry",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geomcollection",
                    "geometrycollection" -> SqlType.GEOMETRY;
            case "vector" -> SqlType.VECTOR;
            default -> null;
        };
    }

    /** As {@link Column#keyDefault()} has it. Debezium knows no expression but the current time. */
    Optional<String> keyDefault(boolean mariaDb) {
        if (defaultText == null || type.equals("bit")) return Optional.empty();
        if (type.matches("datetime|timestamp"))
            return Optional.of("").filter(now -> defaultText.matches("(?i)current_timestamp.*"));
        if (!mariaDb) return Optional.of(defaultText).filter(text -> !defaultIsComputed);
        Matcher quoted = LABEL.matcher(defaultText);
        return quoted.matches()
                ? Optional.of(unescape(quoted.group(1)))
                : Optional.of(defaultText).filter(text -> text.matches("-?\\d+"));
    }

    Finding unpublishable(TableName of) {
        return Finding.blocker(
                "Column " + name + " of " + of + " has type " + fullType + ", which cannot be read from the binlog.",
                "If that is a time in the old format, run ALTER TABLE " + Database.identifier(of)
                        + " FORCE; or else add the table to exclude=.");
    }

    SqlColumn toSqlColumn(TableName of, Function<String, CharacterSet> charsets) {
        SqlType sqlType = sqlType();
        if (sqlType == null)
            throw Fault.halt(unpublishable(of).problem(), unpublishable(of).repair());
        int size = switch (sqlType) {
            case DECIMAL, BIT -> precision;
            case CHAR, VARCHAR -> type.equals("inet4") ? 4 : type.equals("inet6") ? 16 : (int) maxBytes;
            case TEXT -> type.startsWith("tiny") ? 1 : type.startsWith("medium") ? 3 : type.startsWith("long") ? 4 : 2;
            default -> 0;
        };
        List<String> labels = sqlType == SqlType.ENUM || sqlType == SqlType.SET
                ? LABEL.matcher(fullType)
                        .results()
                        .map(label -> unescape(label.group(1)))
                        .toList()
                : List.of();
        return new SqlColumn(
                name, sqlType, size, scale, fullType.contains("unsigned"), charsets.apply(charset), labels, false);
    }

    private static String unescape(String label) {
        return ESCAPE.matcher(label)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        switch (escape.group()) {
                            case "\\n" -> "\n";
                            case "\\r" -> "\r";
                            case "\\0" -> "\0";
                            default -> escape.group().substring(1);
                        }));
    }
}
