package dev.tailrace.publisher.migrate;

import dev.tailrace.control.config.Setting;
import dev.tailrace.control.text.Glob;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Carries over which tables and columns Debezium publishes. What cannot be said exactly is refused. */
final class DebeziumFilters {
    private static final String TOO_RICH = "only names, .* and (a|b) can be carried over from a regular expression";

    private final Foreign connector;
    private final Draft draft;

    private boolean foldsToLowerCase = true;

    DebeziumFilters(Foreign connector, Draft draft) {
        this.connector = connector;
        this.draft = draft;
    }

    /** For a database whose names are not in lower case as a rule, or that cannot be asked for them. */
    DebeziumFilters inAnyCase() {
        foldsToLowerCase = false;
        return this;
    }

    void carry(Optional<String> givenInclude) {
        if (givenInclude.isPresent()) {
            connector.leaveOutMatching("(table|schema)\\.(include\\.list|whitelist)", "--include replaces it");
        }
        List<String> include = givenInclude.map(Setting::splitList).orElseGet(this::included);
        draft.set("source", "include", String.join(",", include));
        String exclude = Stream.concat(
                        tables("table.exclude.list").stream(),
                        globs("schema.exclude.list", 0).stream().map(schema -> schema + ".*"))
                .map(glob -> Glob.ANY_CASE + glob)
                .collect(Collectors.joining(","));
        if (!exclude.isEmpty())
            draft.set("source", "exclude", exclude, Glob.ANY_CASE + " ignores letter case, as Debezium does.");

        columns("column.exclude.list").forEach((table, names) -> draft.setForTable(table, "exclude_columns", names));
        Map<String, String> only = columns("column.include.list");
        only.forEach((table, names) -> draft.setForTable(table, "include_columns", names));
        if (!only.isEmpty() && !include.stream().allMatch(glob -> only.containsKey(glob.replace(Glob.ANY_CASE, "")))) {
            connector.refuse(
                    "column.include.list",
                    "Debezium hides every column of a table that it does not name, so table.include.list must name the same tables");
        }
        carryKeys();
        connector.refuseMatching(
                "column\\.mask\\..*",
                "masks differ here; the nearest are redact_columns= and hash_columns= in a table's section");
        connector.refuseMatching("column\\.truncate\\..*", "values would be published whole");
        connector.refuseMatching(
                ".*\\.(whitelist|blacklist)", "write it as include.list or exclude.list, as Debezium 2 and later do");
    }

    private List<String> included() {
        List<String> schemas = globs("schema.include.list", 0);
        List<String> tables = tables("table.include.list");
        if (tables.isEmpty())
            tables = schemas.isEmpty()
                    ? List.of("*.*")
                    : schemas.stream().map(schema -> schema + ".*").toList();
        else if (!schemas.isEmpty()) tables = within(schemas, tables);
        // A plain name in the wrong case halts the publisher, where a pattern would quietly match less.
        return tables.stream()
                .map(glob ->
                        foldsToLowerCase && glob.matches("[^A-Z*]+|[^A-Z*]*\\*?\\.\\*") ? glob : Glob.ANY_CASE + glob)
                .toList();
    }

    private List<String> within(List<String> schemas, List<String> tables) {
        var both = new ArrayList<String>();
        for (String table : tables) {
            var tableSchema = new Glob(Glob.ANY_CASE + table.substring(0, table.indexOf('.')));
            for (String schema : schemas) {
                if (tableSchema.isLiteral()) {
                    if (new Glob(Glob.ANY_CASE + schema).matches(table.substring(0, table.indexOf('.'))))
                        both.add(table);
                } else if (schema.contains("*")) {
                    connector.refuse(
                            "schema.include.list",
                            "it and table.include.list cannot both have a pattern for the schema");
                } else if (tableSchema.matches(schema)) {
                    both.add(schema + table.substring(table.indexOf('.')));
                }
            }
        }
        return both;
    }

    /** Where a pattern shows no dot between schema and table, any of its stars may hold it. */
    private List<String> tables(String key) {
        var tables = new ArrayList<String>();
        for (String glob : globs(key, 1)) {
            if (glob.contains(".")) tables.add(glob);
            else if (!glob.contains("*")) connector.refuse(key, "an item has no schema, and so matches nothing");
            for (int at = 0; at < glob.length() && !glob.contains("."); at++) {
                if (glob.charAt(at) == '*') tables.add(glob.substring(0, at) + "*." + glob.substring(at));
            }
        }
        return tables;
    }

    private Map<String, String> columns(String key) {
        var byTable = new LinkedHashMap<String, String>();
        for (String column : globs(key, 2)) {
            if (!column.matches("[^.*]+\\.[^.*]+\\.[^.*]+")) {
                connector.refuse(key, "each item must name one column, as SCHEMA.TABLE.COLUMN");
                return Map.of();
            }
            int dot = column.lastIndexOf('.');
            byTable.merge(column.substring(0, dot), column.substring(dot + 1), (a, b) -> a + "," + b);
        }
        return byTable;
    }

    private void carryKeys() {
        String key = "message.key.columns";
        for (String item : connector.take(key).orElse("").split(";", -1)) {
            String[] parts = item.strip().replace("\\.", ".").split("\\s*:\\s*", -1);
            if (parts.length == 2 && parts[0].matches("\\w+\\.\\w+") && parts[1].matches("[\\w\\s,]+")) {
                draft.setForTable(parts[0], "key", parts[1]);
            } else if (!item.isBlank()) {
                connector.refuse(key, "each item must be SCHEMA.TABLE:COLUMNS, with no pattern");
            }
        }
    }

    private List<String> globs(String key, int mostDots) {
        var globs = new ArrayList<String>();
        for (String regex : Setting.splitList(connector.take(key).orElse(""))) {
            Optional<List<String>> translated = Regexes.toGlobs(regex)
                    .filter(list -> list.stream()
                            .allMatch(glob -> glob.chars().filter(c -> c == '.').count() <= mostDots));
            if (translated.isEmpty()) {
                connector.refuse(key, TOO_RICH);
                return List.of();
            }
            globs.addAll(translated.get());
        }
        return globs;
    }
}
