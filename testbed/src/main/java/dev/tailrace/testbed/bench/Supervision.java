package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Daemon;
import dev.tailrace.testbed.Programs;
import dev.tailrace.testbed.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** tailraced beside supervisord, each with 500 agents that sleep; then tailraced with ten times as many entries. */
final class Supervision implements BenchCase {
    private static final int AGENTS = 500;
    private static final int SAMPLES = 5;
    private static final Duration IDLE = Duration.ofSeconds(10);

    private record Figures(
            double launchMillis,
            double replaceMillis,
            double listMillis,
            double residentMegabytes,
            double idlePercent,
            double wrapperMegabytes) {}

    /** A supervisor whose config is written. */
    private record Prepared(Supplier<Child> start, Supplier<Child> list, int processesEach) {}

    @Override
    public String name() {
        return "supervisor";
    }

    @Override
    public String description() {
        return "500 agents under tailraced and under supervisord, which must be on the PATH";
    }

    @Override
    public void run(Plan plan, Servers servers) {
        shutDownOnce();
        var ours = new ArrayList<Figures>();
        var theirs = new ArrayList<Figures>();
        for (int run = 0; run < plan.runs(); run++) {
            ours.add(measure(true));
            if (plan.withPeers()) theirs.add(measure(false));
        }
        System.out.printf("%-36s %10s %12s %7s%n", "median", "tailraced", "supervisord", "ratio");
        row("launch all, from its own start (ms)", Figures::launchMillis, ours, theirs);
        row("killed agent is back (ms)", Figures::replaceMillis, ours, theirs);
        row("list all, whole process (ms)", Figures::listMillis, ours, theirs);
        row("resident (MB)", Figures::residentMegabytes, ours, theirs);
        row("idle CPU (%)", Figures::idlePercent, ours, theirs);
        row("all wrappers, proportional (MB)", Figures::wrapperMegabytes, ours, List.of());
        System.out.printf(
                "%n%-10s %10s %14s %10s %12s%n", "entries", "start ms", "inventory ms", "reload ms", "resident MB");
        scale(AGENTS);
        scale(AGENTS * 10);
    }

    /** Leaves the archive of classes that every later start has, as supervisord has its compiled modules. */
    private static void shutDownOnce() {
        try (var programs = new Programs()) {
            var daemon = new Daemon(programs);
            daemon.addAgent("first", "program=sleep", "args=1000", "auto_start=yes");
            daemon.start();
            daemon.awaitRunning("first");
            daemon.process().stop();
        }
    }

    private static Figures measure(boolean tailrace) {
        try (var programs = new Programs()) {
            var sleepers = new Sleepers();
            Prepared supervisor = tailrace ? tailraced(programs, sleepers) : supervisord(programs, sleepers);
            long start = System.nanoTime();
            Child process = supervisor.start().get();
            List<Long> pids = sleepers.awaitAll(AGENTS, supervisor.processesEach());
            double launch = (System.nanoTime() - start) / 1e6;
            process.await("all to run", () -> running(supervisor.list().get()) == AGENTS);
            double list = median(() -> millis(() -> supervisor.list().get().succeeded()));
            var victims = pids.iterator();
            double replace =
                    median(() -> sleepers.timeReplacement(victims.next()).toNanos() / 1e6);
            Wait.pause(Duration.ofSeconds(2));
            Duration before = cpu(process);
            Wait.pause(IDLE);
            double idle = 100.0 * cpu(process).minus(before).toMillis() / IDLE.toMillis();
            double resident = Sleepers.megabytes(process.pid(), "status", "VmHWM");
            double children = ProcessHandle.of(process.pid())
                    .orElseThrow()
                    .children()
                    .mapToDouble(child -> Sleepers.megabytes(child.pid(), "smaps_rollup", "Pss"))
                    .sum();
            return new Figures(launch, replace, list, resident, idle, children);
        }
    }

    private static Prepared tailraced(Programs programs, Sleepers sleepers) {
        var daemon = new Daemon(programs);
        for (int i = 0; i < AGENTS; i++) {
            daemon.addAgent("a" + i, "program=sleep", "args=" + sleepers.seconds, "restart=always", "auto_start=yes");
        }
        String port = String.valueOf(daemon.port());
        return new Prepared(
                () -> programs.start("tailraced", "-d", daemon.folder().toString(), "-s", port),
                () -> daemon.tailmon("inventory"),
                2);
    }

    private static Prepared supervisord(Programs programs, Sleepers sleepers) {
        var config = new StringBuilder("""
                [supervisord]
                nodaemon=true
                silent=true
                minfds=4096
                childlogdir=%(here)s
                [unix_http_server]
                file=%(here)s/socket
                [rpcinterface:supervisor]
                supervisor.rpcinterface_factory=supervisor.rpcinterface:make_main_rpcinterface
                [supervisorctl]
                serverurl=unix://%(here)s/socket
                """);
        for (int i = 0; i < AGENTS; i++) {
            config.append("[program:a%d]\ncommand=sleep %s\nautorestart=true\n".formatted(i, sleepers.seconds));
        }
        String file = programs.write("supervisord.conf", config.toString()).toString();
        programs.run("supervisord", "--version").succeeded();
        return new Prepared(
                () -> programs.start("supervisord", "-c", file),
                () -> programs.run("supervisorctl", "-c", file, "status"),
                1);
    }

    private static void scale(int entries) {
        try (var programs = new Programs()) {
            var daemon = new Daemon(programs);
            for (int i = 0; i < entries; i++) daemon.addAgent("a" + i, "program=sleep", "args=1000");
            double start = millis(() -> {
                daemon.start();
                daemon.tailmon("status").succeeded();
            });
            double list = median(() -> millis(() -> daemon.tailmon("inventory").succeeded()));
            double reload = median(() -> millis(() -> daemon.tailmon("reload").succeeded()));
            double resident = Sleepers.megabytes(daemon.process().pid(), "status", "VmHWM");
            System.out.printf("%-10d %10.0f %14.0f %10.0f %12.0f%n", entries, start, list, reload, resident);
        }
    }

    private static void row(String title, ToDoubleFunction<Figures> figure, List<Figures> ours, List<Figures> theirs) {
        double own = median(ours.stream().mapToDouble(figure).toArray());
        System.out.printf("%-36s %10.1f", title, own);
        if (!theirs.isEmpty()) {
            double peer = median(theirs.stream().mapToDouble(figure).toArray());
            System.out.printf(" %12.1f %7.2f", peer, own / peer);
        }
        System.out.println();
    }

    private static long running(Child listing) {
        return listing.out().lines().filter(line -> line.contains(" RUNNING ")).count();
    }

    private static Duration cpu(Child process) {
        return ProcessHandle.of(process.pid())
                .flatMap(handle -> handle.info().totalCpuDuration())
                .orElseThrow();
    }

    private static double millis(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e6;
    }

    private static double median(Supplier<Double> sample) {
        return median(IntStream.range(0, SAMPLES).mapToDouble(i -> sample.get()).toArray());
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
