package dev.tailrace.testbed.soak;

import static dev.tailrace.testbed.soak.Pipeline.AGENT;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * Faults and refreshes under writes, beginning with the first snapshot. The seed fixes the faults and the writers'
 * choices, though not how they interleave.
 */
record RandomFaults(long seed, int faults, int keys, List<FaultKind> kinds) implements Scenario {
    private static final int LOAD_SECONDS = 3;

    RandomFaults(long seed, int faults, int keys) {
        this(seed, faults, keys, List.of(FaultKind.values()));
    }

    @Override
    public boolean passes(Engine engine, Pipeline pipeline) {
        var ledger = new Ledger(engine, pipeline.database, keys);
        var refreshes = new EnumMap<Table, Integer>(Table.class);
        var random = new Random(seed);
        var saboteur = new Saboteur(pipeline, random);
        pipeline.programs.withQuickJvms();
        // At full speed a load would be over before the next fault.
        pipeline.limitLoads(1 + keys / LOAD_SECONDS);
        pipeline.start();
        try (var traffic = new Traffic(pipeline.database, keys, new SplittableRandom(seed))) {
            int number = 0;
            boolean loading = true;
            for (FaultKind kind : schedule(random)) {
                long start = System.nanoTime();
                System.out.printf("%4d/%d  %-34s", ++number, faults, kind.title());
                Table table = random.nextBoolean() ? Table.ACCOUNTS : Table.PROFILES;
                boolean refresh = number % 8 == 4;
                if (refresh) {
                    refreshes.merge(table, 1, Integer::sum);
                    refresh(pipeline, table);
                }
                loading = loading && isInFirstSnapshot(pipeline);
                String during = (loading ? "  in the first snapshot" : "") + (refresh ? "  in a refresh" : "");
                saboteur.cause(kind);
                // Now and then the next fault strikes during the recovery.
                if (random.nextInt(4) > 0 || number == faults) pipeline.awaitProgress();
                System.out.printf("%5.1f s%s%n", (System.nanoTime() - start) / 1e9, during);
            }
        }
        pipeline.finish();
        return Audit.passes(pipeline, ledger, refreshes);
    }

    /** Shuffled rounds, so that every kind comes soon. A kill goes first, as it is the hardest on a snapshot. */
    private List<FaultKind> schedule(Random random) {
        var schedule = new ArrayList<>(List.of(FaultKind.KILL_PUBLISHER));
        while (schedule.size() < faults) {
            var once = new ArrayList<>(kinds);
            var again = new ArrayList<FaultKind>();
            once.forEach(kind -> again.addAll(Collections.nCopies(kind.timesPerRound - 1, kind)));
            for (List<FaultKind> part : List.of(once, again)) {
                Collections.shuffle(part, random);
                schedule.addAll(part);
            }
        }
        return schedule.subList(0, faults);
    }

    private static boolean isInFirstSnapshot(Pipeline pipeline) {
        return pipeline.daemon
                .await(
                        AGENT,
                        "showing its tables",
                        display -> !display.path("tables").isEmpty())
                .findValuesAsText("kind")
                .contains("snapshot");
    }

    private static void refresh(Pipeline pipeline, Table table) {
        // A publisher that is reconnecting takes no commands.
        pipeline.awaitProgress();
        pipeline.daemon.awaitRunning(AGENT);
        String name = pipeline.database.schema() + "." + table.sqlName();
        pipeline.daemon.tailmon("refresh", AGENT, "--table=" + name).succeeded();
    }
}
