package dev.tailrace.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

/** A real Debezium connector on standalone Kafka Connect, writing JSON without schemas. Offsets outlast a stop. */
public final class Debezium implements AutoCloseable {
    /** As connect-standalone.sh sets them. */
    private static final List<String> USUAL_JVM = List.of(
            "-Xms256m",
            "-Xmx2g",
            "-XX:+UseG1GC",
            "-XX:MaxGCPauseMillis=20",
            "-XX:InitiatingHeapOccupancyPercent=35",
            "-XX:+ExplicitGCInvokesConcurrent");

    private final Scratch scratch = new Scratch("debezium");
    private final Properties worker = new Properties();
    private final Properties connector = new Properties();
    private final String restUrl = "http://" + Ports.HOST + ":" + Ports.free();
    private final String profile;
    private String streaming = "Processing messages";
    private List<String> jvmOptions = List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xverify:none");

    /** The name serves as topic prefix, slot and publication. */
    public Debezium(String name, Database database, KafkaBroker broker) {
        this(name, "debezium", broker);
        connector("database.hostname", Ports.HOST);
        connector("database.port", String.valueOf(database.port()));
        connector("database.user", database.user());
        connector("database.password", "");
        if (database.type().equals("postgres")) readPostgres(name, database);
        else readBinlog(database);
    }

    public Debezium(String name, MongoServer mongo, KafkaBroker broker) {
        this(name, "debezium-mongodb", broker);
        connector("connector.class", "io.debezium.connector.mongodb.MongoDbConnector");
        connector("mongodb.connection.string", mongo.url());
    }

    private Debezium(String name, String profile, KafkaBroker broker) {
        this.profile = profile;
        worker("bootstrap.servers", broker.bootstrapServers());
        worker("listeners", restUrl);
        worker("plugin.discovery", "service_load");
        worker(
                "offset.storage.file.filename",
                scratch.folder().resolve("offsets").toString());
        for (String part : List.of("key", "value")) {
            worker(part + ".converter", "org.apache.kafka.connect.json.JsonConverter");
            worker(part + ".converter.schemas.enable", "false");
        }
        connector("name", name);
        connector("topic.prefix", name);
    }

    private void readBinlog(Database database) {
        boolean mariaDb = database.text("SELECT VERSION()").contains("MariaDB");
        connector(
                "connector.class",
                "io.debezium.connector." + (mariaDb ? "mariadb.MariaDbConnector" : "mysql.MySqlConnector"));
        connector("database.include.list", database.name());
        connector("database.server.id", String.valueOf(Ports.free()));
        connector("include.schema.changes", "false");
        connector("schema.history.internal", "io.debezium.storage.file.history.FileSchemaHistory");
        connector(
                "schema.history.internal.file.filename",
                scratch.folder().resolve("history").toString());
        streaming = "Connected to binlog";
    }

    private void readPostgres(String name, Database database) {
        connector("connector.class", "io.debezium.connector.postgresql.PostgresConnector");
        connector("database.dbname", database.name());
        connector("plugin.name", "pgoutput");
        connector("slot.name", name);
        connector("publication.name", name);
    }

    public Debezium worker(String key, String value) {
        worker.setProperty(key, value);
        return this;
    }

    public Debezium connector(String key, String value) {
        connector.setProperty(key, value);
        return this;
    }

    /** Set for throughput, in the JVM that Kafka Connect usually gets. */
    public Debezium tuned() {
        jvmOptions = USUAL_JVM;
        return connector("max.batch.size", "8192")
                .connector("max.queue.size", "32768")
                .connector("poll.interval.ms", "10")
                .worker("producer.batch.size", "524288")
                .worker("producer.linger.ms", "10")
                .worker("producer.compression.type", "lz4");
    }

    public Path saveWorker() {
        return save("worker.properties", worker);
    }

    public Path saveConnector() {
        return save("connector.properties", connector);
    }

    public Child start() {
        String main = "org.apache.kafka.connect.cli.ConnectStandalone";
        return scratch.start(Artifacts.java(
                profile,
                jvmOptions,
                main,
                saveWorker().toString(),
                saveConnector().toString()));
    }

    /** Returns once any snapshot is over and changes are being read. */
    public Child startStreaming() {
        return start().awaitOutput(streaming);
    }

    /** The running connector's stored position, as Kafka Connect reports it. */
    public String offsets() {
        URI uri = URI.create(restUrl + "/connectors/" + connector.getProperty("name") + "/offsets");
        return Unchecked.get(() -> {
            try (InputStream answer = uri.toURL().openStream()) {
                return new String(answer.readAllBytes(), UTF_8);
            }
        });
    }

    @Override
    public void close() {
        scratch.close();
    }

    private Path save(String name, Properties properties) {
        var text = new StringWriter();
        Unchecked.run(() -> properties.store(text, null));
        return scratch.write(name, text.toString());
    }
}
