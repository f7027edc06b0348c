package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Child;
import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.Programs;
import dev.tailrace.testbed.PublisherFile;
import dev.tailrace.testbed.Wait;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Loads a table, and then runs the commands that read its topic back. Each rate is over the whole life of a process. */
record ReadBack(String name, String description, List<Step> steps) implements BenchCase {
    /** Each is a line of bash, in which {@code $0} is the config. */
    enum Step {
        /** Succeeds only if the snapshot published every row. */
        VERIFY("exec tailpub verify \"$0\""),
        TAIL("exec tailpub tail \"$0\" > >(wc -l)"),
        REFRESH("exec tailpub run \"$0\" --restart=snapshot --until-caught-up"),
        SNAPSHOT("exec tailpub run \"$0\" --until-caught-up");

        private final String command;

        Step(String command) {
            this.command = command;
        }
    }

    @Override
    public void run(Plan plan, Servers servers) {
        try (Database database = PostgresShape.ORDERS.create(servers, plan.rows());
                var programs = new Programs()) {
            PostgresShape.ORDERS.load(database, plan.rows());
            System.out.println(Result.HEADING);
            var results = new LinkedHashMap<String, List<Result>>();
            steps.forEach(step -> results.put(step.name(), new ArrayList<>()));
            for (int run = 1; run <= plan.runs(); run++) {
                var config =
                        new PublisherFile(programs.folder(), database.name() + "_" + run, database, servers.kafka());
                TailraceContender.apply(plan.overrides(), config);
                String file = config.save();
                programs.run("tailpub", "check", file).succeeded();
                measure(Step.SNAPSHOT, programs, file, plan.rows(), results);
                for (Step step : steps) measure(step, programs, file, plan.rows(), results);
                programs.run("tailpub", "drop", file, "--yes").succeeded();
            }
            Race.summarise(results);
        }
    }

    private static void measure(
            Step step, Programs programs, String file, int rows, Map<String, List<Result>> results) {
        Child program = programs.start("bash", "-c", step.command, file);
        Result result = Result.ofWholeLife(program, rows);
        if (step == Step.TAIL)
            Wait.until(rows + " lines", () -> program.out().strip().equals("" + rows));
        results.computeIfAbsent(step.name(), title -> new ArrayList<>()).add(result);
        System.out.println(result.line(step.name()));
    }
}
