package dev.tailrace.e2e.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.MySqlServer;
import dev.tailrace.testbed.TopicReader;
import dev.tailrace.testbed.Wait;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class StreamTest extends MySqlTest {
    @Test
    void publishesWhatWasCommittedHoweverItWasLogged() {
        MySqlServer server = useOwnServer();
        for (String table : List.of("plain", "packed", "saved", "emptied", "xa", "last"))
            sql("CREATE TABLE " + table + " (id int PRIMARY KEY, v text)");
        sql(
                "CREATE TABLE doc (id int PRIMARY KEY, other json, j json)",
                "CREATE TABLE huge (id int PRIMARY KEY, v longtext)");
        sql(
                "CREATE DATABASE other",
                "CREATE TABLE other.log (n int) ENGINE = MyISAM",
                "CREATE TABLE other.notes (n int, v text)");
        rig.kafka().createTopic(config().topic("huge"), 1, Map.of("max.message.bytes", "40000000"));
        config().set("target", "max.request.size", "40000000");
        Child publisher = start();

        writePlain();
        writeCompressed();
        writeRolledBack();
        if (!isMariaDb()) writeJson();
        sql(
                "INSERT INTO emptied VALUES (1, 'a')",
                "/* TRUNCATE plain */ truncate table `emptied`",
                "INSERT INTO emptied VALUES (2, 'b')");
        sql("XA START 'a'", "INSERT INTO xa VALUES (1, '')", "XA END 'a'", "XA PREPARE 'a'", "XA ROLLBACK 'a'");
        sql(
                "XA START 'a', 'é', 7",
                "INSERT INTO xa VALUES (2, '')",
                "XA END 'a', 'é', 7",
                "XA PREPARE 'a', 'é', 7",
                "XA COMMIT 'a', 'é', 7");
        sql("INSERT INTO huge VALUES (1, REPEAT('x', 17000000))");
        sql("CREATE TABLE copied (id int PRIMARY KEY) SELECT 5 AS id", "INSERT INTO last VALUES (1, '')");
        awaitEvent("last", "c1");
        server.restart();
        sql("INSERT INTO last VALUES (2, '')");

        assertThat(awaitEvent("last", "c2").summary()).containsExactly("c1", "c2");
        assertThat(events("plain").summary()).containsExactly("c1", "c2", "u1", "d2", "c3", "d1", "c4", "c5");
        assertThat(events("packed").summary()).containsExactly("c1", "c2", "u1", "d2");
        assertThat(events("saved").summary()).containsExactly("c1", "c3", "c4", "c6");
        assertThat(events("emptied").summary()).containsExactly("c1", "t", "c2");
        assertThat(events("xa").summary()).containsExactly("c2");
        assertThat(rows("huge").get(0).get("v").asText().length()).isEqualTo(17_000_000);
        assertThat(events("copied").summary()).startsWith("c5");
        List.of("plain", "packed", "saved", "emptied").forEach(this::assertReplayEquals);
        if (!isMariaDb()) checkJson();
        JsonNode source = events("plain").envelopes().get(0).get("source");
        assertThat(source.get("db").asText()).isEqualTo(rig.database().name());
        assertThat(source.get("gtid").asText()).isNotEmpty();
        assertThat(publisher.err()).doesNotContain("Looking for");
        awaitStatus(publisher, status -> status.lagBytes() == 0);
    }

    private void writePlain() {
        sql("BEGIN", "INSERT INTO plain VALUES (1, 'a'), (2, 'b')", "UPDATE plain SET v = 'c' WHERE id = 1", "COMMIT");
        sql(
                "UPDATE plain SET id = 3 WHERE id = 2",
                "FLUSH BINARY LOGS",
                "SET GLOBAL binlog_checksum = NONE",
                "DELETE FROM plain WHERE id = 1");
        sql(
                "SET GLOBAL binlog_checksum = CRC32",
                isMariaDb() ? "SET gtid_domain_id = 9" : "SET gtid_next = 'AUTOMATIC:tagged'",
                "INSERT INTO plain VALUES (4, 'd')");
        sql(
                "SET binlog_format = STATEMENT",
                "INSERT INTO other.notes SELECT id, v FROM plain",
                "UPDATE other.notes SET n = 1");
        sql(
                "SET binlog_row_image = MINIMAL",
                "BEGIN",
                "UPDATE other.notes SET n = 2",
                "INSERT INTO plain VALUES (5, 'e')",
                "COMMIT");
    }

    private void writeCompressed() {
        sql(
                isMariaDb()
                        ? "SET GLOBAL log_bin_compress = ON, GLOBAL log_bin_compress_min_len = 10"
                        : "SET binlog_transaction_compression = ON",
                "INSERT INTO packed VALUES (1, REPEAT('a', 5000)), (2, REPEAT('b', 5000))",
                "UPDATE packed SET v = REPEAT('c', 5000) WHERE id = 1",
                "DELETE FROM packed WHERE id = 2");
    }

    /** A write that cannot be rolled back makes the server log rows that were. */
    private void writeRolledBack() {
        // With GTIDs, MySQL allows no such write.
        String stubborn = isMariaDb() ? "INSERT INTO other.log VALUES (1)" : "DO 0";
        sql(
                "BEGIN",
                "INSERT INTO saved VALUES (1, '')",
                "SAVEPOINT `One`",
                "INSERT INTO saved SELECT 100 + n, REPEAT('x', 9000) FROM " + MySqlServer.numbers(1000),
                stubborn,
                "ROLLBACK TO one",
                "INSERT INTO saved VALUES (3, '')",
                "SAVEPOINT two",
                "INSERT INTO saved VALUES (4, '')",
                "COMMIT");
        sql("BEGIN", "INSERT INTO saved VALUES (5, '')", stubborn, "CREATE TEMPORARY TABLE scrap (n int)", "ROLLBACK");
        sql(
                "BEGIN",
                "SAVEPOINT first",
                "INSERT INTO saved VALUES (7, '')",
                stubborn,
                "ROLLBACK TO first",
                "INSERT INTO saved VALUES (6, '')",
                "COMMIT");
    }

    private void writeJson() {
        sql(
                "INSERT INTO doc VALUES (1, '[]', JSON_OBJECT('a', REPEAT('x', 200), 'b', 'gone', 'c', REPEAT('y', 200)))",
                "UPDATE doc SET j = JSON_SET(j, '$.a', 'z')",
                "UPDATE doc SET j = JSON_REMOVE(j, '$.b')",
                "SET binlog_row_value_options = 'PARTIAL_JSON'",
                "UPDATE doc SET j = JSON_REPLACE(j, '$.c', 'w')",
                "INSERT INTO doc VALUES (2, NULL, JSON_ARRAY(REPEAT('q', 70000), 18446744073709551615, CAST(1.50 AS DECIMAL(3,2))))",
                "INSERT INTO doc VALUES (3, '1', JSON_OBJECT('pad', REPEAT('p', 900), 'a.\"b', JSON_ARRAY(1, 2, JSON_OBJECT('é', 3), 4)))",
                """
                UPDATE doc SET j = JSON_SET(JSON_REMOVE(j, '$."a.\\\\"b"[0]'), '$."a.\\\\"b"[last-1]."é"', 5, '$."a.\\\\"b"[9]', 6, '$.new', 7, '$.A', 8)
                WHERE id = 3""");
    }

    private void checkJson() {
        List<String> documents = rows("doc").stream()
                .map(row -> row.get("j").asText().replaceAll("(\\w)\\1{99,}", "$1+"))
                .toList();
        assertThat(documents)
                .containsExactly(
                        "{\"a\":\"x+\",\"b\":\"gone\",\"c\":\"y+\"}",
                        "{\"a\":\"z\",\"b\":\"gone\",\"c\":\"y+\"}",
                        "{\"a\":\"z\",\"c\":\"y+\"}",
                        "{\"a\":\"z\",\"c\":\"w\"}",
                        "[\"q+\",18446744073709551615,1.50]",
                        "{\"pad\":\"p+\",\"a.\\\"b\":[1,2,{\"é\":3},4]}",
                        "{\"A\":8,\"new\":7,\"pad\":\"p+\",\"a.\\\"b\":[2,{\"é\":5},4,6]}");
    }

    @Test
    void preparedTransactionsAndDefinitionsOutlastAKill() {
        useSharedServer();
        sql(
                "CREATE TABLE xa (id int PRIMARY KEY)",
                "CREATE TABLE t (id int PRIMARY KEY, a int, b int)",
                "CREATE TABLE emptied (id int PRIMARY KEY)");
        sql(
                "CREATE TABLE remade (id int PRIMARY KEY)",
                "INSERT INTO remade VALUES (1)",
                "INSERT INTO emptied VALUES (1)");
        sql("XA START 'early'", "INSERT INTO xa VALUES (5)", "XA END 'early'", "XA PREPARE 'early'");
        sql("FLUSH BINARY LOGS");
        config().set("source", "exclude", table("_*"));
        Child killed = start();
        sql("XA START 'a'", "INSERT INTO xa VALUES (1)", "XA END 'a'", "XA PREPARE 'a'", "XA ROLLBACK 'a'");
        sql("XA START 'b'", "INSERT INTO xa VALUES (2)", "XA END 'b'", "XA PREPARE 'b'");
        sql("INSERT INTO xa VALUES (3)");
        awaitEvent("xa", "c3");
        killed.kill();

        sql("FLUSH BINARY LOGS", "XA COMMIT 'b'");
        sql("XA START 'c'", "INSERT INTO xa VALUES (4)", "XA END 'c'", "XA COMMIT 'c' ONE PHASE", "XA COMMIT 'early'");
        String user = "u" + rig.database().name();
        sql(
                "INSERT INTO t VALUES (1, 10, 20)",
                "CREATE TABLE _t_new (id int PRIMARY KEY, b int, a int, d date DEFAULT (CURDATE()))",
                "INSERT INTO _t_new (id, a, b) SELECT id, a, b FROM t",
                "RENAME TABLE t TO _t_old, _t_new TO t",
                "INSERT INTO t (id, a, b, d) VALUES (2, 11, 21, '1970-01-03')",
                "DROP TABLE _t_old",
                "CREATE USER " + user + " IDENTIFIED BY 'first-secret'",
                "ALTER USER " + user + " IDENTIFIED BY 'second-secret'"
                        + (isMariaDb() ? "" : " RETAIN CURRENT PASSWORD"));
        sql(
                "TRUNCATE emptied",
                "DROP TABLE remade",
                "CREATE TABLE remade (id int PRIMARY KEY)",
                "INSERT INTO remade VALUES (2)");
        rig.programs().setEnvironment("TAILRACE_DEBUG", "1");
        Child restarted = catchUp();

        assertThat(events("xa").summary()).containsExactly("c3", "c2", "c4", "c5");
        assertThat(rows("t")).hasToString("[{\"id\":1,\"a\":10,\"b\":20}, {\"id\":2,\"b\":21,\"a\":11,\"d\":2}]");
        assertThat(events("emptied").summary()).containsExactly("r1", "t");
        assertReplayEquals("remade");
        assertThat(restarted.err()).doesNotContain("-secret", "IDENTIFIED");
    }

    /** The transaction is larger than the heap, and takes longer than a batch may. Its last row halts, so that no kill is too late. */
    @Test
    void aKillInsideACompressedTransactionLosesAndRepeatsNothing() {
        MySqlServer server = useOwnServer();
        int rows = 7_000;
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, v text)",
                "CREATE TABLE halts (d date PRIMARY KEY)",
                "CREATE TABLE _other (id int)");
        config().set("source", "exclude", table("_*"))
                .set("target", "transaction.timeout.ms", "750")
                .set("format", "encoding", "avro");
        rig.programs().setEnvironment("TAILRACE_JAVA_OPTS", "-Xmx96m -XX:TieredStopAtLevel=1");
        Child killed = start();
        Database behind = promotedReplica(server);
        server.admin()
                .execute(
                        isMariaDb()
                                ? "SET GLOBAL log_bin_compress = ON"
                                : "SET GLOBAL binlog_transaction_compression = ON");
        sql(
                "BEGIN",
                "INSERT INTO _other VALUES (1), (2)",
                "INSERT INTO t SELECT n, REPEAT('a', 20000) FROM " + MySqlServer.numbers(rows),
                "INSERT IGNORE INTO halts VALUES ('0000-00-00')",
                "COMMIT");
        var published = new AtomicInteger();
        try (var reader = new TopicReader(rig.kafka(), config().topic("t"))) {
            Wait.until("a first batch", () -> published.addAndGet(reader.poll().count()) > 0);
        }
        killed.kill();
        config().set("source", "url", behind.url());
        assertThat(halt()).contains("lacks transaction", "a part was published");
        config().set("source", "url", rig.database().url())
                .set("source", "exclude", table("_*") + "," + table("halts"))
                .set("target", "transaction.timeout.ms", "60000");
        catchUp();

        var keys = new ArrayList<String>();
        try (var reader = new TopicReader(rig.kafka(), config().topic("t"))) {
            reader.drainSettled(record -> keys.add(HexFormat.of().formatHex(record.key())));
        }
        assertThat(keys.size()).isEqualTo(rows);
        assertThat(Set.copyOf(keys).size()).isEqualTo(rows);
    }

    /** It has all that the primary has now, and then two transactions of its own. */
    private Database promotedReplica(MySqlServer primary) {
        MySqlServer replica = rig.own(MySqlServer.launch(flavor));
        replica.follow(primary);
        Wait.until(
                "the replica",
                () -> replica.admin()
                                .number("SELECT COUNT(*) FROM information_schema.tables WHERE table_name = '_other'")
                        == 1);
        Database promoted = replica.database(rig.database().name());
        promoted.execute("STOP REPLICA", "INSERT INTO t VALUES (-1, '')", "INSERT INTO t VALUES (-2, '')");
        return promoted;
    }
}
