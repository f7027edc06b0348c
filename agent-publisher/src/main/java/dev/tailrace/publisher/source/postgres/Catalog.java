package dev.tailrace.publisher.source.postgres;

import dev.tailrace.publisher.model.Column;
import dev.tailrace.publisher.model.Scope;
import dev.tailrace.publisher.model.Table;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.TableRules;
import dev.tailrace.publisher.source.postgres.types.PgType;
import dev.tailrace.publisher.source.postgres.types.TypeCatalog;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Builds {@link Relation}s, from the stream's own description of a table or from the catalog. */
final class Catalog {
    /**
     * A table as it is now.
     *
     * @param attributes the columns that the publication sends
     * @param defaults by column, as {@link Column#keyDefault()} has them
     * @param rowFilter the publication's condition on rows, as SQL
     */
    record Definition(
            long oid,
            TableName name,
            boolean partitioned,
            char identity,
            boolean partitionsLogWholeRow,
            boolean readable,
            List<String> key,
            List<Relation.Attribute> attributes,
            Map<String, String> defaults,
            String rowFilter) {
        /** Inheriting tables are captured by themselves, but partitions as part of their root. */
        String sqlFrom() {
            return (partitioned ? "" : "ONLY ") + Database.identifier(name);
        }
    }

    private static final String TABLE = """
            SELECT c.oid, n.nspname, c.relname, c.relkind = 'p' AS partitioned, c.relreplident, k.key,
                   c.relkind <> 'p' OR NOT EXISTS (
                       WITH RECURSIVE below (oid) AS (
                           SELECT c.oid UNION ALL SELECT inhrelid FROM pg_inherits JOIN below ON inhparent = below.oid)
                       SELECT FROM below JOIN pg_class l USING (oid) WHERE l.relkind = 'r' AND l.relreplident <> 'f') AS whole,
                   has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE')
                       AND NOT (c.relrowsecurity AND row_security_active(c.oid)) AS readable,
                   %s AS row_filter, a.names, a.types, a.typmods, a.defaults
            FROM pg_class c
            JOIN pg_namespace n ON n.oid = c.relnamespace
            LEFT JOIN pg_publication p ON p.pubname = ?
            LEFT JOIN pg_publication_rel r ON r.prrelid = c.oid AND r.prpubid = p.oid
            CROSS JOIN LATERAL (
                SELECT array_agg(attname::text ORDER BY attnum) AS names, array_agg(atttypid::text ORDER BY attnum) AS types,
                       array_agg(atttypmod::text ORDER BY attnum) AS typmods,
                       -- Given no table, pg_get_expr takes no lock.
                       array_agg(coalesce(pg_get_expr(adbin, 0), '') ORDER BY attnum) AS defaults
                FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum AND attgenerated = ''
                WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND %s) a
            """ + TableFacts.KEY_JOIN + "WHERE c.relkind IN ('r', 'p') AND ";

    /** A number, a boolean, or quoted text with its cast. */
    private static final Pattern CONSTANT = Pattern.compile("(?s)'(.*)'::[^']+|(\\d+|true|false)");

    private final Database database;
    private final String publication;
    private final Scope scope;
    private final TypeCatalog types;
    private final String tableQuery;

    Catalog(Database database, String publication, Scope scope) {
        this.database = database;
        this.publication = publication;
        this.scope = scope;
        types = new TypeCatalog(database.connection());
        String sent = database.version() < 18
                ? "attgenerated = ''"
                : "(attgenerated = '' OR attgenerated = 's' AND coalesce(p.pubgencols, 's') = 's')";
        tableQuery = database.version() < 15
                ? TABLE.formatted("'true'", sent)
                : TABLE.formatted(
                        "coalesce(pg_get_expr(r.prqual, c.oid), 'true')",
                        "coalesce(attnum = ANY (r.prattrs), " + sent + ")");
    }

    Optional<Definition> find(TableName name) {
        return database.first(
                tableQuery + "n.nspname = ? AND c.relname = ?",
                Catalog::definition,
                publication,
                name.schema(),
                name.table());
    }

    Optional<Definition> find(long oid) {
        return database.first(tableQuery + "c.oid = ?::oid", Catalog::definition, publication, oid);
    }

    Relation relation(Definition now) {
        boolean claimsWholeRow = now.identity() == 'f';
        return relation(
                now.oid(),
                now.name(),
                now.attributes(),
                now.key(),
                now.defaults(),
                claimsWholeRow && now.partitionsLogWholeRow(),
                claimsWholeRow);
    }

    /** The table as the stream describes it, which may be older than the catalog. */
    Relation relation(long oid, Pgoutput.Description described, Optional<Definition> now) {
        List<String> flagged = described.flagged();
        List<String> key = now.map(Definition::key).orElse(List.of());
        boolean claimsWholeRow = described.identity() == 'f';
        if (!claimsWholeRow && !flagged.isEmpty() && !Set.copyOf(flagged).equals(Set.copyOf(key))) key = flagged;
        boolean logsWholeRow =
                claimsWholeRow && now.map(Definition::partitionsLogWholeRow).orElse(true);
        return relation(
                oid,
                described.name(),
                described.attributes(),
                key,
                now.map(Definition::defaults).orElse(Map.of()),
                logsWholeRow,
                claimsWholeRow);
    }

    PgType type(TableName table, Relation.Attribute attribute) {
        boolean asText = scope.rules(table).asText().contains(attribute.name());
        return database.attempt(() -> types.resolve(attribute.typeOid(), attribute.typmod(), asText));
    }

    /** Call when a type that users defined may have changed. */
    void forgetTypes() {
        types.forget();
    }

    private Relation relation(
            long oid,
            TableName name,
            List<Relation.Attribute> attributes,
            List<String> ownKey,
            Map<String, String> defaults,
            boolean logsWholeRow,
            boolean claimsWholeRow) {
        TableRules rules = scope.rules(name);
        // Where only the partitions have keys, the config's key is all that the log has of an old row.
        List<String> key = ownKey.isEmpty() && !logsWholeRow && !rules.insertOnly() ? rules.key() : ownKey;
        var columns = new ArrayList<Column>();
        var readers = new PgType[attributes.size()];
        var wanted = new boolean[attributes.size()];
        for (int i = 0; i < readers.length; i++) {
            Relation.Attribute attribute = attributes.get(i);
            readers[i] = type(name, attribute);
            wanted[i] = rules.publishes(attribute.name()) || key.contains(attribute.name());
            String keyDefault = key.contains(attribute.name()) ? defaults.get(attribute.name()) : null;
            columns.add(new Column(attribute.name(), readers[i].type(), readers[i].name(), keyDefault));
        }
        List<String> names = columns.stream().map(Column::name).toList();
        List<Integer> keyIndexes =
                names.containsAll(key) ? key.stream().map(names::indexOf).toList() : List.of();
        return new Relation(
                oid, new Table(name, columns, keyIndexes, false), readers, wanted, logsWholeRow, claimsWholeRow);
    }

    private static Definition definition(ResultSet row) throws SQLException {
        List<String> names = Database.texts(row, "names");
        List<String> typeOids = Database.texts(row, "types");
        List<String> typmods = Database.texts(row, "typmods");
        List<Relation.Attribute> attributes = IntStream.range(0, names.size())
                .mapToObj(i -> new Relation.Attribute(
                        names.get(i), Integer.parseUnsignedInt(typeOids.get(i)), Integer.parseInt(typmods.get(i))))
                .toList();
        return new Definition(
                row.getLong("oid"),
                new TableName(row.getString("nspname"), row.getString("relname")),
                row.getBoolean("partitioned"),
                row.getString("relreplident").charAt(0),
                row.getBoolean("whole"),
                row.getBoolean("readable"),
                Database.texts(row, "key"),
                attributes,
                defaults(names, Database.texts(row, "defaults")),
                row.getString("row_filter"));
    }

    private static Map<String, String> defaults(List<String> names, List<String> expressions) {
        var defaults = new HashMap<String, String>();
        for (int i = 0; i < names.size(); i++) {
            if (expressions.get(i).isEmpty()) continue;
            Matcher constant = CONSTANT.matcher(expressions.get(i));
            defaults.put(
                    names.get(i),
                    constant.matches()
                            ? constant.group(constant.start(1) < 0 ? 2 : 1).replace("''", "'")
                            : "");
        }
        return defaults;
    }
}
