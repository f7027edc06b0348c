package dev.tailrace.e2e.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.link.LinkRequest;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.MySqlServer;
import dev.tailrace.testbed.Ports;
import dev.tailrace.testbed.Proxy;
import dev.tailrace.testbed.Wait;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class PositionTest extends MySqlTest {
    @Test
    void goesOnFromAPromotedReplica() {
        MySqlServer primary = useOwnServer();
        MySqlServer replica = rig.own(MySqlServer.launch(flavor));
        Database promoted = replica.database(rig.database().name());
        replica.admin().execute("FLUSH BINARY LOGS", "FLUSH BINARY LOGS");
        replica.follow(primary);
        Proxy address = rig.own(new Proxy(primary.port()));
        config().set(
                        "source",
                        "url",
                        rig.database()
                                .through(address)
                                .url()
                                .replace("mariadb://", "mysql:sequential://" + Ports.HOST + ":" + Ports.free() + ","));
        sql("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        Child publisher = start();
        sql("XA START 'x'", "INSERT INTO t VALUES (5)", "XA END 'x'", "XA PREPARE 'x'");
        sql("INSERT INTO t VALUES (2)");
        awaitEvent("t", "c2");

        address.cut();
        sql("INSERT INTO t VALUES (3)");
        Wait.until(
                "the replica",
                () -> replica.admin()
                                        .rows("SHOW DATABASES LIKE '" + promoted.name() + "'")
                                        .size()
                                == 1
                        && !promoted.rows("SHOW TABLES").isEmpty()
                        && promoted.number("SELECT COUNT(*) FROM t") == 3);
        primary.crash();
        promoted.execute("STOP REPLICA", "INSERT INTO t VALUES (4)", "XA COMMIT 'x'");
        address.redirect(replica.port());
        address.heal();
        assertThat(awaitEvent("t", "c5").summary()).containsExactly("r1", "c2", "c3", "c4", "c5");

        ask(LinkRequest.Action.REFRESH, table("t"));
        awaitEvent("t", "r5");
        publisher.stop();
        primary.start();
        address.redirect(primary.port());
        assertThat(halt())
                .as("the old primary lacks what was published since")
                .contains("its history lacks the checkpoint");
        sql("XA ROLLBACK 'x'");
    }

    @Test
    void goesOnFromDebeziumsOffsetAndFromTheBeginning() {
        if (isMariaDb()) useOwnServer();
        else useOwnServer("--gtid-mode=OFF", "--enforce-gtid-consistency=OFF");
        sql("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        List<String> status = rig.database()
                .rows(isMariaDb() ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS")
                .get(0);
        sql("INSERT INTO t VALUES (2)", "FLUSH BINARY LOGS", "INSERT INTO t VALUES (3)");
        importDebezium(status.get(0), status.get(1));
        rig.programs()
                .run("tailpub", "run", config().name() + ".cfg", "--until-caught-up")
                .succeeded();
        if (!isMariaDb()) {
            // Only without GTIDs does MySQL allow a write that cannot be rolled back, and so log rows that were.
            sql("CREATE TABLE mysql.log (n int) ENGINE = MyISAM");
            sql(
                    "BEGIN",
                    "INSERT INTO t VALUES (4)",
                    "SAVEPOINT s",
                    "INSERT INTO t VALUES (9)",
                    "INSERT INTO mysql.log VALUES (1)",
                    "ROLLBACK TO s",
                    "COMMIT");
        } else {
            sql("INSERT INTO t VALUES (4)");
        }
        catchUp("--restart=snapshot");
        assertThat(events("t").summary()).containsExactly("c2", "c3", "c4", "r1", "r2", "r3", "r4");

        catchUp("--restart=from_beginning");
        assertThat(events("t").summary().subList(7, 11)).containsExactly("c1", "c2", "c3", "c4");
    }

    private void importDebezium(String file, String offset) {
        Path connector = rig.programs().write("connector.properties", """
        connector.class=io.debezium.connector.mysql.MySqlConnector
        topic.prefix=%s
        database.hostname=%s
        database.port=%d
        database.user=root
        database.server.id=5400
        database.include.list=%s
        key.converter=org.apache.kafka.connect.json.JsonConverter
        key.converter.schemas.enable=false
        value.converter=org.apache.kafka.connect.json.JsonConverter
        value.converter.schemas.enable=false
        """.formatted(
                        config().name(),
                        Ports.HOST,
                        rig.database().port(),
                        rig.database().name()));
        Path offsets = rig.programs().write("offsets.json", """
        {"offsets": [{"partition": {"server": "%s"}, "offset": {"file": "%s", "pos": %s}}]}
        """.formatted(config().name(), file, offset));
        rig.programs()
                .run(
                        "tailpub",
                        "import",
                        connector.toString(),
                        "--offsets=" + offsets,
                        "--brokers=" + rig.kafka().bootstrapServers())
                .succeeded();
        config().set(
                        "source",
                        "url",
                        rig.database().url().replace(rig.database().name(), ""));
    }
}
