package dev.tailrace.e2e.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.link.LinkRequest;
import dev.tailrace.testbed.Child;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SnapshotTest extends MySqlTest {
    @Test
    void chunksFollowTheServersOrderWhileKeysChange() {
        useSharedServer();
        sql(
                "CREATE TABLE t (k varchar(9) CHARSET utf8mb4 COLLATE utf8mb4_general_ci PRIMARY KEY, v int)",
                "INSERT INTO t VALUES ('a',0), ('B',0), ('c',0), ('D',0), ('é',0), ('Z',0)");
        config().set("source", "snapshot_rate", "4").set("source", "snapshot_readers", "1");
        Child publisher = rig.tailpub("run");
        awaitEvent("t", "rB");
        sql("UPDATE t SET v = 1", "UPDATE t SET k = 'A' WHERE k = 'a'");
        awaitEvent("t", "cA");
        awaitStatus(publisher, status -> status.tables().get(0).load() == null);

        assertThat(events("t").summary()).startsWith("ra", "rB").contains("da");
        assertReplayEquals("t");
    }

    /** Had b been read already, its row would be left out for the update. */
    @Test
    void theNextTableIsNotReadInTheMiddleOfALoad() {
        useSharedServer();
        sql(
                "CREATE TABLE a (id int PRIMARY KEY)",
                "INSERT INTO a WITH RECURSIVE n (id) AS (SELECT 1 UNION SELECT id + 1 FROM n WHERE id < 99) SELECT id FROM n",
                "CREATE TABLE b (id int PRIMARY KEY, v int)",
                "INSERT INTO b VALUES (1, 0), (2, 0)");
        config().set("source", "snapshot_rate", "8");
        rig.tailpub("run");
        awaitEvent("a", "r4");
        sql("UPDATE b SET v = 1 WHERE id = 1");

        assertThat(awaitEvent("b", "r2").summary()).containsExactly("u1", "r1", "r2");
    }

    /** The commit waits for a replica that does not exist, and meanwhile is in the binlog but in no SELECT. */
    @Test
    void aChunkNeverUndoesACommitThatIsNotVisibleYet() throws Exception {
        useOwnServer(
                isMariaDb() ? "--rpl-semi-sync-master-wait-point=AFTER_SYNC" : "--plugin-load-add=semisync_source.so");
        String semiSync = "SET GLOBAL rpl_semi_sync_" + (isMariaDb() ? "master" : "source");
        sql("CREATE TABLE t (id int PRIMARY KEY, v int)", "INSERT INTO t VALUES (1, 0), (2, 0)");
        Child killed = start();
        sql(semiSync + "_timeout = 600000", semiSync + "_enabled = ON");
        var commit = CompletableFuture.runAsync(() -> sql("UPDATE t SET v = 1 WHERE id = 1"));
        awaitEvent("t", "u1");
        assertThat(rig.database().number("SELECT v FROM t WHERE id = 1")).isZero();

        ask(LinkRequest.Action.REFRESH, table("t"));
        awaitStatus(
                killed, status -> String.valueOf(status.tables().get(0).load()).contains("not visible yet"));

        killed.kill();
        Child publisher = rig.tailpub("run").awaitOutput("is streaming");
        sql(semiSync + "_enabled = OFF");
        commit.get();
        awaitStatus(
                publisher, status -> status.started() && status.tables().get(0).load() == null);
        assertThat(events("t").summary()).containsExactly("r1", "r2", "u1", "r1", "r2");
        assertReplayEquals("t");
    }
}
