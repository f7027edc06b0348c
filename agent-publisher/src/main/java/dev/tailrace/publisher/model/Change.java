package dev.tailrace.publisher.model;

import org.jspecify.annotations.Nullable;

/**
 * One change. Its rows point into the source's buffers, and are valid only during the call that passes it.
 *
 * @param table has no columns in a truncate for which the log names none
 * @param before the old row of a delete, and of an update where the log has one; it always does if the key changed
 * @param after the new row of an insert, update or read
 * @param ordinal the change's place in its transaction, from 1, counted before any filtering
 * @param details the values of {@link Origin#details()}; reads that share this object and their transaction share those
 */
public record Change(
        Operation operation,
        Table table,
        @Nullable Row before,
        @Nullable Row after,
        Transaction transaction,
        long ordinal,
        Row details) {
    /** The ordinal of a delete that a refresh made up. */
    public static final long MADE_UP = 0;

    public boolean isFromLog() {
        return operation != Operation.READ && ordinal != MADE_UP;
    }
}
