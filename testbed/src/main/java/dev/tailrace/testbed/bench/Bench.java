package dev.tailrace.testbed.bench;

import dev.tailrace.testbed.MySqlFlavor;
import dev.tailrace.testbed.Tool;
import dev.tailrace.testbed.bench.Race.Work;
import dev.tailrace.testbed.bench.ReadBack.Step;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The main class of scripts/bench, and the list of its cases. */
@Command(name = "scripts/bench", description = "Measures Tailrace beside its peers, taking turns in one run.")
public final class Bench implements Callable<Integer> {
    private static final List<Contender> AGAINST_DEBEZIUM =
            List.of(TailraceContender.DEFAULTS, new DebeziumContender());

    private static final List<BenchCase> CASES = List.of(
            new Race(
                    "backlog",
                    "inserts waiting in PostgreSQL's log",
                    Work.BACKLOG,
                    PostgresShape.ORDERS,
                    AGAINST_DEBEZIUM),
            new Race(
                    "snapshot",
                    "the first load of a PostgreSQL table",
                    Work.SNAPSHOT,
                    PostgresShape.ORDERS,
                    AGAINST_DEBEZIUM),
            shape("one-row", "transactions of one update, as pgbench makes", PostgresShape.ONE_ROW),
            shape("full-updates", "updates with full before images", PostgresShape.FULL_UPDATES),
            shape("wide", "inserts of 200 columns", PostgresShape.WIDE),
            shape("json", "inserts of 20 kB JSON values", PostgresShape.JSON),
            shape("tables", "inserts into 1,000 tables", PostgresShape.TABLES),
            shape("partitions", "inserts to a topic of 24 partitions", PostgresShape.PARTITIONS),
            shape("tls", "inserts, over TLS to database and broker", PostgresShape.TLS),
            new Race(
                    "wide-snapshot",
                    "the first load of 200 columns",
                    Work.SNAPSHOT,
                    PostgresShape.WIDE,
                    AGAINST_DEBEZIUM),
            new Race(
                    "json-snapshot",
                    "the first load of 20 kB JSON values",
                    Work.SNAPSHOT,
                    PostgresShape.JSON,
                    AGAINST_DEBEZIUM),
            new Race(
                    "tables-snapshot",
                    "the first load of 1,000 tables",
                    Work.SNAPSHOT,
                    PostgresShape.TABLES,
                    AGAINST_DEBEZIUM),
            new Latency(),
            new ReadBack(
                    "verify", "the comparison of a table with its topic, against its snapshot", List.of(Step.VERIFY)),
            new ReadBack("read-back", "tail and refresh, against a snapshot", List.of(Step.TAIL, Step.REFRESH)),
            new CommandTimes(),
            new Race(
                    "mariadb-backlog",
                    "inserts waiting in MariaDB's binlog",
                    Work.BACKLOG,
                    new MySqlOrders(MySqlFlavor.MARIADB),
                    AGAINST_DEBEZIUM),
            new Race(
                    "mariadb-snapshot",
                    "the first load of a MariaDB table",
                    Work.SNAPSHOT,
                    new MySqlOrders(MySqlFlavor.MARIADB),
                    AGAINST_DEBEZIUM),
            new Race(
                    "mysql-backlog",
                    "inserts waiting in MySQL's binlog",
                    Work.BACKLOG,
                    new MySqlOrders(MySqlFlavor.MYSQL),
                    AGAINST_DEBEZIUM),
            new Race(
                    "mysql-snapshot",
                    "the first load of a MySQL table",
                    Work.SNAPSHOT,
                    new MySqlOrders(MySqlFlavor.MYSQL),
                    AGAINST_DEBEZIUM),
            new Race(
                    "formats",
                    "the backlog in each layout and encoding, against the default",
                    Work.BACKLOG,
                    PostgresShape.ORDERS,
                    Formats.contenders()),
            new Supervision(),
            new Failover(),
            new FileRace(),
            new Race(
                    "hosted-postgres",
                    "the backlog through Debezium's connector, in tailpub and on Kafka Connect",
                    Work.BACKLOG,
                    PostgresShape.ORDERS,
                    List.of(TailraceContender.HOSTING, new DebeziumContender())),
            new HostedMongo());

    @Parameters(paramLabel = "CASE", converter = CaseByName.class, description = "Default: backlog.")
    private List<BenchCase> cases = CASES.subList(0, 1);

    @Option(names = "--list", description = "List the cases.")
    private boolean list;

    @Option(
            names = "--rows",
            paramLabel = "N",
            description = "Heavier shapes take a share of them. Default: ${DEFAULT-VALUE}.")
    private int rows = 2_000_000;

    @Option(names = "--runs", paramLabel = "N", description = "Turns for each contender. Default: ${DEFAULT-VALUE}.")
    private int runs = 3;

    @Option(names = "--no-peers", description = "Run Tailrace alone.")
    private boolean noPeers;

    @Option(names = "--set", paramLabel = "SECTION.KEY=VALUE", description = "Change a setting of Tailrace's.")
    private Map<String, String> overrides = new LinkedHashMap<>();

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    private static Race shape(String name, String description, Workload workload) {
        return new Race(name, "a backlog of " + description, Work.BACKLOG, workload, AGAINST_DEBEZIUM);
    }

    public static void main(String[] arguments) {
        Tool.run(new Bench(), arguments);
    }

    @Override
    public Integer call() {
        if (list) {
            CASES.forEach(each -> System.out.printf("%-20s %s%n", each.name(), each.description()));
            return 0;
        }
        if (rows < 1 || runs < 1 || !overrides.keySet().stream().allMatch(key -> key.contains("."))) {
            System.err.println("--rows and --runs take a positive number, and --set takes SECTION.KEY=VALUE.");
            return CommandLine.ExitCode.USAGE;
        }
        System.out.printf("%d cores, Java %s%n", Runtime.getRuntime().availableProcessors(), Runtime.version());
        var servers = new Servers();
        for (BenchCase each : cases) {
            System.out.printf("%n%s: %s (--rows=%d)%n", each.name(), each.description(), rows);
            each.run(new Plan(rows, runs, !noPeers, overrides, null), servers);
        }
        return 0;
    }

    static final class CaseByName implements ITypeConverter<BenchCase> {
        @Override
        public BenchCase convert(String name) {
            return CASES.stream()
                    .filter(each -> each.name().equals(name))
                    .findFirst()
                    .orElseThrow(() -> new CommandLine.TypeConversionException("no case " + name + "; see --list"));
        }
    }
}
