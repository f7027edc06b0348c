package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.KafkaBroker;
import dev.tailrace.testbed.Unchecked;
import dev.tailrace.testbed.Wait;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The time from before an insert to a consumer, under a steady load. One partition keeps the rows' order. */
final class Latency implements BenchCase {
    private static final int TRANSACTION_ROWS = 50;
    private static final int TRANSACTIONS_PER_SECOND = 200;
    private static final int PHASE_TRANSACTIONS = 20 * TRANSACTIONS_PER_SECOND;
    private static final int PHASE_ROWS = PHASE_TRANSACTIONS * TRANSACTION_ROWS;
    private static final String UNCOMMITTED = "read_uncommitted";

    @Override
    public String name() {
        return "latency";
    }

    @Override
    public String description() {
        return "from an insert to a consumer, at 10,000 rows/s in transactions of 50";
    }

    @Override
    public void run(Plan plan, Servers servers) {
        System.out.printf("  %-36s %9s %9s %9s%n", "", "p50 ms", "p99 ms", "max ms");
        for (int run = 1; run <= plan.runs(); run++) {
            measure(TailraceContender.DEFAULTS, List.of(UNCOMMITTED, "read_committed"), plan, servers);
            if (plan.withPeers()) measure(new DebeziumContender(true), List.of(UNCOMMITTED), plan, servers);
        }
    }

    private static void measure(Contender contender, List<String> isolations, Plan plan, Servers servers) {
        KafkaBroker broker = servers.kafka();
        try (Database database = PostgresShape.ORDERS.create(servers, 0);
                Contender.Entry entry = contender.enter(database.name(), database, broker, plan)) {
            var partition = new TopicPartition(database.name() + ".public.orders", 0);
            broker.createTopic(partition.topic(), 1, Map.of());
            entry.markStartOfBacklog();
            Child publisher = entry.start();
            publisher.await(
                    "the stream", () -> database.number("SELECT count(*) FROM pg_replication_slots WHERE active") > 0);
            int written = 0;
            phase(database, written, broker, partition, UNCOMMITTED); // Warms everything up.
            for (String isolation : isolations) {
                written += PHASE_ROWS;
                double[] millis = phase(database, written, broker, partition, isolation);
                System.out.printf(
                        "  %-36s %9.1f %9.1f %9.1f%n",
                        contender.title() + ", " + isolation,
                        millis[PHASE_ROWS / 2],
                        millis[PHASE_ROWS / 100 * 99],
                        millis[PHASE_ROWS - 1]);
            }
        }
    }

    /** The delays of one phase's rows, sorted. */
    private static double[] phase(
            Database database, int written, KafkaBroker broker, TopicPartition partition, String isolation) {
        var bytes = new ByteArrayDeserializer();
        Map<String, Object> settings =
                Map.of("bootstrap.servers", broker.bootstrapServers(), "isolation.level", isolation);
        try (var consumer = new KafkaConsumer<>(settings, bytes, bytes)) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, broker.endOffset(partition));
            consumer.poll(Duration.ofMillis(500));
            var sentNanos = new AtomicLongArray(PHASE_TRANSACTIONS);
            var writer = CompletableFuture.runAsync(() -> Unchecked.run(() -> write(database, written, sentNanos)));
            double[] millis = new double[PHASE_ROWS];
            for (int read = 0; read < PHASE_ROWS; ) {
                int count = consumer.poll(Duration.ofSeconds(1)).count();
                long now = System.nanoTime();
                if (writer.isDone() && now - sentNanos.get(PHASE_TRANSACTIONS - 1) > Wait.PATIENCE.toNanos()) {
                    writer.join();
                    throw new IllegalStateException("Only " + read + " rows arrived.");
                }
                for (; count > 0; count--, read++) millis[read] = (now - sentNanos.get(read / TRANSACTION_ROWS)) / 1e6;
            }
            writer.join();
            Arrays.sort(millis);
            return millis;
        }
    }

    private static void write(Database database, int written, AtomicLongArray sentNanos) throws Exception {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            long start = System.nanoTime();
            for (int i = 0; i < PHASE_TRANSACTIONS; i++) {
                LockSupport.parkNanos(start + i * 1_000_000_000L / TRANSACTIONS_PER_SECOND - System.nanoTime());
                int before = written + i * TRANSACTION_ROWS;
                sentNanos.set(i, System.nanoTime());
                statement.execute(PostgresShape.insertOrders(before + 1, before + TRANSACTION_ROWS));
            }
        }
    }
}
