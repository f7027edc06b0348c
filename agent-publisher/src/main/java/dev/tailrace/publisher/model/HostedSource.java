package dev.tailrace.publisher.model;

import dev.tailrace.control.Fault;
import java.util.List;
import java.util.Queue;

/**
 * A source that runs somebody else's connector. That loads the tables itself, as {@link Operation#READ} changes in
 * the stream, and names a table only in its changes: a {@link Survey} lists none, and {@link #describe} knows those that
 * the stream has met.
 */
public interface HostedSource extends Source {
    /** What stands in for a refresh. */
    String RELOAD = "Start with --restart=snapshot to load every table anew.";

    /** What the connector must find again after a restart. Changes to it are committed with the next checkpoint. */
    interface History {
        List<String> entries();

        void append(String entry);

        void clear();
    }

    /** Precedes {@link #stream}, whose thread alone uses the history. */
    void keepHistoryIn(History history);

    /** The same place in the log, from which a stream goes on only after it has loaded every table. */
    Position loadingAll(Position position);

    /** The same place in the log for the tables that the config names now. Those that are new to it, or have moved to another
     * topic, may be loaded first. */
    Position withNewTables(Position position, List<TableName> moved, boolean load);

    /** Whether a stream ever reaches {@link #now}. */
    boolean knowsWhenCaughtUp();

    /** The refusal of whatever needs a table's rows on request. */
    static Fault cannot(String what) {
        return Fault.halt("A Debezium connector reads no table on request, so it cannot " + what + ".", RELOAD);
    }

    @Override
    default TableReader tableReader(Queue<byte[]> spareBlocks) {
        throw cannot("load one");
    }

    @Override
    default Stamp stamp(TableName table, Position stream) {
        throw cannot("retract rows");
    }
}
