package dev.tailrace.debezium;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Operation;
import dev.tailrace.publisher.model.Row;
import dev.tailrace.publisher.model.Table;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.TableRules;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Rows that come as structs. */
final class RelationalRows implements TableRows {
    private final StructColumns columns;
    private final Table table;

    RelationalRows(TableName name, Schema row, @Nullable Schema key, TableRules rules) {
        columns = new StructColumns(row.fields(), rules.asText());
        List<Field> keyFields = key == null ? List.of() : key.fields();
        var indexes = new ArrayList<Integer>();
        for (Field field : keyFields) {
            Field column = row.field(field.name());
            if (column == null) {
                throw Fault.halt(
                        "The connector leaves the key column " + field.name() + " out of the rows of " + name + ".",
                        "Remove it from the connector's column lists.");
            }
            indexes.add(column.index());
        }
        table = new Table(
                name,
                columns.columns(),
                List.copyOf(indexes),
                keyFields.stream().anyMatch(field -> field.schema().isOptional()));
    }

    @Override
    public Table table() {
        return table;
    }

    @Override
    public @Nullable Row before(SourceRecord record, Operation operation) {
        Struct row = ((Struct) record.value()).getStruct("before");
        if (row != null) return columns.row(row);
        return operation == Operation.UPDATE ? null : (column, sink) -> sink.putAbsent();
    }

    @Override
    public Row after(SourceRecord record) {
        return columns.row(((Struct) record.value()).getStruct("after"));
    }
}
