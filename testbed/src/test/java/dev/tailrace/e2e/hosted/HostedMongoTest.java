package dev.tailrace.e2e.hosted;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import dev.tailrace.e2e.Events;
import dev.tailrace.e2e.Rig;
import dev.tailrace.e2e.Tools;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.MongoServer;
import dev.tailrace.testbed.PublisherFile;
import dev.tailrace.testbed.TopicReader;
import dev.tailrace.testbed.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Debezium's MongoDB connector inside tailpub. */
class HostedMongoTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final AtomicInteger ids = new AtomicInteger(1000);

    @Test
    void losesNothingToKillsInItsSnapshotOrUnderWrites() throws Exception {
        Tools.require("mongod");
        MongoServer mongo = rig.own(new MongoServer());
        MongoCollection<Document> orders = mongo.client().getDatabase("shop").getCollection("orders");
        orders.insertMany(
                IntStream.rangeClosed(1, 100).mapToObj(HostedMongoTest::order).toList());
        mongo.client().getDatabase("shop").getCollection("tmp_x").insertOne(order(1));
        PublisherFile config = mongo.publisher(rig.programs().folder(), "mongo", "shop", rig.kafka())
                .set("source", "exclude", "shop.tmp_*")
                .set("source", "snapshot.fetch.size", "60")
                .set("format", "encoding", "json")
                .set("table shop.orders", "exclude_columns", "card");
        TopicReader reader = rig.own(new TopicReader(rig.kafka(), config.topic("orders")));

        mongo.admin("{configureFailPoint: 'failCommand', mode: {times: 1}, data: {failCommands: ['getMore'],"
                + " namespace: 'shop.orders', blockConnection: true, blockTimeMS: 300000}}");
        Child loading = rig.programs().start("tailpub", "run", config.save());
        loading.await("the first rows", () -> reader.await(0).size() >= 50);
        loading.kill();
        assertThat(reader.await(0)).hasSizeLessThan(100);
        orders.deleteOne(Filters.eq(1));

        try (var writers = new Writers(2, own -> transact(mongo, orders, own))) {
            for (int kill = 0; kill < Writers.KILLS; kill++) {
                Child streaming = rig.programs().start("tailpub", "run", config.save());
                String update = "u" + (ids.get() + 20);
                streaming.await(
                        update, () -> new Events(reader.await(0)).summary().contains(update));
                streaming.kill();
            }
        }
        rig.programs().run("tailpub", "run", config.save(), "--until-caught-up").succeeded();

        var events = new Events(reader.all());
        assertThat(events.replay())
                .extracting(row -> Document.parse(row.get(1)))
                .containsExactlyInAnyOrderElementsOf(
                        orders.find().projection(new Document("card", 0)).into(new ArrayList<>()));
        assertThat(events.summary().stream().filter(event -> !event.startsWith("r")))
                .doesNotHaveDuplicates()
                .hasSize(1 + 2 * (ids.get() - 1000));
        assertThat(events.envelopes().toString()).doesNotContain("visa");
        assertThat(events.envelopes().get(0).at("/source/db").asText()).isEqualTo("shop");
        assertThat(rig.kafka().topics()).doesNotContain(config.topic("tmp_x"));
    }

    private void transact(MongoServer mongo, MongoCollection<Document> orders, Writers writers) {
        try (var session = mongo.client().startSession()) {
            while (writers.goOn()) {
                int id = ids.incrementAndGet();
                session.withTransaction(() -> {
                    orders.insertOne(session, order(id));
                    return orders.updateOne(session, Filters.eq(id), Updates.inc("n", 1));
                });
                Wait.pause(Duration.ofMillis(20));
            }
        }
    }

    private static Document order(int id) {
        return new Document("_id", id).append("n", id).append("price", 0.1).append("card", "visa" + id);
    }
}
