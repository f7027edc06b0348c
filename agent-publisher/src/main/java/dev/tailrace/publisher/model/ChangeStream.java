package dev.tailrace.publisher.model;

import java.util.function.Predicate;

/** A source's committed changes, in the order of their commits. */
public interface ChangeStream extends AutoCloseable {
    /** Receives the changes of the tables in scope. */
    interface Listener {
        void change(Change change);

        /** A change that was published before a restart in the middle of its transaction. */
        void repeated(Change change);

        /** These tables have had changes which will not be passed under their names, so that they must be loaded. */
        void missed(Predicate<TableName> tables);

        /** Follows the last change of a transaction that had any. */
        void commit(Transaction transaction);

        /** Between transactions: the stream's position must be stored before anything more is published. */
        default void checkpoint() {}
    }

    /** Handles at most one event, waiting about a millisecond for it. Says whether there was one. */
    boolean poll(Listener listener);

    /** Whether the last event was old when it was sent, so that more are sure to follow. */
    boolean isBehind();

    /** Just after everything that the listener has been given. */
    Position position();

    /** Looks up again whatever it knows of its tables from the catalog. */
    void forgetDefinitions();

    /** Lets the source forget its log up to a position that has been checkpointed. */
    void confirm(Position checkpoint);

    /** Waits a moment for the last confirmation to take effect, which closing at once might cut off. */
    default void awaitConfirmed() {}

    /** May be called from any thread, and makes the next poll fail. */
    @Override
    void close();
}
