package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.Debezium;
import dev.tailrace.testbed.KafkaBroker;
import dev.tailrace.testbed.TopicReader;
import java.nio.file.Path;

/** Debezium at its fastest: large batches, JSON without schemas, at least once. */
record DebeziumContender(boolean forLatency) implements Contender {
    DebeziumContender() {
        this(false);
    }

    @Override
    public String title() {
        return "Debezium, tuned";
    }

    @Override
    public boolean isPeer() {
        return true;
    }

    @Override
    public Entry enter(String name, Database database, KafkaBroker broker, Plan plan) {
        Debezium debezium = new Debezium(name, database, broker).tuned();
        if (forLatency) debezium.connector("poll.interval.ms", "5").worker("producer.linger.ms", "0");
        Path trusted = plan.certificate();
        if (trusted != null) {
            debezium.connector("database.sslmode", "verify-full").connector("database.sslrootcert", trusted.toString());
            Servers.tlsClient(broker, trusted).forEach((key, value) -> debezium.worker("producer." + key, value));
        }
        return new Entry() {
            @Override
            public void markStartOfBacklog() {
                debezium.connector("snapshot.mode", "no_data");
                if (!database.type().equals("postgres")) {
                    // Only its own stored offset holds a place in a binlog, and only a record stores one.
                    debezium.connector("include.schema.changes", "true");
                    Child marking = debezium.startStreaming();
                    try (var schemaChanges = new TopicReader(broker, name)) {
                        schemaChanges.await(1);
                    }
                    marking.stop();
                    debezium.connector("include.schema.changes", "false");
                    return;
                }
                database.execute(
                        "CREATE PUBLICATION " + name + " FOR ALL TABLES",
                        "SELECT pg_create_logical_replication_slot('" + name + "', 'pgoutput')");
            }

            @Override
            public Child start() {
                return debezium.start();
            }

            @Override
            public void close() {
                debezium.close();
            }
        };
    }
}
