package dev.tailrace.publisher.format.debezium;

import static dev.tailrace.publisher.format.debezium.DebeziumTypes.LONG;
import static dev.tailrace.publisher.format.debezium.DebeziumTypes.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.control.Version;
import dev.tailrace.publisher.format.encoding.Field;
import dev.tailrace.publisher.format.encoding.Shape;
import dev.tailrace.publisher.format.encoding.Slot;
import dev.tailrace.publisher.format.encoding.Writer;
import dev.tailrace.publisher.format.layout.Oddities;
import dev.tailrace.publisher.model.Change;
import dev.tailrace.publisher.model.Column;
import dev.tailrace.publisher.model.Operation;
import dev.tailrace.publisher.model.Origin;
import dev.tailrace.publisher.model.Stamp;
import dev.tailrace.publisher.model.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The {@code source} block of an envelope: where and when a change was committed. */
final class SourceBlock {
    private static final int VERSION = 0;
    private static final int CONNECTOR = 1;
    private static final int NAME = 2;
    private static final int TS_MS = 3;
    private static final int SNAPSHOT = 4;
    private static final int DB = 5;
    private static final int SEQUENCE = 6;
    private static final int TS_US = 7;
    private static final int TS_NS = 8;
    private static final List<String> SNAPSHOT_STATES = List.of(
            "true", "first", "first_in_data_collection", "last_in_data_collection", "last", "false", "incremental");

    private final Writer writer;
    private final DebeziumSink sink;
    private final Column[] details;
    private final byte[] version;
    private final byte[] connector;
    private final byte[] publisher;
    private final byte[] database;
    private @Nullable Stamp chunk;
    private byte[] chunkBlock = Writer.NO_BYTES;

    SourceBlock(Writer writer, DebeziumSink sink, String publisherName, Origin origin, TableName table) {
        this.writer = writer;
        this.sink = sink;
        details = origin.details().toArray(new Column[0]);
        version = Version.CURRENT.getBytes(UTF_8);
        connector = origin.connector().getBytes(UTF_8);
        publisher = publisherName.getBytes(UTF_8);
        database = (origin.database().isEmpty() ? table.schema() : origin.database()).getBytes(UTF_8);
    }

    static Shape shape(Origin origin, DebeziumTypes types) {
        List<Field> fields = new ArrayList<>();
        for (Column detail : origin.details()) {
            fields.add(types.field(detail, !origin.required().contains(detail.name())));
        }
        fields.addAll(1, List.of(new Field("ts_us", LONG.optional()), new Field("ts_ns", LONG.optional())));
        fields.addAll(
                0,
                List.of(
                        new Field("version", STRING),
                        new Field("connector", STRING),
                        new Field("name", STRING),
                        new Field("ts_ms", LONG),
                        new Field(
                                "snapshot",
                                DebeziumTypes.enumOf(SNAPSHOT_STATES)
                                        .withDefault("false")
                                        .optional()),
                        new Field("db", STRING)));
        String name = "io.debezium.connector." + origin.connector() + ".Source";
        return Shape.struct(name, fields).named(name, 1);
    }

    /** Plans the writing of the whole block into a slot of its {@link #shape}. */
    Consumer<Change> into(Slot block) {
        byte[] head = writer.constant(() -> {
            writer.open(block);
            for (int field = VERSION; field <= NAME; field++) writeConstant(field, block.field(field), false);
        });
        byte[] streamed = snapshotAndDatabase(block, false);
        byte[] read = snapshotAndDatabase(block, true);
        int size = block.parts().length;
        Consumer<Change> whole = change -> {
            writer.put(head);
            writeField(TS_MS, block.field(TS_MS), change);
            writer.put(change.operation() == Operation.READ ? read : streamed);
            for (int field = SEQUENCE; field < size; field++) writeField(field, block.field(field), change);
            writer.close(block);
        };
        return change -> {
            if (change.operation() == Operation.READ) writeOncePerChunk(whole, change);
            else whole.accept(change);
        };
    }

    @SuppressWarnings("ReferenceEquality") // The rows of a chunk share these very objects.
    private void writeOncePerChunk(Consumer<Change> whole, Change read) {
        if (chunk != null && chunk.transaction() == read.transaction() && chunk.details() == read.details()) {
            writer.put(chunkBlock);
            return;
        }
        chunkBlock = writer.remember(() -> whole.accept(read));
        chunk = new Stamp(read.transaction(), read.details());
    }

    /** Writes one of the block's fields, by its place in the {@link #shape}, into any slot. */
    void writeField(int field, Slot slot, Change change) {
        switch (field) {
            case VERSION, CONNECTOR, NAME, SNAPSHOT, DB ->
                writeConstant(field, slot, change.operation() == Operation.READ);
            case TS_MS ->
                writer.putLong(slot, Math.floorDiv(change.transaction().commitMicros(), 1000));
            case TS_US -> writer.putLong(slot, change.transaction().commitMicros());
            case TS_NS -> writer.putLong(slot, change.transaction().commitMicros() * 1000);
            default -> {
                int detail = field == SEQUENCE ? 0 : field - TS_NS;
                sink.write(change.details(), detail, details[detail], slot, Oddities.IN_KEY);
            }
        }
    }

    private byte[] snapshotAndDatabase(Slot block, boolean snapshot) {
        return writer.constant(() -> {
            writeConstant(SNAPSHOT, block.field(SNAPSHOT), snapshot);
            writeConstant(DB, block.field(DB), snapshot);
        });
    }

    private void writeConstant(int field, Slot slot, boolean snapshot) {
        byte[] text = switch (field) {
            case VERSION -> version;
            case CONNECTOR -> connector;
            case NAME -> publisher;
            case DB -> database;
            default -> Boolean.toString(snapshot).getBytes(UTF_8);
        };
        writer.putText(slot, text, 0, text.length);
    }
}
