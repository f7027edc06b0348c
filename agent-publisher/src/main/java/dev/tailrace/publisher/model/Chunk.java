package dev.tailrace.publisher.model;

import org.jspecify.annotations.Nullable;

/**
 * Rows that were read in one transaction. It may be handed from one thread to another.
 *
 * @param position past every transaction that the read saw
 * @param unread what is left of the range, if it held too much
 */
public record Chunk(
        Table table,
        Rows rows,
        Stamp stamp,
        Visibility visibility,
        Position position,
        @Nullable String unread) {
    /** The values, in the source's own form. */
    public interface Rows {
        int size();

        /** Valid until the next call. */
        Row get(int index);

        /** Says that they will not be read again, so that their memory may serve another chunk. */
        void release();
    }

    public int size() {
        return rows.size();
    }

    /** A {@link Operation#READ}, valid until the next call. */
    public Change row(int index) {
        return new Change(
                Operation.READ, table, null, rows.get(index), stamp.transaction(), index + 1, stamp.details());
    }
}
