package dev.tailrace.testbed.demo;

import dev.tailrace.testbed.KafkaBroker;
import dev.tailrace.testbed.Ports;
import dev.tailrace.testbed.PostgresServer;
import dev.tailrace.testbed.Tool;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The main class of scripts/demo. Its servers and its scratch folder go when the JVM ends. */
@Command(name = "scripts/demo", description = "Shows Tailrace at work on a real PostgreSQL and a real Kafka broker.")
public final class Demo implements Callable<Integer> {
    @Option(names = "--keep", description = "Stay up afterwards, with the dashboard and commands to try.")
    private boolean keep;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        Tool.run(new Demo(), arguments);
    }

    @Override
    public Integer call() {
        var narrator = new Narrator();
        narrator.step("Start PostgreSQL and Kafka, which Maven fetches the first time");
        PostgresServer postgres = PostgresServer.launch();
        postgres.admin().execute("CREATE DATABASE shop");
        narrator.say("PostgreSQL " + postgres.admin().text("SHOW server_version") + " on " + Ports.HOST + ":"
                + postgres.port());
        KafkaBroker broker = KafkaBroker.launch();
        narrator.say("Kafka on " + broker.bootstrapServers());

        var tour = new Tour(narrator, postgres.database("shop"), broker);
        tour.startDaemon();
        tour.showChanges();
        tour.stopAndStart();
        tour.kill();
        if (!tour.count()) return 1;
        narrator.success("Every change arrived exactly once.");
        if (keep) tour.stayUp();
        else tour.shutDown();
        return 0;
    }
}
