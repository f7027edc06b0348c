package dev.tailrace.publisher.migrate;

import dev.tailrace.control.config.Setting;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Carries over what decides the bytes of Debezium's messages: converters, handling modes and transforms. */
final class DebeziumMessages {
    private static final String JSON = "org.apache.kafka.connect.json.JsonConverter";
    private static final String AVRO = "io.confluent.connect.avro.AvroConverter";
    private static final String UNWRAP = "io.debezium.transforms.ExtractNewRecordState";

    /** Settings of which Tailrace has only Debezium's default. */
    private static final Map<String, String> FIXED = new TreeMap<>(Map.of(
            "time.precision.mode", "adaptive",
            "interval.handling.mode", "numeric",
            "hstore.handling.mode", "json",
            "binary.handling.mode", "bytes",
            "money.fraction.digits", "2",
            "include.unknown.datatypes", "false",
            "skip.messages.without.change", "false",
            "field.name.adjustment.mode", "none",
            "sourceinfo.struct.maker", "io.debezium.connector.postgresql.PostgresSourceInfoStructMaker",
            "transaction.metadata.factory", "io.debezium.pipeline.txmetadata.DefaultTransactionMetadataFactory"));

    private final Foreign connector;
    private final Foreign worker;
    private final Draft draft;
    private final Report report;

    DebeziumMessages(Foreign connector, Foreign worker, Draft draft, Report report) {
        this.connector = connector;
        this.worker = worker;
        this.draft = draft;
        this.report = report;
    }

    void carry() {
        draft.set("format", "layout", "debezium");
        if (!carryConverter("key").equals(carryConverter("value"))) {
            report.refuse("key.converter", "keys and values share one encoding here, and these differ");
        }
        draft.set(
                "format",
                "decimals",
                connector
                        .takeChoice("decimal.handling.mode", "precise", "string")
                        .orElse("precise"));
        FIXED.forEach(connector::takeChoice);
        connector.refuseMatching("converters", "a custom converter changes values");
        connector.refuseMatching("post\\.processors", "a post processor changes messages");
        connector.leaveOutMatching(
                "schema\\.name\\.adjustment\\.mode", "a character that Avro forbids always becomes _uXXXX");
        connector.leaveOutMatching("unavailable\\.value\\.placeholder", "such a value is read from the table");

        var skipped = new LinkedHashSet<>(
                Setting.splitList(connector.take("skipped.operations").orElse("t")));
        boolean tombstones = connector.takeFlag("tombstones.on.delete", true);
        Optional<String> deleteMode = carryTransforms();
        if (deleteMode.isPresent()) {
            boolean rewrite = deleteMode.get().startsWith("rewrite");
            if (rewrite) draft.set("format", "mark_deletes", "yes");
            if (deleteMode.get().equals("drop")) skipped.add("d");
            skipped.add("t"); // The transform drops truncates.
            skipped.remove("none");
            tombstones = !rewrite || deleteMode.get().equals("rewrite-with-tombstone");
        }
        if (!tombstones) draft.set("format", "tombstones", "no");
        draft.set(
                "format",
                "skip_operations",
                String.join(",", skipped),
                "Unless told otherwise, Debezium skips truncates (t).");
    }

    /** A connector that names no converter gets the worker's, with the worker's settings for it and none of its own. */
    private String carryConverter(String part) {
        String key = part + ".converter";
        Foreign owner = connector.has(key) ? connector : worker;
        if (!owner.has(key)) {
            report.refuse(
                    key, "it is not set, and the encoding is never guessed; name the worker's properties file too");
            return "";
        }
        Optional<String> converter = owner.takeChoice(key, JSON, AVRO);
        Foreign settings = owner.takeGroup(key + ".");
        String encoding = "";
        if (converter.equals(Optional.of(AVRO))) {
            encoding = "avro " + KafkaSettings.carryRegistry(settings, part, draft);
        } else if (converter.isPresent()) {
            encoding = settings.takeFlag("schemas.enable", true) ? "connect-json" : "json";
            settings.takeChoice("decimal.format", "BASE64");
            draft.set("format", "encoding", encoding);
        }
        settings.leaveOutRest();
        connector.leaveOutMatching(
                part + "\\.converter\\..*", "Kafka Connect ignores it too, as the connector sets no " + key);
        return encoding;
    }

    /** Gives the unwrap transform's way with deletes, if that transform is there. It is the only one that Tailrace has. */
    private Optional<String> carryTransforms() {
        Optional<String> deleteMode = Optional.empty();
        for (String name : Setting.splitList(connector.take("transforms").orElse(""))) {
            Foreign transform = connector.takeGroup("transforms." + name + ".");
            if (!transform.take("type").orElse("").equals(UNWRAP) || deleteMode.isPresent()) {
                report.refuse("transforms." + name, "messages would go out without this transform");
                continue;
            }
            draft.set("format", "layout", "unwrapped");
            deleteMode = transform
                    .takeChoice(
                            "delete.tombstone.handling.mode",
                            "tombstone",
                            "delete-to-tombstone",
                            "drop",
                            "rewrite",
                            "rewrite-with-tombstone")
                    .or(() -> Optional.of("tombstone"));
            transform.take("add.fields").ifPresent(fields -> {
                if (fields.contains(":")) transform.refuse("add.fields", "added fields cannot be renamed");
                else draft.set("format", "add_fields", fields);
            });
            transform.refuseMatching(
                    "drop\\.tombstones|delete\\.handling\\.mode",
                    "say it with delete.tombstone.handling.mode, as Debezium 3 does");
            transform.refuseMatching(".*", "layout=unwrapped has no such option");
        }
        return deleteMode;
    }
}
