package dev.tailrace.e2e.mysql;

import static dev.tailrace.testbed.MySqlFlavor.MARIADB;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.control.link.LinkRequest;
import dev.tailrace.e2e.PublisherTest;
import dev.tailrace.e2e.SharedServers;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.MySqlServer;
import dev.tailrace.testbed.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What MariaDB does and MySQL does not. */
class MariaDbTest extends PublisherTest {
    /** The rename holds one table while it waits for the other, and the catalog then shows no columns for it. */
    @Test
    void aTableThatIsLockedIsNotTakenForEmpty() throws Exception {
        rig.use(SharedServers.mySql(MARIADB).createDatabase());
        sql("CREATE TABLE a (id int PRIMARY KEY)", "INSERT INTO a VALUES (1)", "CREATE TABLE b (id int PRIMARY KEY)");
        Child publisher = start();
        try (Connection holder = rig.database().connect()) {
            holder.createStatement().execute("LOCK TABLES b READ");
            var rename = CompletableFuture.runAsync(() -> sql("RENAME TABLE a TO a2, b TO b2, absent TO c"));
            Wait.until(
                    "the rename",
                    () -> rig.database().rows("SHOW PROCESSLIST").toString().contains("metadata lock"));
            ask(LinkRequest.Action.REFRESH, rig.database().name() + ".a");
            awaitStatus(
                    publisher,
                    status -> status.tables().get(0).load() == null
                            || String.valueOf(status.tables().get(0).load()).contains("Lock wait"));
            holder.createStatement().execute("UNLOCK TABLES");
            assertThatThrownBy(rename::get).hasStackTraceContaining("absent");
        }
        awaitStatus(publisher, status -> status.tables().get(0).load() == null);
        assertThat(events("a").summary()).containsExactly("r1", "r1");
    }

    @Test
    void historyIsNotPublishedAsRows() {
        rig.use(SharedServers.mySql(MARIADB).createDatabase());
        sql(
                "CREATE TABLE t (id int PRIMARY KEY)",
                "INSERT INTO t VALUES (1), (2)",
                "CREATE TABLE last (id int PRIMARY KEY)");
        Child publisher = start();

        sql("ALTER TABLE t ADD SYSTEM VERSIONING", "DELETE FROM t WHERE id = 2", "INSERT INTO last VALUES (1)");
        awaitEvent("last", "c1");
        sql("SET system_versioning_alter_history = KEEP", "ALTER TABLE t DROP SYSTEM VERSIONING");

        assertThat(awaitEvent("t", "d2").records())
                .noneMatch(record -> new String(record.key(), UTF_8).contains("row_end"));
        publisher.stop();
        assertReplayEquals("t");
    }

    /** The server leaves the half-written event in its file, and fails each reader that comes to it. */
    @Test
    void aCrashInTheMiddleOfAnEventIsNoGap() throws Exception {
        MySqlServer server = rig.own(MySqlServer.launch(MARIADB));
        rig.use(server.createDatabase());
        sql("CREATE TABLE t (id int PRIMARY KEY)");
        catchUp();
        sql("XA START 'x'", "INSERT INTO t VALUES (3)", "XA END 'x'", "XA PREPARE 'x'");
        Path file = server.dataFolder().resolve(rig.database().text("SHOW MASTER STATUS"));
        int start = (int) Files.size(file);
        sql("INSERT INTO t VALUES (1)");
        server.crash();
        byte[] binlog = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOfRange(binlog, start, binlog.length - 5), StandardOpenOption.APPEND);
        server.start();
        sql("INSERT INTO t VALUES (2)", "XA COMMIT 'x'");

        catchUp();

        assertThat(events("t").summary()).containsExactly("c1", "c2", "c3");
    }
}
