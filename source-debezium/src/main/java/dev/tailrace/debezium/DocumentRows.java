package dev.tailrace.debezium;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Column;
import dev.tailrace.publisher.model.ColumnType;
import dev.tailrace.publisher.model.Kind;
import dev.tailrace.publisher.model.Operation;
import dev.tailrace.publisher.model.Row;
import dev.tailrace.publisher.model.Scope;
import dev.tailrace.publisher.model.Table;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.ValueSink;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * MongoDB's documents, as the columns {@code id} and {@code document}. A field that the table's section names is taken
 * out of the document into a column of its own, where the section's rules apply to it.
 */
final class DocumentRows implements TableRows {
    private static final List<String> OWN_COLUMNS = List.of("id", "document");
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
            .build();

    private final Table table;
    private final List<String> lifted;

    /** What other sections hide, if this collection has none: it may be one of those, renamed or misspelt there. */
    private final List<String> hiddenElsewhere;

    DocumentRows(TableName name, Scope scope) {
        hiddenElsewhere = scope.tables().containsKey(name.toString())
                ? List.of()
                : scope.tables().values().stream()
                        .flatMap(rules -> rules.named().stream().filter(rules::hides))
                        .distinct()
                        .toList();
        lifted = scope.rules(name).named().stream()
                .filter(field -> !OWN_COLUMNS.contains(field))
                .toList();
        var columns = new ArrayList<>(List.of(
                new Column("id", ColumnType.of(Kind.STRING), "_id"),
                new Column("document", ColumnType.of(Kind.JSON), "document")));
        lifted.forEach(field -> columns.add(new Column(field, ColumnType.of(Kind.STRING), "field")));
        table = new Table(name, List.copyOf(columns), List.of(0), false);
    }

    @Override
    public Table table() {
        return table;
    }

    @Override
    public @Nullable Row before(SourceRecord record, Operation operation) {
        String document = ((Struct) record.value()).getString("before");
        return document == null && operation == Operation.UPDATE ? null : row(record, document, ValueSink::putAbsent);
    }

    /** An update has no document if that was deleted before the server looked it up. */
    @Override
    public Row after(SourceRecord record) {
        return row(record, ((Struct) record.value()).getString("after"), ValueSink::putUnavailable);
    }

    private Row row(SourceRecord record, @Nullable String document, Consumer<ValueSink> missing) {
        var values = new ArrayList<@Nullable String>();
        values.add(((Struct) record.key()).getString("id"));
        values.add(document);
        if (document != null && !lifted.isEmpty()) lift(document, values);
        if (document != null) refuseHiddenFields(document);
        return (column, sink) -> {
            String value = column < values.size() ? values.get(column) : null;
            if (value != null) sink.putText(value);
            else if (document == null) missing.accept(sink);
            else sink.putNull();
        };
    }

    private void lift(String document, List<@Nullable String> values) {
        ObjectNode fields = parse(document);
        for (String name : lifted) {
            JsonNode value = fields.remove(name);
            values.add(value == null || value.isNull() ? null : value.isTextual() ? value.textValue() : print(value));
        }
        values.set(1, print(fields));
    }

    private void refuseHiddenFields(String document) {
        for (String field : hiddenElsewhere) {
            if (!document.contains(field) || !parse(document).has(field)) continue;
            throw Fault.halt(
                    "A document of %s has the field %s, which is hidden in another collection."
                            .formatted(table.name(), field),
                    "Add [table %s], with the fields to hide or empty to publish all; or add it to exclude=."
                            .formatted(table.name()));
        }
    }

    private static String print(JsonNode value) {
        try {
            return JSON.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ObjectNode parse(String document) {
        try {
            return (ObjectNode) JSON.readTree(document);
        } catch (JsonProcessingException e) {
            // The parser's message would quote the document.
            throw Fault.halt(
                    "A document of " + table.name() + " cannot be read as JSON.",
                    "Use field.exclude.list= in place of the table's section.");
        }
    }
}
