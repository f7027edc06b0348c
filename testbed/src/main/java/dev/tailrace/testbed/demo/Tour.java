package dev.tailrace.testbed.demo;

import dev.tailrace.testbed.AvroReader;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Daemon;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.KafkaBroker;
import dev.tailrace.testbed.Programs;
import dev.tailrace.testbed.PublisherFile;
import dev.tailrace.testbed.TopicReader;
import dev.tailrace.testbed.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The steps of the demo, once its servers are up. */
final class Tour {
    private static final String AGENT = "shop";

    private final Narrator narrator;
    private final Database database;
    private final KafkaBroker broker;
    private final Shop shop;
    private final Programs programs = new Programs();
    private final Daemon daemon = new Daemon(programs);
    private final PublisherFile config;
    private final TopicReader orders;
    private final AvroReader avro;

    Tour(Narrator narrator, Database database, KafkaBroker broker) {
        this.narrator = narrator;
        this.database = database;
        this.broker = broker;
        shop = new Shop(database);
        config = new PublisherFile(programs.folder(), AGENT, database, broker);
        orders = new TopicReader(broker, config.topic("orders"));
        avro = new AvroReader(broker, AGENT);
    }

    void startDaemon() {
        narrator.step("Make keys and config, and start the daemon, which starts the publisher");
        narrator.command("$", "tailraced init " + daemon.folder());
        daemon.addPublisher(config);
        narrator.command("$", "cat shop.cfg");
        narrator.say(Unchecked.get(() -> Files.readString(Path.of(config.save()))));
        narrator.command("$", "tailraced -d " + daemon.folder() + " -s " + daemon.port() + " &");
        daemon.start();
        daemon.awaitRunning(AGENT);
        tailmon("inventory");
    }

    void showChanges() {
        narrator.step("Watch the table customers arrive in Kafka, decoded from Avro");
        try (var customers = new TopicReader(broker, config.topic("customers"))) {
            int shown = show(customers, 0, 2);
            sql("INSERT INTO customers VALUES (3, 'Sluice & Sons', 'Gent')");
            shown = show(customers, shown, 1);
            sql("UPDATE customers SET city = 'Zürich' WHERE id = 3");
            shown = show(customers, shown, 1);
            sql("DELETE FROM customers WHERE id = 3");
            show(customers, shown, 2);
        }
    }

    void stopAndStart() {
        narrator.step("Open the shop, then stop and start the publisher while orders pour in");
        shop.open();
        awaitMoreOrders();
        tailmon("display", AGENT);
        tailmon("stop", AGENT);
        tailmon("start", AGENT);
        awaitMoreOrders();
    }

    void kill() {
        narrator.step("Kill the publisher, and let the daemon bring it back");
        narrator.command("$", "kill -9 " + daemon.awaitRunning(AGENT));
        daemon.kill(AGENT);
        daemon.awaitRunning(AGENT);
        tailmon("inventory");
        awaitMoreOrders();
    }

    /** Returns whether Kafka has each order exactly once. */
    boolean count() {
        narrator.step("Close the shop, and count");
        shop.close();
        Set<String> placed = database.rows("SELECT id FROM orders").stream()
                .map(row -> row.get(0))
                .collect(Collectors.toSet());
        // The newest order ends the wait, so that a loss before it is counted and not waited for.
        String newest = database.text("SELECT max(id) FROM orders");
        List<String> published = orders
                .await(records -> id(records.get(records.size() - 1)).equals(newest))
                .stream()
                .map(this::id)
                .toList();
        Set<String> distinct = Set.copyOf(published);
        long lost = placed.stream().filter(id -> !distinct.contains(id)).count();
        narrator.say("%,d orders in PostgreSQL, %,d in Kafka: %d lost, %d repeated."
                .formatted(placed.size(), published.size(), lost, published.size() - distinct.size()));
        return distinct.equals(placed) && published.size() == placed.size();
    }

    /** Offers the dashboard and commands to try, and keeps the orders coming for as long as the daemon lives. */
    void stayUp() {
        narrator.step("Try it yourself, in another terminal");
        shop.open();
        Child dashboard = programs.start("tailmon", "ui", "--json", "--service=" + daemon.port());
        String url = dashboard.awaitOutput("}").json().path("url").asText();
        String tailmon = "HOME=" + programs.folder() + " tailmon -s " + daemon.port();
        narrator.say("""
                export PATH="%s:$PATH"
                alias tailmon='%s'
                tailmon inventory
                tailmon display shop
                tailmon logs shop
                tailmon restart shop
                tailpub tail %s
                psql %s -U postgres -c "UPDATE customers SET city = 'Porto'"
                kcat -b %s -L

                The dashboard, which tailmon ui serves, is at %s

                Orders keep coming. Ctrl-C here ends everything and cleans up.
                """.formatted(
                        Programs.INSTALLATION.resolve("bin"),
                        tailmon,
                        config.save(),
                        database.url().replace("jdbc:", ""),
                        broker.bootstrapServers(),
                        url));
        daemon.process().exitStatus(Duration.ofDays(365));
    }

    void shutDown() {
        tailmon("shutdown");
        daemon.process().succeeded();
    }

    private void awaitMoreOrders() {
        orders.await(Math.toIntExact(shop.orders()) + 100);
    }

    private String id(ConsumerRecord<byte[], byte[]> record) {
        return avro.decode(record.key()).get("id").toString();
    }

    private int show(TopicReader topic, int shown, int more) {
        topic.await(shown + more).stream().skip(shown).forEach(record -> narrator.say("  " + describe(record)));
        return shown + more;
    }

    private String describe(ConsumerRecord<byte[], byte[]> record) {
        String key = "key " + avro.decode(record.key());
        if (record.value() == null) return key + "  tombstone";
        GenericRecord envelope = avro.decode(record.value());
        return key + "  op " + envelope.get("op") + "  after " + envelope.get("after");
    }

    private void sql(String statement) {
        narrator.command("sql>", statement);
        database.execute(statement);
    }

    private void tailmon(String... arguments) {
        narrator.command("$", "tailmon " + String.join(" ", arguments));
        Child tailmon = daemon.tailmon(arguments).succeeded();
        narrator.say(tailmon.out());
    }
}
