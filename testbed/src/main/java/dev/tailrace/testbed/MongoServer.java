package dev.tailrace.testbed;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.bson.Document;

/** The mongod on the PATH, as a replica set of one, which change streams need. */
public final class MongoServer implements AutoCloseable {
    private final Scratch scratch = new Scratch("mongodb");
    private final int port = Ports.free();
    private final MongoClient client;

    public MongoServer() {
        String data = Unchecked.get(() -> Files.createDirectory(scratch.folder().resolve("data")))
                .toString();
        scratch.start(List.of(
                        "mongod",
                        "--dbpath=" + data,
                        "--bind_ip=" + Ports.HOST,
                        "--port=" + port,
                        "--nounixsocket",
                        "--replSet=rs0",
                        "--wiredTigerCacheSizeGB=1",
                        "--setParameter=enableTestCommands=1"))
                .awaitOutput("Waiting for connections");
        client = MongoClients.create("mongodb://" + address() + "/?directConnection=true");
        admin("{replSetInitiate: {_id: 'rs0', members: [{_id: 0, host: '" + address() + "'}]}}");
        Wait.until("MongoDB to elect itself", () -> admin("{hello: 1}").getBoolean("isWritablePrimary"));
    }

    public String url() {
        return "mongodb://" + address() + "/?replicaSet=rs0";
    }

    public MongoClient client() {
        return client;
    }

    public Document admin(String command) {
        return client.getDatabase("admin").runCommand(Document.parse(command));
    }

    /** A config that publishes all of one database through Debezium's connector. */
    public PublisherFile publisher(Path folder, String name, String database, KafkaBroker broker) {
        return new PublisherFile(folder, name, database, broker)
                .set("source", "type", "debezium")
                .set("source", "connector", "mongodb")
                .set("source", "plugins", Connectors.install("mongodb"))
                .set("source", "url", url());
    }

    @Override
    public void close() {
        client.close();
        scratch.close();
    }

    private String address() {
        return Ports.HOST + ":" + port;
    }
}
