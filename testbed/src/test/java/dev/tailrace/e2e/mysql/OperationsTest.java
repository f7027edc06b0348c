package dev.tailrace.e2e.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Daemon;
import dev.tailrace.testbed.TopicReader;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What every source shares, seen once on this one. */
class OperationsTest extends MySqlTest {
    @Test
    void theDaemonShowsRefreshesAndRepairsAPublisherInAnotherLayout() {
        useSharedServer();
        sql(
                "CREATE TABLE t (id bigint unsigned PRIMARY KEY, v decimal(5,2), at timestamp(3) NULL, d date, b bit(9), e enum('x'), p point, j json)",
                "INSERT INTO t VALUES (1, 1.5, '2024-01-02 03:04:05.1', '2024-02-29', 257, 'x', POINT(1, 2), '[1]')",
                "INSERT INTO t (id) VALUES (2), (3), (18446744073709551615)",
                "CREATE TABLE bag (v int)",
                "INSERT INTO bag VALUES (1), (1), (2)");
        config().set("format", "layout", isMariaDb() ? "flat" : "generic")
                .set("format", "encoding", "avro")
                .set("format", "message_key", "columns");
        var daemon = new Daemon(rig.programs());
        daemon.addPublisher(config());
        daemon.start();
        String agent = config().name();
        daemon.await(agent, "loaded", display -> count(display, "snapshot_rows") == 7);

        sql("UPDATE t SET v = 2.5 WHERE id = 1", "DELETE FROM bag WHERE v = 1 LIMIT 1", "INSERT INTO bag VALUES (3)");
        JsonNode shown = daemon.await(
                agent,
                "caught up",
                display -> count(display, "inserts") == 1
                        && display.path("lag_bytes").asLong(1) == 0);
        assertThat(List.of(count(shown, "updates"), count(shown, "deletes"))).containsOnly(1L);
        assertThat(shown.get("health").asText()).isEqualTo("GREEN");
        assertThat(shown.get("position").asText()).isEqualTo(executedGtids());

        sql(
                "SET sql_log_bin = 0",
                "INSERT INTO t (id) VALUES (9)",
                "UPDATE t SET v = 9 WHERE id = 2",
                "DELETE FROM t WHERE id = 3");
        assertThat(rig.tailpub("verify", "--repair").succeeded().out()).contains("1 missing, 1 stale and 1 extra");

        sql("SET sql_log_bin = 0", "DELETE FROM t WHERE id = 9");
        long deletes = count(daemon.display(agent), "deletes");
        daemon.tailmon("refresh", agent, "--table=" + table("t")).succeeded();
        daemon.await(agent, "refreshed", display -> count(display, "deletes") > deletes);
        rig.tailpub("verify").succeeded();
    }

    @Test
    void filesGetEachChangeOnceFromWhereARestartSays() {
        useSharedServer();
        rig.useFiles();
        sql("CREATE TABLE bag (v int)", "INSERT INTO bag VALUES (1), (1)");
        catchUp();
        sql("INSERT INTO bag VALUES (2)");
        config().set("source", "start_position", executedGtids());
        sql("UPDATE bag SET v = 3 WHERE v = 2");
        catchUp("--restart=from_config", "--yes");
        sql("INSERT INTO bag VALUES (4)");
        assertThat(halt("--restart=from_end")).contains("skips the changes", "--yes");
        catchUp("--restart=from_end", "--yes");
        sql("DELETE FROM bag WHERE v = 1 LIMIT 1");
        catchUp();

        Child tail = rig.tailpub("tail").succeeded();
        assertThat(tail.out().lines())
                .map(line -> TopicReader.json(line.getBytes(UTF_8)).get("value"))
                .map(value -> value.get("op").asText() + value.at("/before/v").asText() + ">"
                        + value.at("/after/v").asText())
                .containsExactly("r>1", "r>1", "u2>3", "d1>");
    }

    private String executedGtids() {
        return rig.database().text(isMariaDb() ? "SELECT @@gtid_binlog_pos" : "SELECT @@global.gtid_executed");
    }

    private static long count(JsonNode display, String counter) {
        return display.path("tables")
                .valueStream()
                .mapToLong(table -> table.path(counter).asLong())
                .sum();
    }
}
