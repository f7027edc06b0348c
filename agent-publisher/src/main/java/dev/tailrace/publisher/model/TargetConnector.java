package dev.tailrace.publisher.model;

import dev.tailrace.control.Fault;

/** A target as the config describes it. */
public interface TargetConnector {
    /** What status lines call it, such as "Kafka". */
    String label();

    Target connect();

    /** Whether a connection's failure may mean that another process is taking over. */
    default boolean suggestsRival(Fault failure) {
        return false;
    }
}
