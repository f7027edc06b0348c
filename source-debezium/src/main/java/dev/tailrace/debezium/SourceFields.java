package dev.tailrace.debezium;

import dev.tailrace.publisher.model.Origin;
import dev.tailrace.publisher.model.Row;
import dev.tailrace.publisher.model.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;

/** Reads the {@code source} block of one connector's events. */
final class SourceFields {
    /** The layout writes these itself. */
    private static final Set<String> COMMON =
            Set.of("version", "connector", "name", "ts_ms", "snapshot", "db", "ts_us", "ts_ns");

    private final Origin origin;
    private final StructColumns details;
    private final List<String> transactionFields;

    SourceFields(String connector, String database, Schema schema) {
        List<Field> fields = schema.fields().stream()
                .filter(field -> !COMMON.contains(field.name()))
                .toList();
        details = new StructColumns(fields, Set.of());
        Set<String> required = fields.stream()
                .filter(field -> !field.schema().isOptional())
                .map(Field::name)
                .collect(Collectors.toSet());
        origin = new Origin(connector, database, details.columns(), required);
        transactionFields = Stream.of("txId", "commit_lsn", "txnNumber", "lsid")
                .filter(name -> schema.field(name) != null)
                .toList();
    }

    Origin origin() {
        return origin;
    }

    Row details(Struct source) {
        return details.row(source);
    }

    static TableName table(Struct source) {
        Schema schema = source.schema();
        return new TableName(
                source.getString(schema.field("schema") == null ? "db" : "schema"),
                source.getString(schema.field("table") == null ? "collection" : "table"));
    }

    /** What the changes of one transaction share; nothing for a change that stands alone. */
    List<Object> transaction(Struct source) {
        var id = new ArrayList<Object>(transactionFields.size());
        for (String field : transactionFields) {
            Object part = source.get(field);
            if (part != null) id.add(part);
        }
        return id;
    }

    static long commitMicros(Struct source) {
        Long micros = source.getInt64("ts_us");
        return micros == null ? source.getInt64("ts_ms") * 1000 : micros;
    }
}
