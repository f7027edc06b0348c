package dev.tailrace.publisher.model;

/** A place in a source's log. Its {@code toString} is what the source's own tools print. */
public interface Position {
    /** Versioned text that only the source can read. */
    String encode();

    /** Whether every transaction before {@code other} is also before this. */
    boolean covers(Position other);

    /** How much log lies between this and a later position. */
    long bytesBefore(Position later);

    /** Whether a {@link HostedSource} is still loading its tables here. */
    default boolean isLoading() {
        return false;
    }
}
