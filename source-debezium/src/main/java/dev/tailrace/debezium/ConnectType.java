package dev.tailrace.debezium;

import dev.tailrace.publisher.model.ColumnType;
import dev.tailrace.publisher.model.Kind;
import dev.tailrace.publisher.model.ValueSink;
import dev.tailrace.publisher.model.ValueText;
import java.util.function.BiConsumer;

/** The column type that stands for a Connect schema, and how its values, which are never null, reach a sink. */
record ConnectType(ColumnType type, BiConsumer<Object, ValueSink> writer) {
    ConnectType(Kind kind, BiConsumer<Object, ValueSink> writer) {
        this(ColumnType.of(kind), writer);
    }

    ConnectType asText() {
        return new ConnectType(
                Kind.STRING,
                (value, sink) -> ValueText.put((column, inner) -> writer.accept(value, inner), 0, type, sink));
    }
}
