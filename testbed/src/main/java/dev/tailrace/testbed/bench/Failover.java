package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Counter;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.KafkaBroker;
import dev.tailrace.testbed.Programs;
import dev.tailrace.testbed.PublisherFile;
import dev.tailrace.testbed.Signal;
import dev.tailrace.testbed.TopicReader;
import dev.tailrace.testbed.Wait;
import dev.tailrace.testbed.cluster.Host;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** Three daemons with default settings share one publisher under writes, and the active one is struck. */
final class Failover implements BenchCase {
    private static final int HOSTS = 3;

    /** In seconds: from the blow to the message that ends the longest silence in the topic, and that silence. */
    private record Outage(double resumed, double silent) {}

    @Override
    public String name() {
        return "cluster";
    }

    @Override
    public String description() {
        return "the time until publishing resumes on another host";
    }

    @Override
    public void run(Plan plan, Servers servers) {
        KafkaBroker broker = servers.kafka();
        var hosts = new ArrayList<Host>();
        try (Database database = servers.postgres(false).createDatabase()) {
            database.execute(Counter.CREATE);
            for (int number = 1; number <= HOSTS; number++) hosts.add(host(number, database, broker, plan));
            String topic = hosts.get(0).publisher.topic(Counter.TABLE);
            hosts.forEach(Host::start);
            Host.awaitActive(hosts);
            try (var counter = new Counter(database);
                    var tail = new TopicReader(broker, topic);
                    var whole = new TopicReader(broker, topic)) {
                measure(plan, hosts, tail);
                System.out.printf("%,d rows, each published once and in order%n", counter.finish(whole));
            } finally {
                hosts.forEach(host -> host.programs.close());
            }
        }
    }

    private static Host host(int number, Database database, KafkaBroker broker, Plan plan) {
        var programs = new Programs();
        var config = new PublisherFile(programs.folder(), database.name(), database, broker)
                .set("source", "snapshot", "never")
                .set("format", "encoding", "json");
        TailraceContender.apply(plan.overrides(), config);
        programs.run("tailpub", "check", config.save()).succeeded();
        return new Host(programs, "127.0.0." + number, config, broker.bootstrapServers());
    }

    private static void measure(Plan plan, List<Host> hosts, TopicReader tail) {
        var outages = new TreeMap<String, List<Outage>>();
        System.out.printf("%-24s %10s %10s%n", "", "resumed s", "silent s");
        for (int run = 1; run <= plan.runs(); run++) {
            Host drained = settle(hosts);
            note(outages, run, "drain", strike(hosts, drained, tail, () -> drained.tailmon("drain")));
            drained.tailmon("drain", "--cancel").succeeded();

            Host killed = settle(hosts);
            note(outages, run, "kill -9", strike(hosts, killed, tail, () -> killed.signal(Signal.KILL)));
            killed.start();

            Host frozen = settle(hosts);
            note(outages, run, "freeze", strike(hosts, frozen, tail, () -> frozen.signal(Signal.STOP)));
            frozen.signal(Signal.CONT);
            frozen.awaitStandbyFor(Host.awaitActive(without(hosts, frozen)));
        }
        outages.forEach((blow, all) -> {
            all.sort((one, other) -> Double.compare(one.resumed(), other.resumed()));
            print("median: " + blow, all.get(all.size() / 2));
        });
    }

    private static Host settle(List<Host> hosts) {
        Host active = Host.awaitActive(hosts);
        without(hosts, active).forEach(host -> host.awaitStandbyFor(active));
        return active;
    }

    /** The successor's log is watched rather than its daemon asked, which would take CPU from it. */
    private static Outage strike(List<Host> hosts, Host victim, TopicReader tail, Runnable blow) {
        List<Host> others = without(hosts, victim);
        long before = streams(others);
        tail.drain(record -> {});
        long struckNanos = System.nanoTime();
        blow.run();
        var succeeded = CompletableFuture.runAsync(() -> Wait.until("a successor", () -> streams(others) > before));
        var longest = new Outage(0, 0);
        long lastNanos = struckNanos;
        for (boolean over = false; !over; ) {
            boolean hasSuccessor =
                    succeeded.isDone() && succeeded.thenApply(done -> true).join();
            if (tail.poll().isEmpty()) continue;
            long now = System.nanoTime();
            if ((now - lastNanos) / 1e9 > longest.silent())
                longest = new Outage((now - struckNanos) / 1e9, (now - lastNanos) / 1e9);
            lastNanos = now;
            over = hasSuccessor;
        }
        return longest;
    }

    private static long streams(List<Host> hosts) {
        return hosts.stream()
                .flatMap(host -> host.read("logs/agents/" + Host.AGENT + ".log").lines())
                .filter(line -> line.contains("is streaming"))
                .count();
    }

    private static List<Host> without(List<Host> hosts, Host one) {
        return hosts.stream().filter(host -> !host.equals(one)).toList();
    }

    private static void note(Map<String, List<Outage>> outages, int run, String blow, Outage outage) {
        outages.computeIfAbsent(blow, absent -> new ArrayList<>()).add(outage);
        print("run " + run + ": " + blow, outage);
    }

    private static void print(String title, Outage outage) {
        System.out.printf("%-24s %10.2f %10.2f%n", title, outage.resumed(), outage.silent());
    }
}
