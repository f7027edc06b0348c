package dev.tailrace.e2e.hosted;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.e2e.Events;
import dev.tailrace.e2e.PublisherTest;
import dev.tailrace.e2e.SharedServers;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Connectors;
import dev.tailrace.testbed.MySqlFlavor;
import dev.tailrace.testbed.Ports;
import dev.tailrace.testbed.TopicReader;
import org.junit.jupiter.api.Test;

/**
 * The connectors for Informix, Db2, Oracle and SQL Server keep a history of the schema and mark no commits. MariaDB's
 * does the same, and has a server to run against.
 */
class SchemaHistoryTest extends PublisherTest {
    private static final String CONNECTOR = "io.debezium.connector.mariadb.MariaDbConnector";

    @Test
    void aConnectorNamedByItsClassReadsOldChangesWithTheirOwnColumnsAfterAKill() {
        rig.use(SharedServers.mySql(MySqlFlavor.MARIADB).createDatabase());
        sql("CREATE TABLE a (id int PRIMARY KEY)", "INSERT INTO a VALUES (1)");
        config().set("source", "type", "debezium")
                .set("source", "connector", CONNECTOR)
                .set(
                        "source",
                        "plugins",
                        Connectors.install(CONNECTOR, "--artifact=io.debezium:debezium-connector-mariadb:3.7.1.Final"))
                .set("source", "database.server.id", String.valueOf(Ports.free()));
        TopicReader reader = rig.reader("a");

        Child first = rig.tailpub("run");
        await(first, reader, "r1");
        sql("ALTER TABLE a ADD x int", "INSERT INTO a VALUES (2, 20)");
        await(first, reader, "c2");
        first.kill();
        sql(
                "UPDATE a SET id = 3 WHERE id = 2",
                "ALTER TABLE a DROP x, ADD y text",
                "INSERT INTO a VALUES (4, 'new')",
                "CREATE TABLE b (id int PRIMARY KEY)");
        await(rig.tailpub("run", "--restart=snapshot"), reader, "c4");

        Events events = events("a");
        assertThat(events.summary()).containsExactly("r1", "c2", "r1", "r3", "r4", "d2", "c3", "c4");
        assertThat(events.envelopes().get(6).get("after")).hasToString("{\"id\":3,\"x\":20}");
        assertThat(events.envelopes().get(7).get("after")).hasToString("{\"id\":4,\"y\":\"new\"}");
    }

    private static void await(Child publisher, TopicReader reader, String event) {
        publisher.await(event, () -> new Events(reader.await(0)).summary().contains(event));
    }
}
