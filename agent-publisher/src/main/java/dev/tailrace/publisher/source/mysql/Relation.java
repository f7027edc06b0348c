package dev.tailrace.publisher.source.mysql;

import static java.util.Objects.requireNonNull;

import dev.tailrace.publisher.model.Column;
import dev.tailrace.publisher.model.ColumnType;
import dev.tailrace.publisher.model.Kind;
import dev.tailrace.publisher.model.Table;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.TableRules;
import dev.tailrace.publisher.model.ValueText;
import dev.tailrace.publisher.source.mysql.types.Mapping;
import dev.tailrace.publisher.source.mysql.types.SqlColumn;
import dev.tailrace.publisher.source.mysql.types.ValueReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One version of a table, with a reader for each column in either form. It serves one thread at a time. */
record Relation(Table table, ValueReader[] logged, ValueReader[] selected) {
    static Relation of(
            TableName name,
            List<SqlColumn> definitions,
            List<Integer> key,
            Map<String, String> defaults,
            TableRules rules) {
        var columns = new ArrayList<Column>();
        var logged = new ValueReader[definitions.size()];
        var selected = new ValueReader[definitions.size()];
        for (int i = 0; i < definitions.size(); i++) {
            SqlColumn definition = definitions.get(i);
            Mapping mapping = Mapping.of(definition);
            if (rules.asText().contains(definition.name())) {
                mapping = new Mapping(
                        ColumnType.of(Kind.STRING),
                        asText(mapping.logged(), mapping.type()),
                        asText(mapping.selected(), mapping.type()));
            }
            String keyDefault = key.contains(i) ? defaults.get(definition.name()) : null;
            columns.add(new Column(definition.name(), mapping.type(), definition.sourceType(), keyDefault));
            logged[i] = mapping.logged();
            selected[i] = mapping.selected();
        }
        return new Relation(new Table(name, List.copyOf(columns), key, false), logged, selected);
    }

    private static ValueReader asText(ValueReader typed, ColumnType type) {
        return (bytes, offset, length, sink) -> sink.putText(
                requireNonNull(ValueText.of((only, text) -> typed.read(bytes, offset, length, text), 0, type)));
    }
}
