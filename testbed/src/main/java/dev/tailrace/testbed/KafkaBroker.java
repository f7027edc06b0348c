package dev.tailrace.testbed;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** A real Kafka broker in a JVM of its own. It keeps its ports and data from stop to start. */
public final class KafkaBroker implements AutoCloseable {
    private static final List<String> QUICK_JVM =
            List.of("-Xms256m", "-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xverify:none");
    private static final List<String> FULL_JVM = List.of("-Xms1g", "-Xmx1g");
    private static final String SETTINGS = """
            process.roles=broker,controller
            node.id=1
            controller.listener.names=CONTROLLER
            inter.broker.listener.name=DIRECT
            listener.security.protocol.map=CONTROLLER:PLAINTEXT,DIRECT:PLAINTEXT,FRONT:PLAINTEXT
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            transaction.state.log.num.partitions=1
            share.coordinator.state.topic.replication.factor=1
            share.coordinator.state.topic.min.isr=1
            group.initial.rebalance.delay.ms=0
            log.cleaner.dedupe.buffer.size=8388608
            # A lone broker has nobody to hand over to, and is soon let back in after a crash.
            controlled.shutdown.enable=false
            broker.heartbeat.interval.ms=250
            controller.quorum.election.timeout.ms=100
            controller.quorum.election.backoff.max.ms=100
            """;

    private final Scratch scratch = new Scratch("kafka");
    private final int port = Ports.free();
    private final int frontPort = Ports.free();
    private final Proxy proxy = new Proxy(frontPort);
    private final String profile;
    private final List<String> jvmOptions;
    private final Path config;
    private @Nullable Child process;

    private KafkaBroker(String profile, List<String> jvmOptions, boolean proxied, String... settings) {
        this.profile = profile;
        this.jvmOptions = jvmOptions;
        String addresses = """
                controller.quorum.voters=1@%1$s:%2$d
                listeners=CONTROLLER://%1$s:%2$d,DIRECT://%1$s:%3$d,FRONT://%1$s:%4$d
                advertised.listeners=DIRECT://%1$s:%3$d,FRONT://%1$s:%5$d
                log.dirs=%6$s/data
                """.formatted(
                Ports.HOST, Ports.free(), port, frontPort, proxied ? proxy.port() : frontPort, scratch.folder());
        config = scratch.write("server.properties", SETTINGS + addresses + String.join("\n", settings));
        String cluster = Uuid.randomUuid().toString();
        scratch.start(Artifacts.java(
                        profile,
                        QUICK_JVM,
                        "kafka.tools.StorageTool",
                        "format",
                        "--cluster-id=" + cluster,
                        "--config=" + config))
                .succeeded();
        start();
    }

    /** Makes and starts a broker that is quick to start. Each setting is a line of server.properties. */
    public static KafkaBroker launch(String... settings) {
        return new KafkaBroker("kafka", QUICK_JVM, true, settings);
    }

    /** Of a version that keeps its transactions when it is restarted under load. */
    public static KafkaBroker launchForRestarts(String... settings) {
        return new KafkaBroker("kafka,kafka-for-restarts", QUICK_JVM, true, settings);
    }

    /** Makes and starts a broker with the JVM's usual compilers and collector, and no proxy before FRONT. */
    public static KafkaBroker launchForBenchmark(String... settings) {
        return new KafkaBroker("kafka", FULL_JVM, false, settings);
    }

    /** The address of the listener DIRECT, which no proxy disturbs. */
    public String bootstrapServers() {
        return Ports.HOST + ":" + port;
    }

    /** The address of the listener FRONT. It advertises {@link #proxy()}, so its clients stay behind that. */
    public String proxiedServers() {
        return Ports.HOST + ":" + proxy.port();
    }

    /** The address of the listener FRONT of a benchmark's broker. */
    public String frontServers() {
        return Ports.HOST + ":" + frontPort;
    }

    public Proxy proxy() {
        return proxy;
    }

    public void start() {
        if (process != null && process.isAlive()) return;
        process = scratch.start(Artifacts.java(profile, jvmOptions, "kafka.Kafka", config.toString()));
        process.awaitOutput("Kafka Server started");
    }

    public void stop() {
        Objects.requireNonNull(process).stop();
    }

    public void crash() {
        Objects.requireNonNull(process).kill();
    }

    /** Holds its data and what it has printed. */
    public Path folder() {
        return scratch.folder();
    }

    public long pid() {
        return Objects.requireNonNull(process).pid();
    }

    /** The caller closes it. */
    public Admin admin() {
        return Admin.create(Map.<String, Object>of("bootstrap.servers", bootstrapServers()));
    }

    public Set<String> topics() {
        try (Admin admin = admin()) {
            return Unchecked.get(admin.listTopics().names()::get);
        }
    }

    /** Counts what is not committed yet too. */
    public long endOffset(TopicPartition partition) {
        try (Admin admin = admin()) {
            return Unchecked.get(admin.listOffsets(Map.of(partition, OffsetSpec.latest()))
                            .partitionResult(partition)::get)
                    .offset();
        }
    }

    public void createTopic(String name, int partitions, Map<String, String> settings) {
        createTopics(List.of(name), partitions, settings);
    }

    public void createTopics(List<String> names, int partitions, Map<String, String> settings) {
        try (Admin admin = admin()) {
            List<NewTopic> topics = names.stream()
                    .map(name -> new NewTopic(name, partitions, (short) 1).configs(settings))
                    .toList();
            Unchecked.run(() -> admin.createTopics(topics).all().get());
        }
    }

    @Override
    public void close() {
        proxy.close();
        scratch.close();
    }
}
