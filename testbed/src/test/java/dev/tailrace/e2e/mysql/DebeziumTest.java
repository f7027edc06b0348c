package dev.tailrace.e2e.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.e2e.format.Comparison;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Debezium;
import dev.tailrace.testbed.TopicReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The real Debezium connector and Tailrace publish one database. Then Tailrace takes over from it. */
class DebeziumTest extends MySqlTest {
    private static final String THEIRS = "debezium.";
    private static final List<String> TABLES = List.of("every", "defaults", "keyless", "last");
    private static final String EVERY = """
            CREATE TABLE every (id bigint AUTO_INCREMENT PRIMARY KEY, a tinyint, b tinyint unsigned, c smallint,
            d smallint unsigned, e mediumint, f mediumint unsigned, g int, h int unsigned, i bigint unsigned, j float,
            k double, l decimal(12,2), m bit(1), n bit(10), o year, p date, q time, r time(6), s datetime, t datetime(6),
            u timestamp NULL, v timestamp(3) NULL, w char(3), x varchar(9), y text, z binary(2), za varbinary(4), zb blob,
            zc enum('a','b'), zd set('a','b','c'), ze json, zf geometry, zg point, zh boolean, zi datetime(3), zj timestamp(6) NULL)""";
    private static final String ROW = """
            INSERT INTO every VALUES (%d, -1, 255, -2, 65535, -3, 16777215, -4, 4294967295, 18446744073709551615, 1.5,
            -0.1, -12.50, 1, b'1000000101', 2024, '2024-02-29', '-838:59:59', '01:02:03.000004', '2024-01-02 03:04:05',
            '1969-12-31 23:59:59.123456', '2024-01-02 03:04:05', '2024-01-02 03:04:05.120', 'a', 'é😀', 'text', X'01',
            X'00ff', X'03', 'b', 'a,c', '{"a":[1,"é"]}', ST_GeomFromText('LINESTRING(0 0, 1 1)', 3857), POINT(1, 2), true,
            '2024-01-02 03:04:05.120', '2024-01-02 03:04:05')""";
    private static final String DEFAULTS = """
            CREATE TABLE defaults (n int DEFAULT -7, s varchar(9) DEFAULT 'a é', e varchar(9) DEFAULT '', id bigint NOT NULL,
            at timestamp DEFAULT CURRENT_TIMESTAMP, dt datetime DEFAULT CURRENT_TIMESTAMP, v int DEFAULT 1, PRIMARY KEY (id, n, s, e, at, dt))""";

    /** Those that the manual names. The last three are of snapshot rows, which Debezium writes unlike its changes. */
    private static final Pattern DEPARTURES = Pattern.compile(String.join(
            "|",
            "\\.(a|zh)\\.type: Debezium \"int8\", Tailrace \"int16\"",
            "\\.zf(\\.version| fields|\\.fields|\\.extensions): ",
            "after\\.v: Debezium \"2024-01-02T03:04:05.12Z\"",
            "after\\.zj: Debezium \"2024-01-02T03:04:05Z\"",
            "after\\.ze: Debezium \"\\{\\S+ \\[1, "));

    @Test
    void messagesAreDebeziumsAndItsPositionIsTakenOver() {
        useOwnServer("--default-time-zone=+00:00");
        sql(EVERY, DEFAULTS, "CREATE TABLE keyless (v int)", "CREATE TABLE last (id int PRIMARY KEY)");
        sql(
                ROW.formatted(1),
                "INSERT INTO every (id) VALUES (2)",
                "INSERT INTO defaults (id) VALUES (1)",
                "INSERT INTO keyless VALUES (1)");
        config().set("format", "encoding", "connect-json");
        for (String table : TABLES) {
            rig.kafka().createTopic(config().topic(table), 3, Map.of());
            rig.kafka().createTopic(THEIRS + config().topic(table), 3, Map.of());
        }
        Debezium debezium = debezium();
        Child connector = debezium.start();
        catchUp();
        connector.awaitOutput("Connected to binlog");
        sql(
                ROW.formatted(3),
                "UPDATE every SET a = 2 WHERE id < 3",
                "UPDATE every SET id = 4 WHERE id = 3",
                "DELETE FROM every WHERE id = 1");
        sql(
                "BEGIN",
                "INSERT INTO defaults (id) VALUES (2), (3)",
                "UPDATE keyless SET v = 2",
                "DELETE FROM keyless",
                "COMMIT");
        sql("INSERT INTO last VALUES (1), (2), (3), (4)");
        catchUp();
        connector.await(
                "its last offset",
                () -> TopicReader.json(debezium.offsets().getBytes(UTF_8))
                                .at("/offsets/0/offset/row")
                                .asInt()
                        == 4);
        Path offsets = rig.programs().write("offsets.json", debezium.offsets());
        connector.kill(); // Its binlog client now and then hangs in a clean stop.

        var differences = new ArrayList<String>();
        for (String table : TABLES) {
            var theirs = rig.own(new TopicReader(rig.kafka(), THEIRS + config().topic(table)));
            differences.addAll(new Comparison(table)
                    .between(theirs.all(), rig.reader(table).all()));
        }
        assertThat(differences.stream()
                        .distinct()
                        .filter(difference -> !DEPARTURES.matcher(difference).find()))
                .isEmpty();

        sql("INSERT INTO last VALUES (5)");
        takeOver(debezium, offsets);
        assertThat(rig.reader("last").all())
                .map(record -> TopicReader.json(record.key()).at("/payload/id").asInt())
                .as("Debezium's last transaction comes again")
                .containsExactlyInAnyOrder(1, 2, 3, 4, 1, 2, 3, 4, 5);
        assertThat(rig.reader("defaults").all()).hasSize(3);
    }

    private Debezium debezium() {
        return rig.own(new Debezium(config().name(), rig.database(), rig.kafka()))
                .worker("key.converter.schemas.enable", "true")
                .worker("value.converter.schemas.enable", "true")
                .worker("offset.flush.interval.ms", "200")
                .connector("bigint.unsigned.handling.mode", "precise")
                .connector("transforms", "apart")
                .connector("transforms.apart.type", "org.apache.kafka.connect.transforms.RegexRouter")
                .connector("transforms.apart.regex", "(.*)")
                .connector("transforms.apart.replacement", THEIRS + "$1");
    }

    /** Under another name, as the first has a checkpoint. */
    private void takeOver(Debezium debezium, Path offsets) {
        String name = config().name() + "_next";
        String connector = debezium.connector("transforms", "").saveConnector().toString();
        rig.programs()
                .run(
                        "tailpub",
                        "import",
                        connector,
                        debezium.saveWorker().toString(),
                        "--offsets=" + offsets,
                        "--name=" + name)
                .succeeded();
        rig.programs().run("tailpub", "run", name + ".cfg", "--until-caught-up").succeeded();
    }
}
