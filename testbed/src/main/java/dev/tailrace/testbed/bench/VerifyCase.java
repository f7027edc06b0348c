package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.KafkaBroker;
import dev.tailrace.testbed.Programs;
import dev.tailrace.testbed.PublisherFile;
import dev.tailrace.testbed.Usage;
import dev.tailrace.testbed.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.function.Supplier;

/** Loads a table and then verifies it. Both rates are over the whole life of a process. */
record VerifyCase(Workload workload) implements BenchCase {
    private static final Duration LIMIT = Duration.ofHours(1);

    @Override
    public String name() {
        return "verify";
    }

    @Override
    public String description() {
        return "the comparison of a table with its topic, against its snapshot";
    }

    @Override
    public void run(Plan plan, Servers servers) {
        try (Database database = workload.create(servers, plan.rows());
                var programs = new Programs()) {
            KafkaBroker broker = servers.kafka();
            workload.load(database, plan.rows());
            System.out.println(Result.HEADING);
            var snapshots = new ArrayList<Result>();
            var comparisons = new ArrayList<Result>();
            for (int run = 1; run <= plan.runs(); run++) {
                var config = new PublisherFile(programs.folder(), database.name() + "_" + run, database, broker);
                TailraceContender.apply(plan.overrides(), config);
                String file = config.save();
                snapshots.add(measure(
                        "run " + run + ": snapshot",
                        plan,
                        () -> programs.start("tailpub", "run", file, "--until-caught-up")));
                comparisons.add(
                        measure("run " + run + ": verify", plan, () -> programs.start("tailpub", "verify", file)));
                programs.run("tailpub", "drop", file, "--yes").succeeded();
            }
            System.out.println(Result.median(snapshots).line("median: snapshot"));
            System.out.println(Result.median(comparisons).line("median: verify"));
            System.out.println(Result.median(comparisons).ratios("verify / snapshot", Result.median(snapshots)));
        }
    }

    /** Verify succeeds only if the snapshot published every row. */
    private static Result measure(String title, Plan plan, Supplier<Child> start) {
        var usage = new Usage();
        long startNanos = System.nanoTime();
        Child program = start.get();
        Wait.until("the end of " + title, LIMIT, () -> {
            usage.sample(program.pid());
            return !program.isAlive();
        });
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        program.succeeded();
        var result = new Result(plan.rows() / seconds, seconds, usage.cpuSeconds(), usage.peakMegabytes());
        System.out.println(result.line(title));
        return result;
    }
}
