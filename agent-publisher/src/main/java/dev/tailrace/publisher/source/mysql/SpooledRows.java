package dev.tailrace.publisher.source.mysql;

import dev.tailrace.publisher.model.Chunk;
import dev.tailrace.publisher.model.Row;

/** Like {@link SelectedRows}, for a part of a table with no key, which is too large for memory. */
record SpooledRows(Spool rows, WireRow view) implements Chunk.Rows {
    @Override
    public int size() {
        return (int) rows.end().count();
    }

    @Override
    public Row get(int index) {
        view.pointAtText(rows.get(index), 0);
        return view;
    }

    @Override
    public void release() {
        rows.close();
    }
}
