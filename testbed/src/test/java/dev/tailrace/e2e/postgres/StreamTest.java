package dev.tailrace.e2e.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.control.Health;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.e2e.Events;
import dev.tailrace.e2e.SharedServers;
import dev.tailrace.testbed.AvroReader;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StreamTest extends EverySetUpTest {
    @Test
    void publishesTheSnapshotAndEveryKindOfChangeOfTheNamedTablesOnly() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, v text)",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b')",
                "CREATE TABLE tmp_x (id int)");
        config().set("source", "exclude", "public.tmp_*");
        Child publisher = start();
        sql(
                "INSERT INTO t VALUES (3, 'c')",
                "UPDATE t SET v = 'B' WHERE id = 2",
                "UPDATE t SET id = 4 WHERE id = 3",
                "DELETE FROM t WHERE id = 1",
                "INSERT INTO tmp_x VALUES (1)",
                "TRUNCATE t",
                "INSERT INTO t VALUES (5, 'e')");

        assertThat(awaitEvent("t", "c5").summary())
                .containsExactly("r1", "r2", "c3", "u2", "d3", "c4", "d1", "t", "c5");
        PublisherStatus status =
                awaitStatus(publisher, now -> now.tables().get(0).inserts() == 2 && now.lagBytes() == 0);
        assertThat(status.health()).isEqualTo(Health.GREEN);
        assertThat(status.tables())
                .singleElement()
                .satisfies(table -> assertThat(
                                List.of(table.snapshotRows(), table.updates(), table.deletes(), table.truncates()))
                        .containsExactly(2L, 2L, 1L, 1L));
        assertThat(rig.kafka().topics()).doesNotContain(config().topic("tmp_x"));
        assertThat(publisher.stop()).isZero();
        assertThat(rig.tailpub("tail").succeeded().out().lines())
                .hasSize(11)
                .first()
                .asString()
                .contains("\"after\":{\"id\":1,\"v\":\"a\"}");
    }

    @Test
    void tailCountsMessagesAndNotTheOffsetsThatCommitsTake() {
        sql("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t SELECT generate_series(1, 20)");
        start();
        awaitEvent("t", "r20");
        for (int id = 21; id <= 24; id++) {
            sql("INSERT INTO t VALUES (" + id + ")");
            awaitEvent("t", "c" + id);
        }
        for (int last : new int[] {0, 1, 6, 26}) {
            assertThat(rig.tailpub("tail", "--last=" + last).succeeded().out().lines())
                    .map(line -> Integer.valueOf(line.replaceFirst(".*?\"id\":(\\d+).*", "$1")))
                    .isEqualTo(IntStream.rangeClosed(Math.max(1, 25 - last), 24)
                            .boxed()
                            .toList());
        }
    }

    @Test
    void rowsThatShareAnLsnComeOnceAcrossAKillInTheMiddleOfTheirTransaction() {
        int rows = 150_000;
        sql("CREATE TABLE t (id int PRIMARY KEY)");
        catchUp();
        sql("COPY t FROM PROGRAM 'seq 1 " + rows + "'");
        // A transaction is split after a third of this.
        config().set("target", "transaction.timeout.ms", "600");
        Child publisher = rig.tailpub("run").awaitOutput("is streaming");
        PublisherStatus status =
                awaitStatus(publisher, now -> now.tables().get(0).inserts() > 0);
        publisher.kill();
        assertThat(status.position()).as("a position inside a transaction").contains(":");
        config().unset("target", "transaction.timeout.ms");
        catchUp();

        assertThat(events("t").summary())
                .isEqualTo(
                        IntStream.rangeClosed(1, rows).mapToObj(id -> "c" + id).toList());
    }

    @Test
    void aRowWrittenBeforeTheCheckpointButCommittedAfterItArrives() throws SQLException {
        sql("CREATE TABLE t (id int PRIMARY KEY)");
        Child publisher = start();
        try (Connection slow = rig.database().connect()) {
            slow.setAutoCommit(false);
            slow.createStatement().execute("INSERT INTO t VALUES (1)");
            sql("INSERT INTO t VALUES (2)");
            awaitEvent("t", "c2");
            publisher.stop();
            slow.commit();
        }
        sql("BEGIN; SET LOCAL synchronous_commit = off; INSERT INTO t VALUES (3); COMMIT");
        catchUp();

        assertThat(events("t").summary()).containsExactly("c2", "c1", "c3");
    }

    @Test
    void aQuietTablePinsNoLogAndTheAdvancedSlotIsNoGap() {
        sql("CREATE TABLE t (id int PRIMARY KEY)", "CREATE TABLE noise (x int)");
        config().set("source", "include", "public.t");
        Child publisher = start();
        sql("INSERT INTO noise SELECT generate_series(1, 1000)");
        try (Database other = SharedServers.postgres(
                        setUp == SetUp.NEWEST_AS_OWNER ? PostgresServer.DEFAULT_VERSION : "14")
                .createDatabase()) {
            other.execute("CREATE TABLE noise AS SELECT generate_series(1, 1000)");
        }
        String end = rig.database().text("SELECT pg_current_wal_lsn()");
        publisher.await("the slot to let go of the log", () -> {
            sql("CHECKPOINT");
            return rig.database()
                            .number(
                                    "SELECT count(*) FROM pg_replication_slots WHERE slot_name = '%s' AND restart_lsn >= '%s'"
                                            .formatted(slot(), end))
                    == 1;
        });
        publisher.kill();
        sql("INSERT INTO t VALUES (1)");
        catchUp();

        assertThat(events("t").summary()).containsExactly("c1");
    }

    @Test
    void aSpilledTransactionSendsNothingBeforeItsCommitAndNothingThatItRolledBack() throws SQLException {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, v text)",
                "ALTER DATABASE " + rig.database().name() + " SET logical_decoding_work_mem = '64kB'");
        start();
        try (Connection writer = rig.database().connect()) {
            writer.setAutoCommit(false);
            writer.createStatement().execute("""
                    INSERT INTO t SELECT g, repeat('k', 100) FROM generate_series(1, 700) g;
                    SAVEPOINT x;
                    INSERT INTO t SELECT g, repeat('r', 100) FROM generate_series(1001, 1700) g;
                    ROLLBACK TO x;
                    INSERT INTO t VALUES (9999, 'last')""");
            sql("INSERT INTO t VALUES (0, 'meanwhile')");
            assertThat(awaitEvent("t", "c0").summary()).containsExactly("c0");
            writer.commit();
        }

        assertThat(awaitEvent("t", "c9999").summary()).hasSize(702);
        assertReplayEquals("t");
    }

    @Test
    void anUnchangedLargeValueIsRereadTakenFromTheOldRowOrMarkedUnavailable() {
        String body = "x".repeat(9000);
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, n int, body text)",
                "ALTER TABLE t ALTER body SET STORAGE EXTERNAL",
                "CREATE TABLE many (k text, at timestamp, n int, body bytea, PRIMARY KEY (at, k))",
                "ALTER TABLE many ALTER body SET STORAGE EXTERNAL",
                "INSERT INTO many SELECT 'it''s ?' || g, '2020-01-01', 0, repeat(md5(g::text), 200 + g)::bytea FROM generate_series(1, 300) g");
        catchUp();
        sql(
                "INSERT INTO t VALUES (1, 0, repeat('x', 9000))",
                "UPDATE t SET n = 1",
                "UPDATE t SET id = 2",
                "UPDATE many SET n = 1");
        Child publisher = start();
        awaitEvent("t", "c2");
        sql(
                "ALTER TABLE t REPLICA IDENTITY FULL",
                "UPDATE t SET n = 2",
                "UPDATE t SET body = NULL",
                "INSERT INTO t VALUES (9)");

        List<JsonNode> events = awaitEvent("t", "c9").envelopes();
        assertThat(events.get(1).at("/after/body").isNull()).isTrue();
        assertThat(events.get(1).get("unavailable")).hasToString("[\"body\"]");
        assertThat(events.get(3).at("/after/body").asText()).isEqualTo(body);
        assertThat(events.get(3).get("reread")).hasToString("[\"body\"]");
        assertThat(events.get(4).at("/after/body").asText()).isEqualTo(body);
        assertThat(events.get(4).hasNonNull("reread")).isFalse();
        assertThat(events.get(5).at("/after/body").isNull()).isTrue();
        assertThat(events.get(5).hasNonNull("unavailable")).isFalse();
        assertThat(events("many").replay().stream().map(row -> row.get(0) + row.get(2) + row.get(3)))
                .containsExactlyInAnyOrderElementsOf(
                        rig
                                .database()
                                .rows("SELECT k || n || translate(encode(body, 'base64'), E'\\n', '') FROM many")
                                .stream()
                                .map(row -> row.get(0))
                                .toList());
        assertThat(publisher.err()).doesNotContain("Reconnecting");
    }

    @Test
    void eachReplicaIdentityGivesAnInsertAndItsDeleteTheSameKey() {
        sql(
                "CREATE TABLE by_index (id int PRIMARY KEY, email text NOT NULL UNIQUE)",
                "ALTER TABLE by_index REPLICA IDENTITY USING INDEX by_index_email_key",
                "CREATE TABLE whole (v text, id int PRIMARY KEY)",
                "ALTER TABLE whole REPLICA IDENTITY FULL",
                "CREATE TABLE keyless (v int)",
                "ALTER TABLE keyless REPLICA IDENTITY FULL",
                "CREATE TABLE journal (v int)",
                "INSERT INTO journal VALUES (1)",
                "CREATE TABLE gone (id int PRIMARY KEY)",
                "ALTER TABLE gone REPLICA IDENTITY FULL");
        config().set("table public.journal", "insert_only", "yes");
        catchUp();
        sql(
                "INSERT INTO by_index VALUES (1, 'a@x')",
                "DELETE FROM by_index",
                "INSERT INTO whole VALUES ('old', 1)",
                "DELETE FROM whole",
                "INSERT INTO keyless VALUES (1)",
                "UPDATE keyless SET v = 2",
                "UPDATE journal SET v = 7",
                "INSERT INTO journal VALUES (2)",
                "INSERT INTO gone VALUES (1)",
                "DROP TABLE gone");
        catchUp();

        assertThat(keys("by_index")).containsOnly("{\"email\":\"a@x\"}").hasSize(3);
        assertThat(keys("whole")).containsOnly("{\"id\":1}").hasSize(3);
        assertThat(events("whole").summary()).containsExactly("cold", "dold");
        assertThat(keys("keyless")).containsOnlyNulls();
        assertThat(events("keyless").envelopes().get(1).at("/before/v").asInt()).isEqualTo(1);
        assertThat(events("journal").summary()).containsExactly("r1", "c2");
        assertThat(keys("gone")).containsExactly("{\"id\":1}");
    }

    @Test
    void aPartitionsMissingIdentityAndItsSilentChangesAreReported() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, v text) PARTITION BY RANGE (id)",
                "CREATE TABLE t1 PARTITION OF t FOR VALUES FROM (0) TO (10)",
                "ALTER TABLE t REPLICA IDENTITY FULL",
                "CREATE TABLE t2 (id int PRIMARY KEY, v text)",
                "INSERT INTO t2 VALUES (15, 'already here')");
        config().set("source", "include", "public.t");
        Child publisher = start();
        assertThat(rig.tailpub("check").succeeded().out())
                .contains("Partition public.t1 lacks", "\"t1\" REPLICA IDENTITY FULL");
        sql("INSERT INTO t VALUES (1, 'a')", "UPDATE t SET v = 'b'", "DELETE FROM t", "INSERT INTO t VALUES (2, 'c')");

        Events events = awaitEvent("t", "c2");
        assertThat(events.summary()).containsExactly("c1", "u1", "d1", "c2");
        assertThat(events.envelopes().get(2).get("unavailable").toString()).contains("v");
        sql("TRUNCATE t1");
        assertThat(awaitStatus(publisher, status -> status.health() == Health.YELLOW)
                        .concerns())
                .singleElement()
                .asString()
                .contains("truncated", "refresh");
        sql("ALTER TABLE t ATTACH PARTITION t2 FOR VALUES FROM (10) TO (20)");
        awaitStatus(publisher, status -> status.concerns().toString().contains("attached"));
    }

    @Test
    void aTableMadeLaterIsAddedAndLoadedUnlessThatWouldBreakItsWrites() {
        sql("CREATE TABLE first (id int PRIMARY KEY)");
        config().set("source", "snapshot", "never");
        Child publisher = start();
        sql(
                "BEGIN; CREATE TABLE later (id int PRIMARY KEY); INSERT INTO later VALUES (1); CREATE TABLE nokey (v int); INSERT INTO nokey VALUES (1); COMMIT");
        prepare();
        awaitEvent("later", "r1");
        sql("INSERT INTO later VALUES (2)", "UPDATE nokey SET v = 2");

        assertThat(awaitEvent("later", "c2").summary()).containsExactly("r1", "c2");
        PublisherStatus status = awaitStatus(publisher, now -> now.concerns().size() == 1);
        assertThat(status.health()).isEqualTo(Health.YELLOW);
        assertThat(status.concerns().get(0)).contains("public.nokey", "REPLICA IDENTITY FULL");
    }

    @Test
    void eachRowHasTheColumnsOfItsOwnTimeAndTheChangeIsShown() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, a int, twice int GENERATED ALWAYS AS (a * 2) STORED)",
                "INSERT INTO t (id, a) VALUES (0, 4)");
        config().set("format", "encoding", "avro");
        catchUp();
        sql(
                "INSERT INTO t (id, a) VALUES (1, 5)",
                "ALTER TABLE t ADD COLUMN c int NOT NULL DEFAULT 7",
                "INSERT INTO t (id, a) VALUES (2, 6)",
                "ALTER TABLE t RENAME a TO b",
                "ALTER TABLE t DROP twice",
                "INSERT INTO t VALUES (3, 7, 1)",
                "ALTER TABLE t ALTER c TYPE bigint USING c * 100",
                "INSERT INTO t VALUES (4, 8, 5000000000)");
        Child publisher = start();

        PublisherStatus status = awaitStatus(
                publisher,
                now -> now.tables().get(0).inserts() == 4
                        && String.valueOf(now.tables().get(0).schemaChange()).contains("bigint"));
        assertThat(status.tables().get(0).schemaChange()).contains("changed c from integer to bigint", "refresh");
        boolean sendsGenerated = rig.database().number("SHOW server_version_num") >= 180000;
        try (var avro = new AvroReader(rig.kafka(), config().name())) {
            assertThat(events("t").records().stream()
                            .map(record ->
                                    avro.decode(record.value()).get("after").toString()))
                    .containsExactly(
                            "{\"id\": 0, \"a\": 4" + (sendsGenerated ? ", \"twice\": 8}" : "}"),
                            "{\"id\": 1, \"a\": 5" + (sendsGenerated ? ", \"twice\": 10}" : "}"),
                            "{\"id\": 2, \"a\": 6" + (sendsGenerated ? ", \"twice\": 12" : "") + ", \"c\": 7}",
                            "{\"id\": 3, \"b\": 7, \"c\": 1}",
                            "{\"id\": 4, \"b\": 8, \"c\": 5000000000}");
        }
    }

    private List<String> keys(String table) {
        return events(table).records().stream()
                .map(record -> record.key() == null ? null : new String(record.key(), UTF_8))
                .toList();
    }
}
