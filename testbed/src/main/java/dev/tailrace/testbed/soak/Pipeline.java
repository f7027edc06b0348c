package dev.tailrace.testbed.soak;

import dev.tailrace.testbed.Artifacts;
import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Daemon;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.DatabaseServer;
import dev.tailrace.testbed.KafkaBroker;
import dev.tailrace.testbed.Programs;
import dev.tailrace.testbed.Proxy;
import dev.tailrace.testbed.PublisherFile;
import dev.tailrace.testbed.TopicReader;
import dev.tailrace.testbed.Wait;
import java.nio.file.Path;
import java.util.Map;

/** The system on trial: a daemon's publisher, which reaches each of its servers by a proxy. */
final class Pipeline implements AutoCloseable {
    static final String AGENT = "soak";

    private static final int PARTITIONS = 3;

    final DatabaseServer server;
    final Database database;
    final Proxy databaseProxy;
    final KafkaBroker broker;
    final Programs programs = new Programs();
    final Daemon daemon = new Daemon(programs);
    private final PublisherFile config;
    private final TopicReader tail;

    Pipeline(Engine engine) {
        server = engine.launch();
        database = server.createDatabase();
        databaseProxy = new Proxy(server.port());
        broker = KafkaBroker.launchForRestarts("broker.session.timeout.ms=2000");
        config = new PublisherFile(programs.folder(), AGENT, database.through(databaseProxy), broker)
                .set("source", "include", database.schema() + ".soak_*")
                .set("target", "bootstrap.servers", broker.proxiedServers());
        for (Table table : Table.values()) broker.createTopic(topic(table), PARTITIONS, Map.of());
        tail = new TopicReader(broker, topic(Table.ORDERS));
    }

    String topic(Table table) {
        return config.topic(table.sqlName());
    }

    void limitLoads(int rowsPerSecond) {
        config.set("source", "snapshot_rate", String.valueOf(rowsPerSecond));
    }

    /** Returns once the publisher has its place in the log, so that every later change is owed to the topics. */
    void start() {
        // Kills in quick succession would otherwise leave the soak waiting out the daemon's growing delay.
        daemon.addPublisher(config, "restart_delay_max=200ms");
        daemon.start();
        daemon.awaitRunning(AGENT);
    }

    /** A second publisher of the same file, of which the daemon knows nothing. */
    Child startTwin() {
        return programs.start("tailpub", "run", config.save());
    }

    /** Waits for a commit later than all that can be read now. It needs traffic. */
    void awaitProgress() {
        tail.drain(record -> {});
        Wait.until("the publisher to go on", () -> !tail.poll().isEmpty());
    }

    /** Leaves all that was committed in the topics, and no publisher running. */
    void finish() {
        daemon.tailmon("stop", AGENT).succeeded();
        catchUp();
    }

    void catchUp() {
        programs.run("tailpub", "run", config.save(), "--until-caught-up").succeeded();
    }

    /** What the programs said last, to explain a failure. A rare one may never recur, so all their files are kept. */
    String report() {
        Path kept = Artifacts.PROJECT.resolve(
                "target/failed-soak-" + ProcessHandle.current().pid());
        String said = programs.report() + "\n"
                + daemon.tailmon("logs", AGENT, "-n", "40").out();
        programs.run("mkdir", "-p", kept.toString());
        programs.run("cp", "-a", programs.folder().toString(), broker.folder().toString(), kept.toString());
        return said + "\nThe files of the programs and the broker are in " + kept + ".";
    }

    @Override
    public void close() {
        tail.close();
        programs.close();
        databaseProxy.close();
        broker.close();
        server.close();
    }
}
