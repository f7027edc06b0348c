package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Database;
import java.util.List;

/** Some tables and the writes that fill them. */
interface Workload {
    List<String> tables();

    /** A new database that holds the tables as they are before the changes. */
    Database create(Servers servers, int changes);

    /** Commits exactly this many changes. */
    void load(Database database, int changes);

    /** How many changes make about as much work as this many narrow rows. */
    default int changes(int rows) {
        return rows;
    }

    default int partitions() {
        return 1;
    }

    /** Whether database and broker are reached over TLS. */
    default boolean tls() {
        return false;
    }
}
