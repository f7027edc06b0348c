package dev.tailrace.debezium;

import dev.tailrace.publisher.model.Operation;
import dev.tailrace.publisher.model.Row;
import dev.tailrace.publisher.model.Scope;
import dev.tailrace.publisher.model.Table;
import dev.tailrace.publisher.model.TableName;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one version of a table out of its records. */
interface TableRows {
    static TableRows of(TableName name, SourceRecord record, Scope scope) {
        Schema row = record.valueSchema().field("after").schema();
        return row.type() == Schema.Type.STRUCT
                ? new RelationalRows(name, row, record.keySchema(), scope.rules(name))
                : new DocumentRows(name, scope);
    }

    Table table();

    /** None for an update whose old row is not in the log. */
    @Nullable
    Row before(SourceRecord record, Operation operation);

    Row after(SourceRecord record);
}
