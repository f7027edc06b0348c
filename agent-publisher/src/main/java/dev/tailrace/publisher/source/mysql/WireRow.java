package dev.tailrace.publisher.source.mysql;

import dev.tailrace.publisher.model.Row;
import dev.tailrace.publisher.model.ValueSink;
import dev.tailrace.publisher.source.mysql.types.Bytes;
import dev.tailrace.publisher.source.mysql.types.Cursor;
import dev.tailrace.publisher.source.mysql.types.JsonDocument;
import dev.tailrace.publisher.source.mysql.types.ValueReader;
import java.util.HashMap;
import java.util.Map;

/** A row in the server's own bytes. It is pointed at one row after another, and copies nothing. */
final class WireRow implements Row {
    private static final int NULL = -1;
    private static final int TEXT_NULL = 251;
    private static final byte[] NOTHING = {};

    private final ValueReader[] readers;
    private final int[] offsets;
    private final int[] lengths;
    /** The text of each JSON value that the log holds as edits. */
    private final Map<Integer, byte[]> edited = new HashMap<>();

    private byte[] bytes = NOTHING;

    /** @param width may exceed the readers, as the log also has the server's hidden columns */
    WireRow(ValueReader[] readers, int width) {
        this.readers = readers;
        offsets = new int[width];
        lengths = new int[width];
    }

    /** Points at a row of a query's result, in which each value follows its length. */
    void pointAtText(byte[] row, int start) {
        bytes = row;
        var values = new Cursor(row, start, row.length);
        for (int i = 0; i < offsets.length; i++) {
            if (values.peek() == TEXT_NULL) {
                values.skip(1);
                lengths[i] = NULL;
            } else {
                lengths[i] = values.packed();
                offsets[i] = values.skip(lengths[i]);
            }
        }
    }

    /** Points at a row of the binlog, which is a bitmap of its nulls and then the other values, and moves past it. */
    void pointAtImage(byte[] event, Cursor image, int[] columns, TableMap.Storage[] storage) {
        bytes = event;
        if (!edited.isEmpty()) edited.clear();
        int nullsAt = image.skip(Bytes.bytesForBits(columns.length));
        for (int i = 0; i < columns.length; i++) {
            int column = columns[i];
            if (Bytes.bit(event, nullsAt, i)) {
                lengths[column] = NULL;
            } else {
                lengths[column] = storage[column].fixedBytes() + (int) image.number(storage[column].lengthBytes());
                offsets[column] = image.skip(lengths[column]);
            }
        }
    }

    /** Says that the column holds edits to the JSON value of the old row. */
    void edit(int column, WireRow old) {
        if (lengths[column] == NULL) return;
        var edits = new Cursor(bytes, offsets[column], offsets[column] + lengths[column]);
        edited.put(column, JsonDocument.edited(old.bytes, old.offsets[column], old.lengths[column], edits));
    }

    /** Lets go of the event, which may be huge. */
    void release() {
        bytes = NOTHING;
        if (!edited.isEmpty()) edited.clear();
    }

    @Override
    public void read(int column, ValueSink sink) {
        byte[] text = edited.isEmpty() ? null : edited.get(column);
        if (text != null) sink.putText(text, 0, text.length);
        else if (lengths[column] == NULL) sink.putNull();
        else readers[column].read(bytes, offsets[column], lengths[column], sink);
    }
}
