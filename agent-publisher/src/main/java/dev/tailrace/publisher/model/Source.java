package dev.tailrace.publisher.model;

import java.util.List;
import java.util.Optional;
import java.util.Queue;

/** One connection to a database, for one thread. Every failure is a {@code Fault}. */
public interface Source extends AutoCloseable {
    Origin origin();

    /** Tells this database and this reader's place in it from any other, in words that a person can compare. */
    String identity();

    /** Examines the server's settings and the user's rights. Changes nothing. */
    List<Finding> checkServer();

    /** Says which tables are captured, or would be after {@link #capture}, and why others are not. Changes nothing. */
    Survey survey();

    /** Starts capturing the tables that match and stops capturing the others, as far as the user may. */
    Survey capture();

    /** The table as a change made now would have it, unless it is gone. */
    Optional<Table> describe(TableName name);

    /** What the server keeps a position for this publisher in, such as "replication slot shop", if it does. */
    Optional<String> bookmark();

    /** Makes the server keep its log from now on, in place of any earlier bookmark. */
    Position setUp();

    /** The first position from which the log can still be read. */
    Optional<Position> oldest();

    /** A position past every commit that is visible now, which a stream will reach even if nothing more is written. */
    Position now();

    /** Reads what {@link Position#encode} wrote. */
    Position decode(String stored);

    /** Reads a position as a person writes it. */
    Position parse(String text);

    /** Halts if a checkpoint with this {@link #identity} is of another database all the same. It disturbs no reader. */
    default void requireOwnHistory(Position checkpoint) {}

    /** Halts unless every change after the checkpoint can still be read. */
    void requireNoGap(Position checkpoint);

    /**
     * Streams the changes after a checkpoint.
     *
     * @param evict whether an earlier reader of this publisher is known to be stale, and may be disconnected
     */
    ChangeStream stream(Position checkpoint, boolean evict);

    LogUsage logUsage();

    /** Whether some process is streaming for this publisher now, where the server can tell. */
    default Optional<Boolean> isBeingRead() {
        return Optional.empty();
    }

    /** For the deletes that a refresh makes up when the stream is at this position. */
    Stamp stamp(TableName table, Position stream);

    /**
     * Reads tables through this connection, which then serves nothing else.
     *
     * @param spareBlocks the memory of released chunks, which the readers share lest each keep enough for all
     */
    TableReader tableReader(Queue<byte[]> spareBlocks);

    /** Removes what {@link #setUp} made, and says in a sentence each what went and what was left. */
    List<String> drop();

    /** May be called from any thread, and makes a call in progress fail. */
    @Override
    void close();
}
