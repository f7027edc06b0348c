package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.KafkaBroker;

/** A product, with its settings, that publishes a database to the topics {@code NAME.SCHEMA.TABLE}. */
interface Contender {
    /** One run's publisher, with a place of its own in the database's log. */
    interface Entry extends AutoCloseable {
        /** All that is written later is this entry's backlog. */
        void markStartOfBacklog();

        /** Publishes the backlog if one was marked, and otherwise a snapshot. */
        Child start();

        @Override
        void close();
    }

    String title();

    /** Whether this is another product, against which Tailrace is measured. */
    boolean isPeer();

    Entry enter(String name, Database database, KafkaBroker broker, Plan plan);
}
