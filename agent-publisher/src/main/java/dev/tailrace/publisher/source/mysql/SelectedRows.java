package dev.tailrace.publisher.source.mysql;

import dev.tailrace.publisher.model.Chunk;
import dev.tailrace.publisher.model.Row;
import dev.tailrace.publisher.source.PackedRows;

/** The rows of one query, in the server's text form. */
record SelectedRows(PackedRows rows, WireRow view) implements Chunk.Rows {
    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public Row get(int index) {
        view.pointAtText(rows.array(index), rows.start(index));
        return view;
    }

    @Override
    public void release() {
        rows.release();
    }
}
