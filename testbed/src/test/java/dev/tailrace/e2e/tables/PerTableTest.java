package dev.tailrace.e2e.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.control.link.LinkRequest;
import dev.tailrace.e2e.PublisherTest;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Daemon;
import dev.tailrace.testbed.TopicReader;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.avro.Schema;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;

/** What a {@code [table]} section does to the table's topic. */
class PerTableTest extends PublisherTest {
    private static final String T = "table public.t";

    @Test
    void changesSpreadOverMoreTopicsThanTheProducerKeepsOpenStayInOrder() {
        List<String> tables = IntStream.range(0, 70).mapToObj(i -> "t" + i).toList();
        sql(tables.stream()
                .map(table -> "CREATE TABLE " + table + " (id int PRIMARY KEY)")
                .toArray(String[]::new));
        config().set("source", "snapshot", "never");
        Child publisher = start();
        sql("""
                DO $$ BEGIN FOR id IN 1..3 LOOP FOR t IN 0..69 LOOP
                    EXECUTE format('INSERT INTO t%s VALUES (%s)', t, id);
                END LOOP; END LOOP; END $$""");
        List<String> topics = tables.stream().map(config()::topic).toList();
        var keys = new HashMap<String, String>();
        rig.own(new TopicReader(rig.kafka(), topics))
                .await(210)
                .forEach(record -> keys.merge(
                        record.topic(), TopicReader.json(record.key()).get("id").asText(), String::concat));
        assertThat(keys)
                .as(publisher.err())
                .containsOnlyKeys(topics)
                .allSatisfy((topic, ids) -> assertThat(ids).isEqualTo("123"));
    }

    @Test
    void topicsKeysAndPartitionsFollowTheConfig() throws Exception {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, code text, note text)",
                "ALTER TABLE t REPLICA IDENTITY FULL",
                "CREATE TABLE u (id int PRIMARY KEY)",
                "CREATE TABLE v (id int PRIMARY KEY)",
                "INSERT INTO t SELECT g, 'c' || g, 'n' FROM generate_series(1, 9) g",
                "INSERT INTO u VALUES (1)");
        String own = config().topic("own");
        config().set("target", "topic_settings", "retention.ms=7200000")
                .set(T, "topic", "{name}.{schema}.own")
                .set(T, "key", "code,id")
                .set(T, "include_columns", "id,code")
                .set(T, "partitions", "3")
                .set(T, "partition", "2")
                .set(T, "replication", "2")
                .set(T, "topic_settings", "cleanup.policy=compact,delete, segment.ms=600000")
                .set("table public.v", "topic", own);
        assertThat(halt()).contains("replication factor");
        config().set(T, "replication", "1");
        catchUp();

        List<ConsumerRecord<byte[], byte[]>> records = events("own").records();
        assertThat(records).hasSize(9).allMatch(record -> record.partition() == 2);
        assertThat(TopicReader.json(records.get(0).key())).hasToString("{\"code\":\"c1\",\"id\":1}");
        assertThat(TopicReader.json(records.get(0).value()).get("after")).hasToString("{\"id\":1,\"code\":\"c1\"}");
        assertThat(describe(own)).isEqualTo("3 compact,delete 7200000 600000");
        assertThat(describe(config().topic("u"))).isEqualTo("1 delete 7200000 604800000");
    }

    @Test
    void aHiddenValueAppearsNowhere() throws Exception {
        sql(
                "CREATE TYPE grade AS ENUM ('SECRET-label')",
                "CREATE TABLE t (id text PRIMARY KEY, card text, pay numeric(8,2), tags text[], g grade, big text, note text)",
                "ALTER TABLE t REPLICA IDENTITY FULL, ALTER big SET STORAGE EXTERNAL",
                "INSERT INTO t VALUES ('SECRET-1', 'SECRET', 'NaN', '{{SECRET},{b}}', 'SECRET-label', repeat('SECRET', 999))");
        rig.programs().write("hash.key", "pepper\n");
        rig.programs().setEnvironment("TAILRACE_DEBUG", "1");
        config().set(T, "exclude_columns", "card")
                .set(T, "redact_columns", "pay,tags,g")
                .set(T, "hash_columns", "id,big")
                .set(T, "hash_key_file", "hash.key")
                .set(T, "topic_settings", "max.message.bytes=20000")
                .set("format", "encoding", "connect-json");
        var said = new StringBuilder(catchUp().err());
        sql(
                "UPDATE t SET id = 'SECRET-2', pay = NULL",
                "ALTER TABLE t REPLICA IDENTITY DEFAULT",
                "UPDATE t SET note = 'rereads big'",
                "INSERT INTO t (id, note) VALUES ('SECRET-3', repeat('x', 30000))",
                "DELETE FROM t WHERE id = 'SECRET-2'");
        String halted = halt();
        assertThat(halted).contains("key (id=" + hash("SECRET-3") + ")");
        said.append(halted)
                .append(catchUp(halted.replaceFirst("(?s).*(--skip=\\S+)\\.\\s.*", "$1"))
                        .err());

        List<JsonNode> changes = events("t").envelopes().stream()
                .map(each -> each.get("payload"))
                .toList();
        assertThat(changes).extracting(change -> change.get("op").asText()).containsExactly("r", "d", "c", "u", "d");
        String big = hash("SECRET".repeat(999));
        assertThat(changes.get(0).get("after"))
                .hasToString(
                        "{\"id\":\"%s\",\"pay\":\"***\",\"tags\":\"***\",\"g\":\"***\",\"big\":\"%s\",\"note\":null}"
                                .formatted(hash("SECRET-1"), big));
        assertThat(changes.get(1).get("before")).isEqualTo(changes.get(0).get("after"));
        assertThat(changes.get(2).at("/after/pay").isNull()).isTrue();
        String state = everythingIn("_tailrace." + config().name() + ".state");
        assertThat(state).contains(hash("SECRET-3"));
        assertThat(everythingIn(config().topic("t")) + state + said)
                .contains("__debezium.oldkey")
                .doesNotContain("SECRET", "NaN", "pepper");
    }

    @Test
    void schemasAreReportedClearedAndResetThroughTheDaemon() {
        sql("CREATE TABLE t (id int PRIMARY KEY, card text)", "CREATE TABLE u (id int PRIMARY KEY)");
        config().unset("format", "encoding").set(T, "exclude_columns", "card");
        var daemon = new Daemon(rig.programs());
        daemon.addPublisher(config());
        daemon.start();
        String agent = config().name();
        daemon.awaitRunning(agent);
        sql("INSERT INTO t VALUES (1)", "ALTER TABLE t ADD note text");
        TopicReader messages = rig.reader("t");
        messages.await(1);

        daemon.tailmon("schema", agent, "report", "--table=public.t").succeeded();
        Path folder = rig.programs().folder();
        assertThat(folder.resolve("public.t-value.avsc"))
                .content()
                .contains("\"note\"")
                .doesNotContain("card");
        assertThat(folder.resolve("public.u-value.avsc")).doesNotExist();
        Map<String, String> all = ask(LinkRequest.Action.SCHEMA_REPORT, null).schemas();
        assertThat(all)
                .containsOnlyKeys(
                        "public.t-key.avsc", "public.t-value.avsc", "public.u-key.avsc", "public.u-value.avsc");
        assertThat(new Schema.Parser().parse(all.get("public.u-key.avsc")).getField("id"))
                .isNotNull();
        assertThat(ask(LinkRequest.Action.SCHEMA_CLEAR, "public.tt").message()).contains("Did you mean public.t?");

        sql("INSERT INTO t VALUES (2)");
        messages.await(2);
        TopicReader schemas = rig.own(new TopicReader(rig.kafka(), "_tailrace." + agent + ".schemas"));
        int stored = schemas.all().size();
        int row = 2;
        for (String command : List.of("clear", "reset")) {
            daemon.tailmon("schema", agent, command).succeeded();
            sql("INSERT INTO t VALUES (" + ++row + ")");
            messages.await(row);
            stored += 2;
            assertThat(schemas.all())
                    .as("key and value are stored anew after " + command)
                    .hasSize(stored);
        }
        assertThat(messages.all()).hasSize(4);
    }

    private String describe(String topic) throws Exception {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        try (Admin admin = rig.kafka().admin()) {
            var settings = admin.describeConfigs(List.of(resource)).all().get().get(resource);
            return admin.describeTopics(List.of(topic))
                            .allTopicNames()
                            .get()
                            .get(topic)
                            .partitions()
                            .size()
                    + Stream.of("cleanup.policy", "retention.ms", "segment.ms")
                            .map(key -> " " + settings.get(key).value())
                            .collect(Collectors.joining());
        }
    }

    private String everythingIn(String topic) {
        var bytes = new ByteArrayOutputStream();
        for (var record : rig.own(new TopicReader(rig.kafka(), topic)).all()) {
            Stream.of(record.key(), record.value()).filter(Objects::nonNull).forEach(bytes::writeBytes);
            record.headers()
                    .forEach(header ->
                            bytes.writeBytes((header.key() + new String(header.value(), UTF_8)).getBytes(UTF_8)));
        }
        return bytes.toString(UTF_8);
    }

    private static String hash(String value) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec("pepper".getBytes(UTF_8), "HmacSHA256"));
        return HexFormat.of().formatHex(mac.doFinal(value.getBytes(UTF_8)));
    }
}
