package dev.tailrace.testbed.bench;

import com.mongodb.client.MongoCollection;
import dev.tailrace.testbed.Debezium;
import dev.tailrace.testbed.KafkaBroker;
import dev.tailrace.testbed.MongoServer;
import dev.tailrace.testbed.Programs;
import dev.tailrace.testbed.PublisherFile;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.bson.BsonTimestamp;
import org.bson.Document;
import org.bson.types.Decimal128;

/** Debezium's MongoDB connector reads the same backlog inside tailpub and on Kafka Connect. */
final class HostedMongo implements BenchCase {
    private static final int BATCH = 1000;

    @Override
    public String name() {
        return "hosted-mongodb";
    }

    @Override
    public String description() {
        return "a backlog through Debezium's MongoDB connector, in tailpub and on Kafka Connect; needs mongod";
    }

    @Override
    public void run(Plan plan, Servers servers) {
        KafkaBroker broker = servers.kafka();
        try (var mongo = new MongoServer();
                var programs = new Programs()) {
            MongoCollection<Document> orders =
                    mongo.client().getDatabase("shop").getCollection("orders");
            String before = String.valueOf(mongo.admin("{hello: 1}")
                            .get("operationTime", BsonTimestamp.class)
                            .getValue()
                    + 1);
            for (int done = 0; done < plan.rows(); done += BATCH) {
                orders.insertMany(IntStream.range(done, Math.min(plan.rows(), done + BATCH))
                        .mapToObj(HostedMongo::order)
                        .toList());
            }
            System.out.println(Result.HEADING);
            var results = new LinkedHashMap<String, List<Result>>();
            for (int run = 1; run <= plan.runs(); run++) {
                PublisherFile config = mongo.publisher(programs.folder(), "hosted" + run, "shop", broker)
                        .set("source", "snapshot", "never")
                        .set("source", "capture.start.op.time", before)
                        .set("format", "encoding", "json");
                TailraceContender.apply(plan.overrides(), config);
                Result hosted = new Meter(broker, config.topic("orders"))
                        .measure(() -> programs.start("tailpub", "run", config.save()), plan.rows());
                Race.record(results, run, "Tailrace, hosting", hosted);
                if (!plan.withPeers()) continue;
                try (Debezium peer = new Debezium("connect" + run, mongo, broker).tuned()) {
                    peer.connector("snapshot.mode", "no_data").connector("capture.start.op.time", before);
                    Race.record(
                            results,
                            run,
                            "Debezium, tuned",
                            new Meter(broker, "connect" + run + ".shop.orders").measure(peer::start, plan.rows()));
                }
            }
            Race.summarise(results);
        }
    }

    private static Document order(int id) {
        return new Document("_id", id)
                .append("customer_id", id % 100_000)
                .append("status", "shipped")
                .append("amount", new Decimal128(BigDecimal.valueOf(id, 2)))
                .append("paid", id % 2 == 0)
                .append("note", "Leave at the door, order " + UUID.randomUUID())
                .append("created", Instant.ofEpochSecond(1_767_225_600L + id));
    }
}
