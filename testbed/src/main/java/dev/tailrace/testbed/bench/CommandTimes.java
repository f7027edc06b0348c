package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Daemon;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.Programs;
import dev.tailrace.testbed.PublisherFile;
import dev.tailrace.testbed.Unchecked;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** Each command of tailmon as a whole process, against a daemon that runs a publisher of one small table. */
final class CommandTimes implements BenchCase {
    private static final int ROUNDS = 5;
    private static final List<String> COMMANDS = List.of(
            "whoami",
            "inventory",
            "status",
            "display shop",
            "logs shop",
            "schema shop report",
            "acknowledge shop",
            "reload",
            "refresh shop",
            "restart shop",
            "stop shop",
            "start shop");

    @Override
    public String name() {
        return "commands";
    }

    @Override
    public String description() {
        return "each command of tailmon, as a whole process";
    }

    @Override
    public void run(Plan plan, Servers servers) {
        try (Database database = PostgresShape.ORDERS.create(servers, 0);
                var programs = new Programs()) {
            PostgresShape.ORDERS.load(database, 1000);
            var config = new PublisherFile(programs.folder(), "shop", database, servers.kafka());
            programs.run("tailpub", "check", config.save()).succeeded();
            var daemon = new Daemon(programs);
            daemon.addPublisher(config);
            daemon.start();
            var millis = new LinkedHashMap<String, List<Long>>();
            for (int round = 0; round < ROUNDS; round++) {
                daemon.await(
                        "shop",
                        "green",
                        display -> display.path("health").asText().equals("GREEN"));
                for (String command : COMMANDS) {
                    millis.computeIfAbsent(command, first -> new ArrayList<>()).add(time(daemon, command));
                }
            }
            millis.forEach((command, times) -> System.out.printf(
                    "  %-36s %6d ms%n",
                    command, times.stream().sorted().toList().get(ROUNDS / 2)));
            System.out.printf(
                    "  %-36s %6d ms%n", "inventory, 2,000 connections idling", Unchecked.get(() -> inCrowd(daemon)));
        }
    }

    private static long inCrowd(Daemon daemon) throws IOException {
        var idle = new ArrayList<Socket>();
        try {
            while (idle.size() < 2000) idle.add(new Socket(InetAddress.getLoopbackAddress(), daemon.port()));
            return time(daemon, "inventory");
        } finally {
            for (Socket socket : idle) socket.close();
        }
    }

    private static long time(Daemon daemon, String command) {
        long start = System.nanoTime();
        daemon.tailmon(command.split(" ", -1)).succeeded();
        return (System.nanoTime() - start) / 1_000_000;
    }
}
