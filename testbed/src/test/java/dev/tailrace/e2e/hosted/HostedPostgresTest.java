package dev.tailrace.e2e.hosted;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.control.link.LinkRequest;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.e2e.PublisherTest;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Connectors;
import dev.tailrace.testbed.PublisherFile;
import dev.tailrace.testbed.TopicReader;
import dev.tailrace.testbed.Wait;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Debezium's PostgreSQL connector inside tailpub. Each start costs seconds, so one story covers much. */
class HostedPostgresTest extends PublisherTest {
    private final AtomicInteger ids = new AtomicInteger(1000);

    @Test
    void losesNothingToKillsInItsSnapshotOrUnderWritesAndHaltsAtAGap() throws Exception {
        sql(
                "CREATE TABLE a (id int PRIMARY KEY, n numeric(12,2) DEFAULT 7, note text)",
                "INSERT INTO a SELECT g, g, 'loaded' FROM generate_series(1, 100) g",
                "CREATE TABLE z (id int PRIMARY KEY, card text)",
                "INSERT INTO z VALUES (1, '4111')");
        host(config())
                .set("source", "snapshot.select.statement.overrides", "public.z")
                .set(
                        "source",
                        "snapshot.select.statement.overrides.public.z",
                        "SELECT z.* FROM z, pg_advisory_xact_lock_shared(1)")
                .set("table public.z", "redact_columns", "card");
        try (Connection holdsTheSnapshot = rig.database().connect()) {
            holdsTheSnapshot.createStatement().execute("SELECT pg_advisory_lock(1)");
            Child loading = rig.tailpub("run").awaitOutput("is streaming");
            awaitStatus(loading, status -> status.tables().stream().anyMatch(table -> table.snapshotRows() > 50));
            assertThat(awaitStatus(loading, status -> true).activity()).isEqualTo("loading");
            loading.kill();
        }
        sql("DELETE FROM a WHERE id = 1");

        try (var writers = new Writers(3, this::transact)) {
            for (int kill = 0; kill < Writers.KILLS; kill++) {
                Child streaming = rig.tailpub("run").awaitOutput("is streaming");
                PublisherStatus status =
                        awaitStatus(streaming, now -> now.tables().stream().anyMatch(table -> table.updates() > 50));
                assertThat(status.tables())
                        .extracting(PublisherStatus.Table::name)
                        .containsExactly("public.a", "public.z");
                assertThat(ask(LinkRequest.Action.REFRESH, null).message())
                        .contains("cannot refresh", "--restart=snapshot");
                streaming.kill();
            }
        }
        sql(
                "TRUNCATE z",
                "INSERT INTO z VALUES (2, '4222')",
                "CREATE TABLE parted (id int PRIMARY KEY) PARTITION BY RANGE (id)",
                "CREATE TABLE later PARTITION OF parted DEFAULT",
                "INSERT INTO parted VALUES (5)",
                "CREATE TABLE whole (id int PRIMARY KEY) PARTITION BY RANGE (id)",
                "CREATE SCHEMA other",
                "CREATE TABLE other.part PARTITION OF whole DEFAULT",
                "CREATE UNLOGGED TABLE scratch AS SELECT 1 AS n",
                "CREATE TABLE keyless AS SELECT 1 AS n");
        int loaded = events("z").summary().size();
        assertThat(catchUp().err())
                .contains(
                        "public.keyless has no replica identity",
                        "public.scratch is unlogged",
                        "does not name other.part")
                .doesNotContain("public.parted");

        assertReplayEquals("a");
        assertThat(events("a").summary().stream().filter(event -> !event.startsWith("r")))
                .doesNotHaveDuplicates()
                .hasSize(1 + 4 * (ids.get() - 1000));
        assertThat(events("z").replay()).containsExactly(List.of("2", "***"));
        assertThat(events("z").summary().stream().skip(loaded)).containsExactly("t", "c2");
        assertThat(events("later").summary()).containsExactly("r5");
        assertThat(rig.kafka().topics())
                .doesNotContain(config().topic("parted"), config().topic("scratch"), config().topic("keyless"));
        sql("UPDATE keyless SET n = 2"); // Would fail, had the table been published.

        config().set("table public.later", "topic", config().topic("moved"));
        catchUp();
        assertThat(events("moved").summary()).containsExactly("r5");

        config().set("table public.a", "key", "note");
        assertThat(halt()).contains("ALTER TABLE a REPLICA IDENTITY FULL");
        config().unset("table public.a", "key");

        sql("SELECT pg_replication_slot_advance('" + slot() + "', pg_current_wal_lsn())");
        assertThat(halt()).contains("is ahead of the checkpoint", "--restart=snapshot");
    }

    @Test
    void publishesTheSameAvroValuesAsTheNativeSourceAndFreesTheLogOfAQuietTable() {
        sql("CREATE TYPE mood AS ENUM ('sad', 'glad')", """
                CREATE TABLE t (id int PRIMARY KEY, b boolean, s smallint, l bigint, r real, f float8, n numeric(30,4), v numeric,
                    t text DEFAULT 'x', y bytea, d date, t3 time(3), t6 time, tz timetz, s3 timestamp(3), s6 timestamp,
                    sz timestamptz, j jsonb, x uuid, m mood, bits bit(12), p point, a int[], ta text[])""", "CREATE SCHEMA other", "CREATE TABLE other.busy (n int)");
        host(rig.config()).set("source", "snapshot", "never");
        var own = new PublisherFile(rig.programs().folder(), rig.config().name() + "own", rig.database(), rig.kafka());
        Child hosting = rig.tailpub("run").awaitOutput("is streaming");
        sql("""
                INSERT INTO t VALUES (1, true, -2, 9007199254740993, 0.1, 1e300, 12345678901234567890123456.789, -0.000120,
                    'zß😀', '\\x00ff', '1969-12-31', '23:59:59.999', '00:00:00.000001', '12:00+02', '1969-12-31 23:59:59.999',
                    '2026-03-29 02:30:00.123456', '2026-03-29 02:30:00.123456+02', '{"k": [1]}',
                    'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'glad', B'101000000011', '(1.5,-2)', '{1,NULL}', '{a,"b c"}')""", "INSERT INTO t (id, t) VALUES (2, NULL)", "INSERT INTO other.busy VALUES (1)");
        String end = rig.database().text("SELECT pg_current_wal_lsn()");
        rig.programs().run("tailpub", "run", own.save(), "--until-caught-up").succeeded();
        hosting.await(
                "the slot to pass the other table's write",
                () -> rig.database()
                        .text("SELECT confirmed_flush_lsn >= '" + end
                                + "' FROM pg_replication_slots WHERE slot_name = 'tailrace_"
                                + rig.config().name() + "'")
                        .equals("t"));
        assertThat(hosting.stop()).isZero();

        assertThat(rows(rig.config())).hasSize(2).containsExactlyInAnyOrderElementsOf(rows(own));
    }

    private List<JsonNode> rows(PublisherFile publisher) {
        return rig.programs()
                .run("tailpub", "tail", publisher.save())
                .succeeded()
                .out()
                .lines()
                .map(line ->
                        TopicReader.json(line.getBytes(StandardCharsets.UTF_8)).at("/value/after"))
                .toList();
    }

    private static PublisherFile host(PublisherFile config) {
        return config.set("source", "type", "debezium")
                .set("source", "connector", "postgres")
                .set("source", "plugins", Connectors.install("postgres"));
    }

    /** Each transaction makes four events, two of them by changing a key, and overlaps the other writers'. */
    private void transact(Writers writers) throws Exception {
        try (Connection connection = rig.database().connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            while (writers.goOn()) {
                int id = ids.incrementAndGet();
                statement.execute("INSERT INTO a VALUES (" + id + ", 1.5, 'new')");
                statement.execute("UPDATE a SET n = NULL WHERE id = " + id);
                Wait.pause(Duration.ofMillis(10));
                statement.execute("UPDATE a SET id = -id WHERE id = " + id);
                connection.commit();
            }
        }
    }
}
