package dev.tailrace.e2e.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testbed.Child;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Statements that change a captured table's rows without naming them. */
class SilentChangeTest extends MySqlTest {
    @Test
    void aTableThatGetsOtherRowsUnderItsNameIsLoadedAgain() {
        useSharedServer();
        String other = "other_" + rig.database().name();
        sql("CREATE DATABASE " + other, "CREATE TABLE was_empty (id int PRIMARY KEY)");
        for (String table : List.of("swapped", "altered", "_a", "_b", "_c", other + ".t")) {
            sql(
                    "CREATE TABLE " + table + " (id int PRIMARY KEY)",
                    "INSERT INTO " + table + " VALUES (" + table.length() + "), (99)");
        }
        config().set("source", "include", table("*") + "," + other + ".*").set("source", "exclude", table("_*"));
        catchUp();
        sql(
                "RENAME TABLE swapped TO _x, _a TO swapped, was_empty TO _y, _b TO was_empty",
                "ALTER TABLE altered RENAME _z",
                "ALTER TABLE _c RENAME TO altered");
        sql(
                "DROP DATABASE " + other,
                "CREATE DATABASE " + other,
                "CREATE TABLE IF NOT EXISTS " + other + ".t (id int PRIMARY KEY)");
        catchUp();

        List.of("swapped", "altered", "was_empty").forEach(this::assertReplayEquals);
        assertThat(rig.tailpub("verify").succeeded().out()).contains(other + ".t");
    }

    @Test
    void aStatementOnAnotherTableHaltsIfItMayHaveReachedACapturedOne() {
        useSharedServer();
        String captured = table("t");
        sql(
                "CREATE TABLE t (id int PRIMARY KEY)",
                "CREATE USER reader",
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO reader",
                "GRANT SELECT ON " + table("*") + " TO reader",
                "CREATE TABLE mysql.heartbeat (id int)",
                "CREATE DATABASE o",
                "USE o",
                "CREATE TABLE plain (id int)",
                "CREATE TABLE fed (id int)",
                "CREATE TABLE fires (id int)",
                "CREATE TABLE fired (id int)",
                "CREATE VIEW v AS SELECT * FROM " + captured,
                "CREATE TRIGGER g1 AFTER INSERT ON fires FOR EACH ROW INSERT INTO " + captured + " VALUES (1)",
                "CREATE TRIGGER g2 AFTER INSERT ON fired FOR EACH ROW INSERT INTO " + captured + " VALUES (2)",
                "CREATE FUNCTION f() RETURNS int DETERMINISTIC BEGIN INSERT INTO " + captured
                        + " VALUES (3); RETURN 987654; END");
        config().set("source", "user", "reader");
        Child publisher = start();

        asStatements("INSERT INTO mysql.heartbeat VALUES (1)", "INSERT INTO o.plain VALUES (1)");
        assertThat(publisher.exitStatus()).isEqualTo(78);
        assertThat(publisher.err())
                .contains("a write to o.plain", "GRANT SELECT, TRIGGER ON *.*", "ignore_statements_on=");
        sql("GRANT SELECT, TRIGGER ON *.* TO reader");
        asStatements(
                "INSERT INTO o.fires VALUES (1)",
                "USE o",
                "INSERT INTO v VALUES (4)",
                "INSERT INTO fed VALUES (F() + 987654)");
        assertThat(halt()).contains("a write to o.fires", "has a trigger");
        config().set("source", "ignore_statements_on", "o.fires");
        assertThat(halt()).contains("view or function o.v");
        config().set("source", "ignore_statements_on", "o.fires, o.v");
        assertThat(halt()).contains("view or function o.f").doesNotContain("987654");

        asStatements("INSERT INTO o.fired VALUES (1)", "FLUSH BINARY LOGS", "DROP TRIGGER o.g2");
        config().set("source", "ignore_statements_on", "o.fires, o.v, o.fe*");
        assertThat(halt()).contains("a write to o.fired", "dropped since");
        catchUp("--restart=snapshot");
        assertReplayEquals("t");
    }

    private void asStatements(String... statements) {
        sql(Stream.concat(Stream.of("SET binlog_format = STATEMENT"), Stream.of(statements))
                .toArray(String[]::new));
    }
}
