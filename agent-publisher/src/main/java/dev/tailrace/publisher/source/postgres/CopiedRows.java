package dev.tailrace.publisher.source.postgres;

import dev.tailrace.publisher.model.Chunk;
import dev.tailrace.publisher.model.Row;
import dev.tailrace.publisher.source.PackedRows;

/** Rows of a binary COPY whose first field is the row's address. */
record CopiedRows(PackedRows rows, WireRow view) implements Chunk.Rows {
    static final int PAGE_AT = BinaryCopy.FIRST_FIELD_AT + Integer.BYTES;
    static final int ITEM_AT = PAGE_AT + Integer.BYTES;
    private static final int VALUES_AT = ITEM_AT + Short.BYTES;

    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public Row get(int index) {
        view.pointAtCopy(rows.array(index), rows.start(index) + VALUES_AT);
        return view;
    }

    @Override
    public void release() {
        rows.release();
    }
}
