package dev.tailrace.e2e.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tailrace.testbed.TopicReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Lists how one table's messages differ from Debezium's, apart from the departures that the manual names. */
public final class Comparison {
    private static final List<String> CLOCKS = List.of("ts_ms", "ts_us", "ts_ns");
    private static final List<String> ADDED_TO_THE_ENVELOPE = List.of("irregular", "reread", "unavailable");

    private final String table;
    private final List<String> differences = new ArrayList<>();

    public Comparison(String table) {
        this.table = table;
    }

    public List<String> between(
            List<ConsumerRecord<byte[], byte[]>> debezium, List<ConsumerRecord<byte[], byte[]>> tailrace) {
        List<ConsumerRecord<byte[], byte[]>> theirs = inOrder(debezium);
        List<ConsumerRecord<byte[], byte[]>> ours = inOrder(tailrace);
        assertThat(theirs).as(table).isNotEmpty();
        expect("count", theirs.size(), ours.size());
        for (int i = 0; i < Math.min(theirs.size(), ours.size()); i++) compare(theirs.get(i), ours.get(i));
        return differences;
    }

    static boolean isTruncate(ConsumerRecord<byte[], byte[]> record) {
        return payload(TopicReader.json(record.value())).path("op").asText().equals("t")
                || text(record.key()).contains("__truncate");
    }

    /** A value without what no two publishers can share. */
    static JsonNode comparable(byte[] value) {
        JsonNode message = TopicReader.json(value);
        if (!(payload(message) instanceof ObjectNode payload)) return message;
        // Debezium ends each event's transaction id with the event's own position; consumers use what comes before.
        for (JsonNode holder : List.of(payload, payload.path("transaction"))) {
            if (holder.path("id").isTextual())
                ((ObjectNode) holder).put("id", holder.get("id").asText().split(":", 2)[0]);
        }
        if (payload.get("data_collections") instanceof ArrayNode counts) {
            // Debezium lists them in the order of a hash table.
            payload.putArray("data_collections")
                    .addAll(counts.valueStream()
                            .sorted(Comparator.comparing(JsonNode::toString))
                            .toList());
        }
        if (payload.get("source") instanceof ObjectNode source) {
            blank(payload, CLOCKS);
            blank(source, List.of("version"));
            if (payload.get("op").asText().equals("r")) {
                // Each read the row at its own time, and Debezium marks the first and last rows.
                blank(source, CLOCKS);
                source.put("snapshot", !source.get("snapshot").asText().equals("false"));
                source.remove(List.of("sequence", "txId", "lsn", "file", "pos"));
            }
        }
        if (message.get("schema") instanceof ObjectNode schema) relax(schema);
        return message;
    }

    private void compare(ConsumerRecord<byte[], byte[]> theirs, ConsumerRecord<byte[], byte[]> ours) {
        expect("key", text(theirs.key()), text(ours.key()));
        if (theirs.key() != null) expect("partition", theirs.partition(), ours.partition());
        expect("headers", headers(theirs), headers(ours));
        compare("value", comparable(theirs.value()), comparable(ours.value()));
    }

    private void compare(String path, JsonNode theirs, JsonNode ours) {
        if (theirs.isObject() && ours.isObject()) {
            expect(path + " fields", names(theirs), names(ours));
            for (String name : names(theirs)) compare(path + "." + name, theirs.get(name), ours.path(name));
        } else if (theirs.isArray() && ours.isArray() && theirs.size() == ours.size()) {
            for (int i = 0; i < theirs.size(); i++) {
                compare(path + "." + theirs.get(i).path("field").asText("" + i), theirs.get(i), ours.get(i));
            }
        } else {
            expect(path, theirs, ours);
        }
    }

    private void expect(String what, Object theirs, Object ours) {
        if (!theirs.equals(ours))
            differences.add("%n%s %s: Debezium %s, Tailrace %s".formatted(table, what, theirs, ours));
    }

    /** By key, and for one key as published. A truncate and, with no key, a tombstone are departures. */
    private static List<ConsumerRecord<byte[], byte[]>> inOrder(List<ConsumerRecord<byte[], byte[]>> records) {
        return records.stream()
                .filter(record -> !isTruncate(record) && (record.key() != null || record.value() != null))
                .sorted(Comparator.comparing(
                        record -> payload(TopicReader.json(record.key())).toString()))
                .toList();
    }

    /** Every field of a row is nullable with no default, and the envelope has three more. */
    private static void relax(ObjectNode envelope) {
        var fields = (ArrayNode) envelope.get("fields");
        fields.removeIf(
                field -> ADDED_TO_THE_ENVELOPE.contains(field.get("field").asText()));
        for (JsonNode row : List.of(fields.get(0), fields.get(1))) {
            for (JsonNode column : row.get("fields")) {
                ((ObjectNode) column).put("optional", true).remove("default");
                if (column.get("items") instanceof ObjectNode items) items.put("optional", true);
                // Debezium gives money no precision, which Avro needs.
                if (column.get("field").asText().equals("c_money"))
                    ((ObjectNode) column.get("parameters")).retain("scale");
            }
        }
    }

    /** Keeps the fields, and whether they hold a number, a text or null. */
    private static void blank(ObjectNode object, List<String> fields) {
        for (String field : fields)
            object.put(field, object.get(field).getNodeType().name());
    }

    /** Without those that name Debezium's own task and run, or the publisher. */
    private static List<String> headers(ConsumerRecord<byte[], byte[]> record) {
        return Arrays.stream(record.headers().toArray())
                .filter(header -> !header.key().startsWith("__debezium.context.")
                        && !header.key().equals("tailrace.publisher"))
                .map(header -> header.key() + "=" + text(header.value()))
                .toList();
    }

    private static JsonNode payload(JsonNode message) {
        return message.has("payload") ? message.get("payload") : message;
    }

    private static List<String> names(JsonNode object) {
        return object.properties().stream().map(Map.Entry::getKey).toList();
    }

    private static String text(byte[] bytes) {
        return bytes == null ? "null" : new String(bytes, UTF_8);
    }
}
