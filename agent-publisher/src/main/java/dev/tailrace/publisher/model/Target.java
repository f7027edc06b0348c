package dev.tailrace.publisher.model;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One connection to where messages go, for one thread. Beside them it stores the publisher's state, as UTF-8 texts by key.
 * Every failure is a {@code Fault}, after which the connection is only fit to be closed.
 */
public interface Target extends Outlets, AutoCloseable {
    /** The state as last committed, give or take a commit in progress. Disturbs no running publisher. */
    Map<String, byte[]> peekState();

    /**
     * Becomes the only writer, and returns the exact state.
     *
     * @param topics those that are expected to be written to; others may be opened later
     */
    Map<String, byte[]> takeOver(Collection<String> topics);

    /** Whether {@link #takeOver} makes it impossible for an earlier writer to commit. */
    boolean fences();

    /** How long messages may wait for their commit. */
    Duration longestBatch();

    /** Makes the messages sent so far durable together with these changes of state, in order; null removes a key. */
    void commit(Map<String, byte @Nullable []> state);

    /** Hurries the messages sent so far to those readers who do not wait for a commit. */
    default void flush() {}

    /** Is called about once a second while no message waits for its commit. */
    default void idle() {}

    /** Whether {@link #read} can return what was sent. */
    default boolean isReadable() {
        return true;
    }

    SchemaStore schemas();

    /** Examines whether these topics can be written. Changes nothing. */
    List<Finding> check(Collection<String> topics);

    /**
     * Reads committed messages.
     *
     * @param last how many messages back to start in each partition, at most
     */
    MessageReader read(Collection<String> topics, long last);

    /** All that the topic holds, committed or not. */
    Extent extent(String topic);

    /** Reads the committed messages of a stretch, and no others, waiting for the transactions that are open in it. */
    MessageReader read(Extent span);

    /** Removes the state, and says in a sentence each what went and what was left. */
    List<String> drop();

    /** Gives up whatever was not committed. */
    @Override
    void close();
}
