package dev.tailrace.e2e.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Proxy;
import dev.tailrace.testbed.Wait;
import java.sql.Connection;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SnapshotTest extends LoadTest {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, v int)";

    private static String rows(int count) {
        return "INSERT INTO t SELECT g, 0 FROM generate_series(1, " + count + ") g";
    }

    private void assertSameRows(String table) {
        assertThat(Set.copyOf(events(table).replay())
                        .equals(Set.copyOf(rig.database().rows("SELECT * FROM " + table))))
                .as(table)
                .isTrue();
    }

    @Test
    void loadsEveryKindOfKeyOnceAndWithAGrantOnAPartitionedRootAlone() {
        String role = "reader_" + rig.database().name();
        String series = " FROM generate_series(1, 3000) g";
        sql(
                "CREATE TABLE composite (a int, b text, PRIMARY KEY (b, a))",
                "INSERT INTO composite SELECT g % 7, g / 7" + series,
                "CREATE TABLE texts (k text COLLATE \"C\" PRIMARY KEY)",
                "INSERT INTO texts SELECT (ARRAY['é', 'E', '''', ' ', '😀'])[1 + g % 5] || g" + series,
                "CREATE TABLE uuids (k uuid PRIMARY KEY)",
                "INSERT INTO uuids SELECT md5(g::text)::uuid" + series,
                "CREATE TABLE skewed (k bigint PRIMARY KEY)",
                "INSERT INTO skewed SELECT g" + series
                        + " UNION ALL VALUES (9223372036854775807), (-9223372036854775807)",
                "DELETE FROM skewed WHERE k BETWEEN 10 AND 2900",
                "CREATE TABLE bag (v int)",
                "ALTER TABLE bag REPLICA IDENTITY FULL",
                "INSERT INTO bag SELECT g % 10" + series,
                "CREATE TABLE parts (id int PRIMARY KEY, v text) PARTITION BY RANGE (id)",
                "CREATE TABLE low PARTITION OF parts FOR VALUES FROM (0) TO (2000) PARTITION BY HASH (id)",
                "CREATE TABLE low0 PARTITION OF low FOR VALUES WITH (MODULUS 2, REMAINDER 0)",
                "CREATE TABLE low1 PARTITION OF low FOR VALUES WITH (MODULUS 2, REMAINDER 1)",
                "CREATE TABLE rest (v text, id int PRIMARY KEY)",
                "ALTER TABLE parts ATTACH PARTITION rest DEFAULT",
                "INSERT INTO parts SELECT g, 'v' || g" + series,
                "CREATE ROLE " + role + " LOGIN REPLICATION",
                "GRANT SELECT ON composite, texts, uuids, skewed, bag, parts TO " + role,
                "CREATE PUBLICATION theirs FOR TABLE composite, texts, uuids, skewed, bag, parts WITH (publish_via_partition_root)");
        config().set("source", "user", role)
                .set("source", "publication", "theirs")
                .set("source", "snapshot_readers", "3");

        catchUp();

        for (String table : List.of("composite", "texts", "uuids", "skewed", "bag", "parts")) {
            assertThat(events(table).records()).as(table).hasSize((int)
                    rig.database().number("SELECT count(*) FROM " + table));
            if (!table.equals("bag")) assertSameRows(table);
        }
        assertThat(verify(0)).hasSize(6);
    }

    @Test
    void loadsAndVerifiesMoreHugeRowsThanFitInMemory() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, body text)",
                "INSERT INTO t SELECT g, repeat('x', CASE WHEN g > 2000 THEN 900000 ELSE 1 END) FROM generate_series(1, 2200) g");
        rig.programs().setEnvironment("TAILRACE_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xmx128m");
        rig.catchUp();
        JsonNode report = verify(0).get("t");
        assertThat(List.of(report.get("rows").asInt(), report.get("messages").asInt()))
                .containsOnly(2200);
    }

    @Test
    void goesOnAfterAKillWithUnacknowledgedRows() {
        sql(TABLE, rows(6000));
        config().set("source", "snapshot_rate", "1000");
        Proxy kafka = proxyKafka();
        Child publisher = launch();
        rig.reader("t").await(500);
        kafka.holdReplies();
        awaitLoad(publisher, load -> load.rows() > 0);
        publisher.kill();
        kafka.heal();
        sql("DELETE FROM t WHERE id = 1", "UPDATE t SET v = 1 WHERE id = 6000");
        config().unset("source", "snapshot_rate");

        assertThat(catchUp().err()).contains("Loaded public.t");

        assertSameRows("t");
        assertThat(events("t").summary()).contains("d1").doesNotHaveDuplicates();
    }

    @Test
    void keepsToItsRateShowsProgressAndLetsTheStreamAndTheSlotGoOn() throws Exception {
        sql(TABLE, rows(100_000), "ANALYZE t", DONE);
        config().set("source", "snapshot_rate", "1000");
        long startNanos = System.nanoTime();
        Child publisher = launch();
        PublisherStatus.Load load = awaitLoad(publisher, now -> now.rows() >= 1000);
        assertThat(load.rows()).isLessThan(500 + (System.nanoTime() - startNanos) / 1_000_000);
        assertThat(load.estimatedRows()).isEqualTo(100_000);
        assertThat(load.secondsLeft()).isGreaterThan(30);

        // This lock conflicts with every other but ACCESS SHARE.
        Connection lock = begin("LOCK t IN EXCLUSIVE MODE");
        long rowsBefore = awaitLoad(publisher, now -> now.rows() > 0).rows();
        awaitLoad(publisher, now -> now.rows() > rowsBefore + 1500);
        lock.rollback();
        String written = rig.database().text("SELECT pg_current_wal_insert_lsn()");
        settle();
        Wait.until(
                "the slot to move",
                () -> rig.database()
                                .number("SELECT count(*) FROM pg_replication_slots WHERE slot_name = '" + slot()
                                        + "' AND confirmed_flush_lsn > '" + written + "'")
                        == 1);

        assertThat(awaitLoad(publisher, now -> now.rows() > 0).step()).isEqualTo("reading");
        assertThat(rig.database().number("SELECT n_tup_upd + n_tup_del FROM pg_stat_user_tables WHERE relname = 't'"))
                .isZero();
    }

    /** Table a is three chunks, a second apart. So b is read early on, and changed before its turn. */
    @Test
    void aTableThatIsReadAheadOfItsTurnKeepsTheChangesMadeMeanwhile() {
        sql(
                "CREATE TABLE a AS SELECT generate_series(1, 670) id",
                "ALTER TABLE a ADD PRIMARY KEY (id)",
                "CREATE TABLE b (id int PRIMARY KEY, v int)",
                "INSERT INTO b SELECT generate_series(1, 3), 0");
        config().set("source", "snapshot_rate", "150");
        Child publisher = launch();
        awaitLoad(publisher, load -> load.rows() > 300);
        sql("UPDATE b SET v = 1 WHERE id = 1", "DELETE FROM b WHERE id = 2");

        awaitEvent("b", "r3");
        awaitEvent("b", "d2");
        assertSameRows("a");
        assertSameRows("b");
    }

    @Test
    void survivesARewriteADefaultAndWritesInTheMiddle() throws Exception {
        sql(TABLE, rows(12_000), "DELETE FROM t WHERE id % 2 = 0", DONE);
        config().set("source", "snapshot_rate", "1500");
        Child publisher = launch();
        try (var writes = keepRunning("UPDATE t SET v = v + 1 WHERE id = (SELECT (random() * 12000)::int)")) {
            awaitLoad(publisher, load -> load.rows() > 500);
            sql("ALTER TABLE t ADD COLUMN c int DEFAULT 7", "VACUUM FULL t");
            awaitLoaded(publisher);
        }
        settle();
        assertSameRows("t");
    }

    @Test
    void keepsTheAdviceToRefreshWhenAColumnIsAddedInTheMiddle() {
        sql(TABLE, rows(4000));
        config().set("source", "snapshot_rate", "1000");
        Child publisher = launch();
        awaitLoad(publisher, load -> load.rows() > 0);
        sql("ALTER TABLE t ADD COLUMN c int DEFAULT 7");
        assertThat(awaitLoaded(publisher).tables().get(0).schemaChange()).contains("added c", "refresh");
        assertThat(events("t").summary()).hasSize(4000).doesNotHaveDuplicates();
    }

    @Test
    void loadsANewlyIncludedTableAloneWithWhatAnOpenTransactionWroteBefore() throws Exception {
        sql(TABLE, rows(2), "CREATE TABLE later (id int PRIMARY KEY)", "INSERT INTO later VALUES (1)");
        config().set("source", "include", "public.t");
        catchUp();
        Connection open = begin("INSERT INTO later VALUES (2)");
        config().set("source", "include", "public.t, public.later");
        Child publisher = launch();
        awaitLoad(publisher, load -> load.step().contains("transactions that are writing"));
        open.commit();
        awaitLoaded(publisher);
        assertReplayEquals("later");
        assertThat(events("t").summary()).containsExactly("r1", "r2");
    }
}
