package dev.tailrace.debezium;

import dev.tailrace.publisher.model.Column;
import dev.tailrace.publisher.model.Row;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;

/** Some fields of a struct, as columns. */
final class StructColumns {
    private final Field[] fields;
    private final ConnectType[] types;
    private final List<Column> columns;

    StructColumns(List<Field> fields, Set<String> asText) {
        this.fields = fields.toArray(new Field[0]);
        types = fields.stream()
                .map(field -> asText.contains(field.name())
                        ? ConnectTypes.of(field.schema()).asText()
                        : ConnectTypes.of(field.schema()))
                .toArray(ConnectType[]::new);
        columns = IntStream.range(0, types.length)
                .mapToObj(i -> new Column(
                        this.fields[i].name(), types[i].type(), ConnectTypes.describe(this.fields[i].schema())))
                .toList();
    }

    List<Column> columns() {
        return columns;
    }

    Row row(Struct struct) {
        return (column, sink) -> {
            Field field = fields[column];
            // The plain getter answers a null with the column's default.
            Object value =
                    field.schema().defaultValue() == null ? struct.get(field) : struct.getWithoutDefault(field.name());
            if (value == null) sink.putNull();
            else if (Placeholder.isIn(value)) sink.putUnavailable();
            else types[column].writer().accept(value, sink);
        };
    }
}
