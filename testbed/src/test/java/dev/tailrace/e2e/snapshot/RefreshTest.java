package dev.tailrace.e2e.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.Health;
import dev.tailrace.control.link.LinkRequest.Action;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.e2e.Events;
import dev.tailrace.e2e.SharedServers;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.PostgresServer;
import dev.tailrace.testbed.PublisherFile;
import dev.tailrace.testbed.TopicReader;
import dev.tailrace.testbed.Wait;
import java.sql.Connection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RefreshTest extends LoadTest {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY, v text)";

    private static String rows(int count) {
        return "INSERT INTO t SELECT g, 'first' FROM generate_series(1, " + count + ") g";
    }

    @Test
    void aSnapshotAfterAGapRetractsWhatWasDeletedInIt() {
        sql(TABLE, rows(6), "CREATE TABLE emptied (id int PRIMARY KEY)", "INSERT INTO emptied VALUES (1)");
        config().set("target", "partitions", "3").set("target", "topic_settings", "cleanup.policy=compact");
        catchUp();
        sql("TRUNCATE t", rows(4), "DELETE FROM t WHERE id = 4");
        catchUp();
        sql(
                "SELECT pg_drop_replication_slot('" + slot() + "')",
                "DELETE FROM t WHERE id = 1",
                "UPDATE t SET v = 'gap'",
                "TRUNCATE emptied");
        produce(
                config().topic("t"),
                "{\"id\":77}",
                "{\"after\":{\"id\":77},\"source\":{\"name\":\"other\"},\"op\":\"c\"}");

        Child publisher = catchUp("--restart=snapshot");

        assertThat(publisher.err()).contains("Passed over 1 of the messages", "another publisher");
        assertThat(events("t").summary())
                .filteredOn(event -> event.startsWith("d"))
                .containsExactlyInAnyOrder("d1", "d4");
        assertThat(events("t").records())
                .filteredOn(record -> record.value() == null)
                .hasSize(2);
        assertThat(events("emptied").summary()).containsExactly("r1", "d1");
        assertThat(verify(0)).containsOnlyKeys("t", "emptied");
    }

    @Test
    void aRefreshSparesTheRowsOfAnotherPublisherInTheSameTopic() {
        String topic = "shards_" + config().name();
        Database shard = rig.own(SharedServers.postgres().createDatabase());
        shard.execute(TABLE, "INSERT INTO t VALUES (7, 'other shard')");
        var other = new PublisherFile(rig.programs().folder(), shard.name(), shard, rig.kafka());
        for (PublisherFile each : List.of(other, config())) {
            each.set("format", "layout", "unwrapped")
                    .set("format", "encoding", "json")
                    .set("target", "topic", topic);
        }
        rig.programs().run("tailpub", "run", other.save(), "--until-caught-up").succeeded();
        sql(TABLE, rows(2));
        catchUp();
        unlogged("t", "DELETE FROM t WHERE id = 1");

        catchUp("--restart=snapshot");

        assertThat(rig.own(new TopicReader(rig.kafka(), topic)).all())
                .filteredOn(record -> record.value() == null)
                .extracting(record -> TopicReader.json(record.key()).get("id").asInt())
                .containsOnly(1);
    }

    @Test
    void aTableMadeAnewLosesItsOldRowsThoughTheStreamWasBehind() {
        sql(TABLE, rows(2));
        catchUp();
        sql(
                "INSERT INTO t SELECT g, 'late' FROM generate_series(3, 5000) g",
                "DROP TABLE t",
                TABLE,
                "INSERT INTO t VALUES (2, 'anew')");
        catchUp();
        assertReplayEquals("t");
    }

    @Test
    void aRetractionSurvivesAKillAndSparesRowsThatComeBack() throws Exception {
        sql(TABLE, rows(30_000), DONE, "CREATE SEQUENCE back");
        Child publisher = start();
        unlogged("t", "DELETE FROM t WHERE id > 100");
        try (var writes = keepRunning("INSERT INTO t VALUES (100 + nextval('back'), 'back')")) {
            refresh("t");
            awaitLoad(publisher, load -> load.step().startsWith("retracting"));
            publisher.kill();
            awaitLoaded(launch());
        }
        settle();
        Events events = events("t");
        assertThat(Set.copyOf(events.replay()))
                .isEqualTo(Set.copyOf(rig.database().rows("SELECT * FROM t")));
        assertThat(events.summary().stream()
                        .filter(event -> event.startsWith("d"))
                        .collect(Collectors.groupingBy(event -> event, Collectors.counting()))
                        .values())
                .containsOnly(1L);
    }

    /** So many writes make the filter of written rows mistake about a dozen gone ones for them. */
    @Test
    void rowsThatABusyStreamPutsOffAreRetractedInALaterPass() throws Exception {
        sql("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t SELECT generate_series(1, 100000)");
        Child publisher = start();
        unlogged("t", "DELETE FROM t");
        Connection writes = begin("INSERT INTO t SELECT generate_series(100001, 300000)");
        refresh("t");
        awaitLoad(publisher, load -> load.step().startsWith("retracting"));
        writes.commit();

        assertThat(publisher.awaitOutput(", and retracted").err()).contains("retracted 100000.");
    }

    /** The rate limit holds the later chunks after they have been read. */
    @Test
    void aHeldChunkNeitherRevivesADeletedRowNorLosesAToastedValue() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, n int, body text) WITH (fillfactor = 10)",
                "ALTER TABLE t ALTER body SET STORAGE EXTERNAL",
                "INSERT INTO t SELECT g, 0, repeat('x', 9000) FROM generate_series(1, 36) g",
                DONE);
        config().set("source", "snapshot", "never").set("source", "snapshot_rate", "10");
        Child publisher = start();
        refresh("t");
        awaitLoad(publisher, load -> load.rows() > 0);
        sql("UPDATE t SET n = 1 WHERE id % 2 = 1", "DELETE FROM t WHERE id % 2 = 0");
        PublisherStatus.Table table = awaitLoaded(publisher).tables().stream()
                .filter(each -> each.name().equals("public.t"))
                .findFirst()
                .orElseThrow();
        settle();
        assertReplayEquals("t");
        assertThat(table.snapshotRows())
                .as("rows that were not left out of a held chunk")
                .isLessThan(36);
    }

    @Test
    void waitsForACommitThatIsPublishedButNotYetVisible() throws Exception {
        PostgresServer server = rig.own(PostgresServer.launch(
                PostgresServer.DEFAULT_VERSION, "synchronous_standby_names = 'absent'", "synchronous_commit = local"));
        rig.use(server.createDatabase());
        sql(TABLE, "INSERT INTO t VALUES (1, 'old')");
        Child publisher = start();
        var update = CompletableFuture.runAsync(() -> sql("SET synchronous_commit = on", "UPDATE t SET v = 'new'"));
        awaitEvent("t", "u1");
        assertThat(rig.database().text("SELECT v FROM t")).isEqualTo("old");

        refresh("t");
        awaitLoad(publisher, load -> load.step().contains("transactions that are writing"));
        Child verify = rig.tailpub("verify");
        Wait.until(
                "verify to look at the writers",
                () -> rig.database()
                                .number(
                                        "SELECT count(*) FROM pg_stat_activity WHERE query LIKE '%pg_current_snapshot()::text' OR query LIKE '%virtualtransaction%'")
                        > 2);
        sql("ALTER SYSTEM SET synchronous_standby_names = ''", "SELECT pg_reload_conf()");
        update.get();

        awaitLoaded(publisher);
        assertThat(events("t").replay()).containsExactly(List.of("1", "new"));
        verify.succeeded();
    }

    @Test
    void mendsWhatPartitionsDidInSilence() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, v text) PARTITION BY RANGE (id)",
                "CREATE TABLE t1 PARTITION OF t FOR VALUES FROM (0) TO (10)",
                "CREATE SCHEMA aside",
                "CREATE TABLE aside.t2 (id int PRIMARY KEY, v text)",
                "INSERT INTO aside.t2 VALUES (15, 'already here')");
        Child publisher = start();
        sql("INSERT INTO t VALUES (2, 'c')");
        awaitEvent("t", "c2");
        sql("BEGIN", "TRUNCATE t1", "ALTER TABLE t ATTACH PARTITION aside.t2 FOR VALUES FROM (10) TO (20)", "COMMIT");
        PublisherStatus drifted = awaitStatus(publisher, status -> status.health() == Health.YELLOW);
        assertThat(drifted.concerns().toString()).contains("public.t", "partition", "refresh");
        assertThat(differences(verify(1).get("t"))).containsExactly("missing 15", "extra 2");

        refresh("t");

        awaitStatus(publisher, status -> status.health() == Health.GREEN);
        assertThat(events("t").replay()).containsExactly(List.of("15", "already here"));
    }

    @Test
    void backfillsValuesThatNeverReachedTheLog() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, a int, twice int GENERATED ALWAYS AS (a * 2) STORED)",
                "INSERT INTO t (id, a) VALUES (1, 5)");
        catchUp();
        sql(
                "ALTER TABLE t ADD COLUMN c int NOT NULL DEFAULT 7",
                "INSERT INTO t (id, a) VALUES (2, 6)",
                "ALTER TABLE t ALTER c TYPE bigint USING c * 100",
                "INSERT INTO t (id, a, c) VALUES (3, 7, 1)");
        Child publisher = start();
        assertThat(awaitEvent("t", "c3").replay())
                .containsExactly(List.of("1", "5"), List.of("2", "6", "7"), List.of("3", "7", "1"));
        awaitStatus(
                publisher,
                status -> String.valueOf(status.tables().get(0).schemaChange()).matches("changed c .*refresh.*"));
        assertThat(differences(verify(1).get("t"))).containsExactly("stale 1", "stale 2");

        refresh("t");

        assertThat(awaitLoaded(publisher).tables().get(0).schemaChange()).isNull();
        assertThat(events("t").replay())
                .containsExactlyInAnyOrderElementsOf(rig.database().rows("SELECT id, a, c FROM t"));
    }

    @Test
    void canBeCancelledAndSaysWhatItCannotRetract() {
        sql(
                TABLE,
                rows(5000),
                "CREATE TABLE bag (v int)",
                "ALTER TABLE bag REPLICA IDENTITY FULL",
                "INSERT INTO bag VALUES (1)");
        catchUp();
        config().set("source", "snapshot_rate", "200");
        Child publisher = start();
        begin("INSERT INTO t VALUES (0, 'an idle transaction holds nothing up')");
        assertThat(refresh("t")).isEqualTo("Refreshing public.t.");
        assertThat(awaitLoad(publisher, load -> load.rows() > 0).kind()).isEqualTo("refresh");

        assertThat(ask(Action.CANCEL_REFRESH, "public.t").done()).isTrue();

        assertThat(awaitLoaded(publisher).health()).isEqualTo(Health.GREEN);
        assertThat(events("t").summary()).hasSizeBetween(5001, 9999).noneMatch(event -> event.startsWith("d"));
        assertThat(ask(Action.CANCEL_REFRESH, "public.t").message()).contains("No refresh");
        assertThat(refresh("bag")).contains("will not be retracted, as it has no key");
        publisher.awaitOutput("deleted from public.bag are not retracted");
    }

    @Test
    void aCancelThatLeavesTheFirstLoadUnfinishedTurnsHealthYellow() {
        sql(TABLE, rows(5000));
        config().set("source", "snapshot_rate", "200");
        Child publisher = launch();
        assertThat(ask(Action.CANCEL_REFRESH, "public.t").done()).isFalse();
        refresh("t");
        ask(Action.CANCEL_REFRESH, "public.t");
        assertThat(awaitLoaded(publisher).concerns().toString()).contains("left unloaded");
    }
}
