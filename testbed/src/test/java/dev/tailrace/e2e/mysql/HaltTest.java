package dev.tailrace.e2e.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.MySqlServer;
import dev.tailrace.testbed.Unchecked;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;

class HaltTest extends MySqlTest {
    @Test
    void whatTheBinlogDoesNotHoldIsAGap() {
        MySqlServer server = useOwnServer("--loose-slave-connections-needed-for-purge=0");
        sql("CREATE TABLE p (id int PRIMARY KEY, v int)");
        catchUp();

        sql("INSERT INTO p VALUES (1, 1)", "SET binlog_format = STATEMENT", "INSERT INTO p VALUES (2, 987654)");
        assertThat(halt())
                .contains(table("p"), "as a statement", "binlog.0000", "--restart=snapshot")
                .doesNotContain("987654");
        assertThat(events("p").summary()).containsExactly("c1");

        Child publisher = start("--restart=snapshot");
        assertReplayEquals("p");
        sql("SET binlog_row_image = MINIMAL", "UPDATE p SET v = 2");
        assertThat(publisher.exitStatus()).isEqualTo(78);
        assertThat(publisher.err()).contains(table("p"), "binlog_row_image=FULL");

        purgeBinlogs();
        assertThat(halt()).contains("has purged changes", "--restart=snapshot");

        // A new server counts its own transactions past the checkpoint's, under the same server_id.
        String serverId = "--server-id=" + rig.database().text("SELECT @@server_id");
        server.close();
        MySqlServer other = rig.own(MySqlServer.launch(flavor, serverId));
        other.admin().execute("CREATE DATABASE " + rig.database().name());
        Database twin = other.database(rig.database().name());
        twin.execute("CREATE TABLE p (id int PRIMARY KEY)");
        twin.execute(IntStream.range(0, 20)
                .mapToObj(id -> "INSERT INTO p VALUES (" + id + ")")
                .toArray(String[]::new));
        config().set("source", "url", twin.url());
        assertThat(halt()).contains("is another server");
    }

    @Test
    void aRowTooLargeHaltsUntilTheLimitIsRaised() {
        useSharedServer();
        sql("CREATE TABLE t (id int PRIMARY KEY, v longblob)");
        config().set("target", "compression.type", "none");
        Child publisher = start();
        sql("INSERT INTO t VALUES (1, 'a'), (2, REPEAT('x', 3000000)), (3, 'c')");
        assertThat(publisher.exitStatus()).isEqualTo(78);
        assertThat(publisher.err()).contains(table("t"), "id=2", "max.message.bytes", "--skip=");
        assertThat(events("t").summary()).doesNotContain("c2", "c3");

        var topic = new ConfigResource(ConfigResource.Type.TOPIC, config().topic("t"));
        var raise = new AlterConfigOp(new ConfigEntry("max.message.bytes", "9000000"), AlterConfigOp.OpType.SET);
        Unchecked.run(() -> rig.kafka()
                .admin()
                .incrementalAlterConfigs(Map.of(topic, List.of(raise)))
                .all()
                .get());
        catchUp();
        assertThat(events("t").summary()).containsExactly("c1", "c2", "c3");
    }

    @Test
    void checkNamesEachSettingAndRightWithItsRepair() {
        useOwnServer("--binlog-format=MIXED", "--binlog-row-image=MINIMAL", "--binlog-row-metadata=MINIMAL");
        sql(
                "CREATE TABLE p (id int PRIMARY KEY)",
                "CREATE TABLE c (id int PRIMARY KEY, p int, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE)",
                "CREATE USER reader IDENTIFIED BY 'a secret'",
                "GRANT INSERT ON " + table("*") + " TO reader");
        config().set("source", "user", "reader").set("source", "password", "a secret");
        Child check = rig.tailpub("check");
        assertThat(check.exitStatus()).as(check.err()).isEqualTo(78);
        assertThat(check.out())
                .contains(
                        "binlog_format=MIXED",
                        "binlog_row_image=MINIMAL",
                        "binlog_row_metadata=MINIMAL",
                        "may not read table");

        Pattern.compile("Run ([^;]*);").matcher(check.out()).results().forEach(repair -> sql(repair.group(1)));
        String mended = rig.tailpub("check").succeeded().out();
        boolean logsCascades = !rig.database()
                .rows("SHOW VARIABLES LIKE 'innodb_native_foreign_keys'")
                .isEmpty();
        assertThat(mended.contains("cascades to rows of " + table("c")))
                .as(mended)
                .isNotEqualTo(logsCascades);

        sql("INSERT INTO p VALUES (1)", "INSERT INTO c VALUES (1, 1)");
        Child publisher = start();
        sql("DELETE FROM p");
        awaitEvent("p", "d1");
        Child verify = rig.tailpub("verify");
        assertThat(verify.exitStatus()).as(verify.out() + verify.err()).isEqualTo(logsCascades ? 0 : 1);
        assertThat(publisher.isAlive()).isTrue();
    }
}
