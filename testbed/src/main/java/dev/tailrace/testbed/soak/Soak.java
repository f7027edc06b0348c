package dev.tailrace.testbed.soak;

import dev.tailrace.testbed.Tool;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The main class of scripts/soak. */
@Command(name = "scripts/soak", description = "Shows that no fault loses, repeats or reorders a change.")
public final class Soak implements Callable<Integer> {
    @Parameters(arity = "0..1", paramLabel = "SCENARIO", description = "faults (default), big-transaction or outage.")
    private String scenario = "faults";

    @Option(names = "--source", description = "${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
    private Engine engine = Engine.POSTGRES;

    @Option(names = "--seed", paramLabel = "N", description = "Default: a random one, which is printed.")
    private long seed = ThreadLocalRandom.current().nextInt(1_000_000);

    @Option(names = "--faults", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private int faults = 40;

    @Option(
            names = "--keys",
            paramLabel = "N",
            description = "In each table under random writes. Default: ${DEFAULT-VALUE}.")
    private int keys = 50_000;

    @Option(names = "--rows", paramLabel = "N", description = "In the big transaction. Default: ${DEFAULT-VALUE}.")
    private int rows = 5_000_000;

    @Option(names = "--minutes", paramLabel = "N", description = "Of the broker's outage. Default: ${DEFAULT-VALUE}.")
    private double minutes = 10;

    @Option(names = "--only", split = ",", paramLabel = "FAULT", description = "Of these: ${COMPLETION-CANDIDATES}.")
    private List<FaultKind> kinds = List.of(FaultKind.values());

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        Tool.run(new Soak(), arguments);
    }

    @Override
    public Integer call() {
        Scenario chosen = switch (scenario) {
            case "faults" -> new RandomFaults(seed, faults, keys, kinds);
            case "big-transaction" -> new BigTransaction(rows);
            case "outage" -> new BrokerOutage(seed, Duration.ofSeconds(Math.round(minutes * 60)), keys);
            default -> null;
        };
        if (chosen == null || faults < 1 || keys < 1 || rows < 1 || minutes < 0) {
            CommandLine.usage(new Soak(), System.err);
            return CommandLine.ExitCode.USAGE;
        }
        System.out.println("Scenario " + scenario + ", --seed=" + seed);
        long start = System.nanoTime();
        boolean passed = passes(chosen, engine);
        System.out.printf("%s after %.0f s.%n", passed ? "PASSED" : "FAILED", (System.nanoTime() - start) / 1e9);
        return passed ? 0 : 1;
    }

    static boolean passes(Scenario scenario, Engine engine) {
        try (var pipeline = new Pipeline(engine)) {
            try {
                boolean passed = scenario.passes(engine, pipeline);
                if (!passed) System.out.println(pipeline.report());
                return passed;
            } catch (RuntimeException e) {
                throw new IllegalStateException(e.getMessage() + "\n" + pipeline.report(), e);
            }
        }
    }
}
