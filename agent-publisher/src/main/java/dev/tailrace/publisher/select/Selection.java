package dev.tailrace.publisher.select;

import dev.tailrace.control.Fault;
import dev.tailrace.control.text.Text;
import dev.tailrace.publisher.model.Change;
import dev.tailrace.publisher.model.Column;
import dev.tailrace.publisher.model.ColumnType;
import dev.tailrace.publisher.model.Kind;
import dev.tailrace.publisher.model.Row;
import dev.tailrace.publisher.model.Table;
import dev.tailrace.publisher.model.TableRules;
import dev.tailrace.publisher.model.ValueText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One version of a table after its section's key, column lists and masks. A format never sees what they hide. */
public final class Selection {
    private final Table table;
    private final int[] sourceColumns;
    private final @Nullable Mask[] masks;
    private final boolean unchanged;

    public Selection(Table source, TableRules rules, String hashKey) {
        List<String> names = source.columns().stream().map(Column::name).toList();
        requireColumns(names, rules);
        sourceColumns = IntStream.range(0, names.size())
                .filter(i -> rules.publishes(names.get(i)))
                .toArray();
        masks = new Mask[sourceColumns.length];
        var columns = new ArrayList<Column>();
        for (int i = 0; i < sourceColumns.length; i++) {
            Column column = source.columns().get(sourceColumns[i]);
            if (rules.redact().contains(column.name())) masks[i] = Mask.redacting(column.type());
            else if (rules.hash().contains(column.name())) masks[i] = Mask.hashing(column.type(), hashKey);
            columns.add(
                    masks[i] == null
                            ? column
                            : new Column(column.name(), ColumnType.of(Kind.STRING), column.sourceType()));
        }
        List<String> ownKey = source.key().stream().map(names::get).toList();
        List<String> key = rules.key().isEmpty() ? ownKey : rules.key();
        List<String> published = columns.stream().map(Column::name).toList();
        for (String column : key) {
            if (published.contains(column) && !rules.redact().contains(column)) continue;
            throw Fault.halt(
                    "column " + column + " is part of the key, so it cannot be left out or redacted.",
                    "Put it in hash_columns= instead, or choose another key with key=.");
        }
        table = new Table(
                source.name(),
                columns,
                key.stream().map(published::indexOf).toList(),
                source.nullableKey() || !ownKey.containsAll(key));
        unchanged = table.equals(source) && Arrays.stream(masks).allMatch(Objects::isNull);
    }

    public Table table() {
        return table;
    }

    public Change apply(Change change) {
        if (unchanged) return change;
        return new Change(
                change.operation(),
                table,
                view(change.before()),
                view(change.after()),
                change.transaction(),
                change.ordinal(),
                change.details());
    }

    /** The key of the change's row for a message to a person, masked as it is in the topic. */
    public String describeKey(Change change) {
        Row row = view(change.after() != null ? change.after() : change.before());
        if (row == null || table.key().isEmpty()) return "none";
        var key = new StringJoiner(", ", "(", ")");
        for (int index : table.key()) {
            Column column = table.columns().get(index);
            key.add(column.name() + "=" + ValueText.of(row, index, column.type()));
        }
        return key.toString();
    }

    private @Nullable Row view(@Nullable Row row) {
        if (row == null) return null;
        return (column, sink) -> {
            Mask mask = masks[column];
            if (mask == null) row.read(sourceColumns[column], sink);
            else mask.read(row, sourceColumns[column], sink);
        };
    }

    /** A hidden column that seems to be missing may have been renamed, and must not be published under its new name. */
    private static void requireColumns(List<String> names, TableRules rules) {
        rules.named().stream()
                .filter(name -> !names.contains(name)
                        && (!rules.mayBeMissing().contains(name) || rules.key().contains(name)))
                .findFirst()
                .ifPresent(name -> {
                    throw Fault.halt(
                            "the table has no column " + name + "." + Text.didYouMean(name, names),
                            "Correct the name. For a column that was added, dropped or renamed, list each name with ? after it.");
                });
    }
}
