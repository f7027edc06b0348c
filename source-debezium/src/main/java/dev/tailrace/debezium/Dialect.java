package dev.tailrace.debezium;

import dev.tailrace.debezium.OffsetPosition.Offset;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;

/** What one kind of connector's records say besides changes. An instance serves one stream. */
interface Dialect {
    /** For connectors that do not tell when they have caught up. */
    Dialect PLAIN = new Dialect() {};

    /** Settings of the connector's that make it say so. */
    default Map<String, String> properties() {
        return Map.of();
    }

    /**
     * Whether a record follows each commit at once, with the commit's offset; then no other offset counts. Most connectors that mark commits do so at
     * the next change, with that change's offset, which must not be checkpointed before it.
     */
    default boolean marksCommits() {
        return false;
    }

    default boolean isCommit(SourceRecord record) {
        return false;
    }

    /** What the connector is started with to go on after this record. */
    default Offset offsetAfter(SourceRecord record) {
        return Offset.of(record);
    }

    /** What tells the connector that everything up to this offset is safe. */
    default Offset acknowledgement(Offset offset) {
        return offset;
    }

    /** Is shown each record that is no change, once any snapshot is over. */
    default void observe(SourceRecord record) {}

    /** The latest time before which every commit is known to have come; 0 if there is none. */
    default long caughtUpMillis() {
        return 0;
    }
}
