package dev.tailrace.debezium;

import static java.util.Objects.requireNonNull;

import dev.tailrace.control.Fault;
import dev.tailrace.publisher.model.Change;
import dev.tailrace.publisher.model.Operation;
import dev.tailrace.publisher.model.Row;
import dev.tailrace.publisher.model.Scope;
import dev.tailrace.publisher.model.Table;
import dev.tailrace.publisher.model.TableName;
import dev.tailrace.publisher.model.Transaction;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Reads changes out of Debezium's envelopes. */
final class Envelopes {
    private record Known(@Nullable Schema key, TableRows rows, boolean insertOnly) {}

    private final Scope scope;
    private final SourceFields fields;
    private final Map<TableName, Table> described;
    /** Not by topic, which two tables share if their names differ only in characters that a topic's cannot have. */
    private final IdentityHashMap<Schema, Known> bySchema = new IdentityHashMap<>();

    /** @param described is told of each table as it is met */
    Envelopes(Scope scope, SourceFields fields, Map<TableName, Table> described) {
        this.scope = scope;
        this.fields = fields;
        this.described = described;
    }

    /** None for a heartbeat, a transaction's mark or a message. */
    static @Nullable Operation operation(SourceRecord record) {
        if (!(record.value() instanceof Struct value) || value.schema().field("op") == null) return null;
        String code = value.getString("op");
        return switch (code) {
            case "c" -> Operation.INSERT;
            case "u" -> Operation.UPDATE;
            case "d" -> Operation.DELETE;
            case "t" -> Operation.TRUNCATE;
            case "r" -> Operation.READ;
            case "m" -> null;
            default ->
                throw Fault.halt(
                        "The connector sent the unknown operation " + code + " for " + record.topic() + ".",
                        "Install the connector's usual version.");
        };
    }

    static boolean isHeartbeat(SourceRecord record) {
        return record.valueSchema() != null
                && "io.debezium.connector.common.Heartbeat"
                        .equals(record.valueSchema().name());
    }

    static long commitMicros(SourceRecord record) {
        return SourceFields.commitMicros(source(record));
    }

    List<Object> transaction(SourceRecord record) {
        return fields.transaction(source(record));
    }

    /**
     * None if the config leaves the change out.
     *
     * @param oldKeyHalf the delete that came before, if this insert is the rest of an update that changed the key
     */
    @Nullable
    Change change(SourceRecord record, @Nullable SourceRecord oldKeyHalf, Transaction transaction, long ordinal) {
        Operation operation = oldKeyHalf == null ? requireNonNull(operation(record)) : Operation.UPDATE;
        Row details = fields.details(source(record));
        if (operation == Operation.TRUNCATE) {
            // Its record names no key.
            var table = new Table(name(record), List.of(), List.of(), false);
            return new Change(operation, table, null, null, transaction, ordinal, details);
        }
        Known known = known(record);
        boolean hasBefore = operation == Operation.UPDATE || operation == Operation.DELETE;
        if (hasBefore && known.insertOnly()) return null;
        TableRows rows = known.rows();
        Row before = hasBefore ? rows.before(oldKeyHalf == null ? record : oldKeyHalf, operation) : null;
        Row after = operation == Operation.DELETE ? null : rows.after(record);
        return new Change(operation, rows.table(), before, after, transaction, ordinal, details);
    }

    @SuppressWarnings("ReferenceEquality") // A connector keeps one schema for each version of a table.
    private Known known(SourceRecord record) {
        Known known = bySchema.get(record.valueSchema());
        if (known != null && known.key() == record.keySchema()) return known;
        TableName name = name(record);
        TableRows rows = TableRows.of(name, record, scope);
        Table earlier = described.put(name, rows.table());
        if (earlier != null) bySchema.values().removeIf(old -> old.rows().table() == earlier);
        known = new Known(record.keySchema(), rows, scope.rules(name).insertOnly());
        bySchema.put(record.valueSchema(), known);
        return known;
    }

    private TableName name(SourceRecord record) {
        TableName name = SourceFields.table(source(record));
        if (scope.includes(name)) return name;
        throw Fault.halt(
                "include= names the table " + name + " only in another letter case.",
                "Correct the case, or add the table to exclude=.");
    }

    private static Struct source(SourceRecord record) {
        return ((Struct) record.value()).getStruct("source");
    }
}
