package dev.tailrace.e2e.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.control.Health;
import dev.tailrace.control.link.PublisherStatus;
import dev.tailrace.e2e.PublisherTest;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.PostgresServer;
import dev.tailrace.testbed.Proxy;
import dev.tailrace.testbed.Signal;
import dev.tailrace.testbed.Wait;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.junit.jupiter.api.Test;

/** Faults that pass, which the publisher rides out by itself. */
class OutageTest extends PublisherTest {
    @Test
    void nothingIsConfirmedWhileKafkaIsAwayAndTheServerCanStillShutDown() {
        PostgresServer server =
                rig.own(PostgresServer.launch(PostgresServer.DEFAULT_VERSION, "wal_sender_timeout = '60s'"));
        rig.use(server.createDatabase());
        sql("CREATE TABLE t (id int PRIMARY KEY)", "CREATE TABLE noise (x int)");
        config().set("source", "include", "public.t");
        Proxy kafka = proxyKafka();
        Child publisher = start();
        kafka.cut();
        sql("INSERT INTO t VALUES (1)");
        String committed = rig.database().text("SELECT pg_current_wal_lsn()");
        sql("INSERT INTO noise SELECT generate_series(1, 1000)");

        PublisherStatus blocked =
                awaitStatus(publisher, status -> status.activity().equals("blocked on Kafka"));
        assertThat(blocked.health()).isEqualTo(Health.YELLOW);
        publisher.await(
                "the stream to be closed",
                () -> rig.database().number("SELECT count(*) FROM pg_replication_slots WHERE active") == 0);
        assertThat(rig.database().text("SELECT confirmed_flush_lsn < '" + committed + "' FROM pg_replication_slots"))
                .isEqualTo("t");
        server.stop();
        publisher.kill();
        server.start();
        kafka.heal();
        catchUp();
        assertThat(events("t").summary()).containsExactly("c1");
    }

    @Test
    void goesOnByItselfAfterABlockedTargetAnEndedSenderAndARestartedServer() {
        PostgresServer server =
                rig.own(PostgresServer.launch(PostgresServer.DEFAULT_VERSION, "wal_sender_timeout = '5s'"));
        rig.use(server.createDatabase());
        sql("CREATE TABLE t (id int PRIMARY KEY, v text)");
        Proxy kafka = proxyKafka();
        Child publisher = start();
        kafka.cut();
        sql("INSERT INTO t SELECT g, repeat(md5(g::text), 30) FROM generate_series(1, 30000) g");
        awaitStatus(publisher, status -> status.activity().equals("blocked on Kafka"));
        kafka.heal();
        awaitStatus(publisher, status -> status.tables().get(0).inserts() == 30000);
        sql(
                "SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE active",
                "INSERT INTO t VALUES (0)");
        awaitStatus(publisher, status -> status.tables().get(0).inserts() == 30001);
        server.stop();
        server.start();
        sql("INSERT INTO t VALUES (-1)");

        awaitStatus(publisher, status -> status.tables().get(0).inserts() == 30002 && status.health() == Health.GREEN);
        assertThat(events("t").summary()).hasSize(30002).doesNotHaveDuplicates();
    }

    @Test
    void aFrozenPublisherIsReplacedByItsTwinAndDoesNotFenceItBack() {
        sql("CREATE TABLE t (id int PRIMARY KEY)");
        Child frozen = start();
        frozen.signal(Signal.STOP);
        sql("INSERT INTO t VALUES (1)");
        Child twin = start();
        awaitEvent("t", "c1");
        frozen.signal(Signal.CONT);

        assertThat(frozen.exitStatus()).isEqualTo(78);
        assertThat(frozen.err()).contains("has taken over");
        sql("INSERT INTO t VALUES (2)");
        assertThat(awaitEvent("t", "c2").summary()).containsExactly("c1", "c2");
        assertThat(twin.err()).doesNotContain("Reconnecting");
    }

    /** A load keeps the publisher confirming its position, while the stream has nothing to say. */
    @Test
    void onlyASenderThatLeavesQuestionsUnansweredCountsAsSilent() {
        rig.use(rig.own(PostgresServer.launch()).createDatabase());
        sql("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t SELECT generate_series(1, 13000)");
        config().set("source", "snapshot_rate", "1000");
        Child publisher = start().awaitOutput("Loaded public.t");
        assertThat(publisher.err()).doesNotContain("Reconnecting");

        long sender = rig.database().number("SELECT active_pid FROM pg_replication_slots");
        Signal.STOP.send(sender);
        try {
            publisher.awaitOutput("has stopped answering");
        } finally {
            Signal.CONT.send(sender);
        }
        sql("INSERT INTO t VALUES (0)");
        assertThat(awaitEvent("t", "c0").records()).hasSize(13_001);
    }

    @Test
    void aLargeValueIsRereadOnlyOnceItsTransactionIsVisible() throws Exception {
        PostgresServer server = rig.own(PostgresServer.launch());
        rig.use(server.createDatabase());
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, n int, body text)",
                "ALTER TABLE t ALTER body SET STORAGE EXTERNAL",
                "INSERT INTO t VALUES (1, 0, repeat('o', 9000))",
                "CREATE TABLE marker (id int PRIMARY KEY)");
        Child publisher = start();
        setStandbyNames("absent");
        Future<?> hanging = CompletableFuture.runAsync(
                () -> sql(
                        "BEGIN; SET LOCAL synchronous_commit = on; UPDATE t SET body = repeat('n', 9000); UPDATE t SET n = 1; COMMIT"));
        publisher.await(
                "the publisher to wait for the transaction",
                () -> rig.database()
                                .number(
                                        "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep' OR query = 'SELECT pg_current_snapshot()::text'")
                        == 2);
        assertThat(rig.database().text("SELECT left(body, 1) FROM t")).isEqualTo("o");
        setStandbyNames("");
        hanging.get();

        awaitStatus(publisher, status -> status.tables().get(1).updates() == 2);
        assertReplayEquals("t");

        setStandbyNames("*");
        assertThat(publisher.exitStatus()).isEqualTo(78);
        assertThat(publisher.err()).contains("synchronous_standby_names");
        setStandbyNames("");
    }

    @Test
    void aBacklogGetsThroughAQuotaThatIsFarBelowItsRate() throws Exception {
        sql("CREATE TABLE t (id int PRIMARY KEY, v text)");
        catchUp();
        var client = new ClientQuotaEntity(Map.of("client-id", "tailrace-" + config().name()));
        var limit = new ClientQuotaAlteration.Op("producer_byte_rate", 1e6);
        rig.kafka()
                .admin()
                .alterClientQuotas(List.of(new ClientQuotaAlteration(client, List.of(limit))))
                .all()
                .get();
        config().set("target", "compression.type", "none");
        sql("INSERT INTO t SELECT g, repeat('x', 10000) FROM generate_series(1, 1800) g");

        catchUp();
        assertThat(events("t").summary()).hasSize(1800).doesNotHaveDuplicates();
    }

    @Test
    void atLeastOnceDeliveryLosesNothingAcrossAKill() {
        sql("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (0)");
        config().set("target", "delivery", "at_least_once");
        Child publisher = start();
        sql("INSERT INTO t SELECT generate_series(1, 20000)");
        rig.reader("t").await(10);
        publisher.kill();
        catchUp();

        assertThat(Set.copyOf(events("t").summary())).hasSize(20001);
    }

    private void setStandbyNames(String names) {
        sql("ALTER SYSTEM SET synchronous_standby_names = '" + names + "'", "SELECT pg_reload_conf()");
        Wait.until(
                "the setting to apply",
                () -> rig.database().text("SHOW synchronous_standby_names").equals(names));
    }
}
