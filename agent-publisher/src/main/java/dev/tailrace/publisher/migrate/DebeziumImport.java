package dev.tailrace.publisher.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.control.Fault;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a Debezium connector's settings, with its worker's, into a publisher that takes over its position and topics. */
final class DebeziumImport {
    private static final String POSTGRES = "io.debezium.connector.postgresql.PostgresConnector";
    private static final String DRIVER_SETTINGS = "(database|driver)\\.(ssl.*|tcpKeepAlive|targetServerType|options)";

    private final Foreign connector;
    private final Foreign worker;
    private final Given given;
    private final Report report;

    DebeziumImport(Foreign connector, Foreign worker, Given given, Report report) {
        this.connector = connector;
        this.worker = worker;
        this.given = given;
        this.report = report;
    }

    Draft convert(Optional<Path> offsets) {
        String type = connector.take("connector.class").orElseThrow();
        DebeziumBinlog binlog = DebeziumBinlog.CONNECTORS.contains(type) ? new DebeziumBinlog(connector, report) : null;
        Optional<HostedImport> hosted = HostedImport.of(type, connector, given, report);
        if (binlog == null && hosted.isEmpty() && !type.equals(POSTGRES)) {
            throw Fault.halt(
                    "connector.class is not Debezium's for PostgreSQL, MySQL, MariaDB, Informix, Db2, Oracle,"
                            + " SQL Server or MongoDB.",
                    "Only those can be imported. In a properties file, values have no quotes.");
        }
        if (binlog == null && offsets.isPresent()) {
            throw Fault.halt(
                    hosted.isPresent()
                            ? "This connector's offset cannot be taken over."
                            : "PostgreSQL's slot holds the connector's position.",
                    "Leave --offsets out.");
        }
        connector.take("name");
        String prefix =
                connector.take("topic.prefix").orElseGet(() -> required("database.server.name", "topic.prefix"));
        var draft = new Draft(given.name().orElse(prefix));
        if (hosted.isPresent()) hosted.get().carrySource(draft, worker);
        else carryOwnSource(binlog, offsets, prefix, draft);
        new DebeziumMessages(connector, worker, draft, report).carry();
        carryTopics(prefix, hosted.flatMap(HostedImport::topicDatabase), draft);

        Foreign producer = worker.takeGroup("producer.").absorb(connector.takeGroup("producer.override."));
        Optional<String> servers = producer.take("bootstrap.servers").or(() -> worker.take("bootstrap.servers"));
        KafkaSettings.carryProducer(producer, servers, given, draft);

        connector.leaveOutMatching(
                "heartbeat\\..*|topic\\.heartbeat\\..*",
                "a quiet table pins no log here, and there is no heartbeat topic");
        connector.leaveOutMatching("signal\\..*|incremental\\..*", "tailmon refresh loads a table again");
        connector.leaveOutMatching("errors\\..*|event\\..*failure.*", "Tailrace halts rather than skip a change");
        hosted.ifPresent(source -> source.passOnRest(draft));
        connector.leaveOutRest();
        worker.leaveOutMatching(".*", "it belongs to the Kafka Connect worker");
        return draft;
    }

    private void carryOwnSource(@Nullable DebeziumBinlog binlog, Optional<Path> offsets, String prefix, Draft draft) {
        Supplier<Optional<String>> user = () -> connector.take("database.user");
        given.writeSource(
                draft,
                given.url().orElseGet(() -> binlog == null ? url() : binlog.url(host())),
                user,
                () -> connector.takeExact("database.password"));
        connector.leaveOutMatching(
                "database\\.(hostname|port|dbname|user|password)|" + DRIVER_SETTINGS, "the command line replaces it");
        if (binlog != null) binlog.useCommonTerms();
        new DebeziumFilters(connector, draft).carry(given.include());
        connector.takeChoice("snapshot.mode", "initial", "never", "no_data", "when_needed", "always");
        connector.refuseMatching(
                "snapshot\\.select\\.statement\\.overrides.*",
                "a load would publish the rows and columns that it hides");
        if (binlog == null) carrySlot(draft);
        else binlog.carryPosition(offsets, prefix, draft);
        report.note("Columns of a type that Debezium leaves out, such as a composite, are published as text.");
    }

    private String host() {
        String host = required("database.hostname", "database.hostname");
        return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
    }

    private DatabaseUrl url() {
        var url = new StringBuilder("jdbc:postgresql://")
                .append(host())
                .append(':')
                .append(connector.take("database.port").orElse("5432"))
                .append('/')
                .append(URLEncoder.encode(required("database.dbname", "database.dbname"), UTF_8))
                .append('?');
        for (String key : connector.matching(DRIVER_SETTINGS)) {
            String value = URLEncoder.encode(connector.take(key).orElseThrow(), UTF_8);
            url.append(key.substring(key.indexOf('.') + 1))
                    .append('=')
                    .append(value.replace("%2F", "/"))
                    .append('&');
        }
        return new DatabaseUrl(url.toString());
    }

    private void carrySlot(Draft draft) {
        connector.refuseMatching("slot\\.stream\\.params", "it may filter changes");
        if (connector.takeFlag("slot.drop.on.stop", false)) {
            connector.refuse("slot.drop.on.stop", "stopping Debezium would drop the slot, so turn it off there first");
        }
        if (!connector.take("plugin.name").orElse("decoderbufs").equals("pgoutput")) {
            connector.leaveOutMatching("(slot|publication)\\.name", "only a slot of pgoutput can be taken over");
            report.note("Debezium's slot does not use pgoutput, so the publisher makes its own and loads the tables"
                    + " again. Start it before you stop Debezium, and drop the old slot afterwards.");
            return;
        }
        draft.set("source", "slot", connector.take("slot.name").orElse("debezium"));
        draft.set("source", "publication", connector.take("publication.name").orElse("dbz_publication"));
        draft.set("source", "take_over", "yes", "The first start goes on from where Debezium left its slot.");
        draft.set("source", "snapshot", "never");
        report.note(
                "Stop Debezium, once its snapshot is complete, before the first start. Keep its slot and publication.");
    }

    private void carryTopics(String prefix, Optional<String> database, Draft draft) {
        connector.takeChoice("topic.naming.strategy", "io.debezium.schema.SchemaTopicNamingStrategy");
        String delimiter = connector.take("topic.delimiter").orElse(".");
        draft.set(
                "target",
                "topic",
                String.join(
                        delimiter,
                        prefix + database.map(name -> delimiter + name).orElse(""),
                        "{schema}",
                        "{table}"));
        if (connector.takeFlag("provide.transaction.metadata", false)) {
            draft.set("format", "transaction_metadata", "yes");
            draft.set(
                    "format",
                    "transaction_topic",
                    prefix + delimiter + connector.take("topic.transaction").orElse("transaction"));
        }
        Foreign creation = connector.takeGroup("topic.creation.default.");
        Map.of("partitions", "partitions", "replication.factor", "replication")
                .forEach((theirs, ours) -> creation.take(theirs)
                        .filter(count -> !count.equals("-1"))
                        .ifPresent(count -> draft.set("target", ours, count)));
        String settings = creation.keys().stream()
                .map(key -> key + "=" + creation.take(key).orElseThrow())
                .collect(Collectors.joining(","));
        if (!settings.isEmpty()) draft.set("target", "topic_settings", settings);
    }

    private String required(String key, String shownAs) {
        return connector.take(key).orElseThrow(() -> Fault.halt("The connector has no " + shownAs + ".", "Add it."));
    }
}
