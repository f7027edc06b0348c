package dev.tailrace.publisher.source.mysql;

import dev.tailrace.publisher.model.Chunk;
import dev.tailrace.publisher.model.Row;

/** The rows of one query, in the server's text form. */
record SelectedRows(Spool rows, WireRow view) implements Chunk.Rows {
    @Override
    public int size() {
        return (int) rows.end().count();
    }

    @Override
    public Row get(int index) {
        view.pointAtText(rows.get(index));
        return view;
    }

    @Override
    public void release() {
        rows.close();
    }
}
