package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.Database;
import dev.tailrace.testbed.KafkaBroker;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The contenders take turns at publishing the same rows. The ratios are against the last of them. */
record Race(String name, String description, Work work, Workload workload, List<Contender> contenders)
        implements BenchCase {
    /** A turn that does not count, as whoever goes first pays for the broker's compilation and the cold caches. */
    private static final int WARM_UP = 0;

    private static final String CEILING = "the server alone, into nothing";

    enum Work {
        BACKLOG,
        SNAPSHOT
    }

    private record Turn(Contender contender, int run, Contender.Entry entry, Meter meter) {}

    @Override
    public void run(Plan plan, Servers servers) {
        int changes = workload.changes(plan.rows());
        try (Database database = workload.create(servers, changes)) {
            List<Turn> turns =
                    enter(workload.tls() ? plan.overTls(servers.certificate()) : plan, database, servers.kafka());
            if (work == Work.BACKLOG) turns.forEach(turn -> turn.entry.markStartOfBacklog());
            SenderCeiling ceiling =
                    work == Work.BACKLOG && plan.withPeers() && database.type().equals("postgres")
                            ? new SenderCeiling(database)
                            : null;
            workload.load(database, changes);

            System.out.println(Result.HEADING);
            if (ceiling != null) System.out.println(ceiling.measure(changes).line(CEILING));
            else if (plan.withPeers() && database.type().equals("postgres"))
                System.out.println(CopyCeiling.measure(database, workload.tables(), changes)
                        .line(CEILING));
            var results = new LinkedHashMap<String, List<Result>>();
            for (Turn turn : turns) {
                try (Contender.Entry entry = turn.entry) {
                    Result result = turn.meter.measure(entry::start, changes);
                    if (turn.run != WARM_UP) record(results, turn.run, turn.contender.title(), result);
                }
            }
            summarise(results);
        }
    }

    private List<Turn> enter(Plan plan, Database database, KafkaBroker broker) {
        var turns = new ArrayList<Turn>();
        for (int run = WARM_UP; run <= plan.runs(); run++) {
            for (Contender contender : run == WARM_UP ? contenders.subList(0, 1) : contenders) {
                if (contender.isPeer() && !plan.withPeers()) continue;
                // Two servers may each have a database of this name, and they share the broker.
                String publisher = database.name() + "_" + name.replace('-', '_') + "_" + turns.size();
                List<String> topics = workload.tables().stream()
                        .map(table -> publisher + "." + database.schema() + "." + table)
                        .toList();
                var meter = new Meter(broker, topics, workload.partitions());
                turns.add(new Turn(contender, run, contender.enter(publisher, database, broker, plan), meter));
            }
        }
        return turns;
    }

    static void record(Map<String, List<Result>> results, int run, String title, Result result) {
        results.computeIfAbsent(title, absent -> new ArrayList<>()).add(result);
        System.out.println(result.line("run " + run + ": " + title));
    }

    static void summarise(Map<String, List<Result>> results) {
        var medians = new LinkedHashMap<String, Result>();
        results.forEach((title, runs) -> medians.put(title, Result.median(runs)));
        medians.forEach((title, median) -> System.out.println(median.line("median: " + title)));
        List<Map.Entry<String, Result>> ranked = List.copyOf(medians.entrySet());
        Map.Entry<String, Result> base = ranked.get(ranked.size() - 1);
        for (Map.Entry<String, Result> other : ranked.subList(0, ranked.size() - 1)) {
            System.out.println(other.getValue().ratios(other.getKey() + " / " + base.getKey(), base.getValue()));
        }
    }
}
